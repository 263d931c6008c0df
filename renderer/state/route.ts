import { bridge } from './bridge';
import { notice } from './status';
import { value } from './value';

export type SkillTab = 'text' | 'harnesses' | 'files' | 'checks' | 'history';
export type SettingsTab = 'harnesses' | 'library' | 'projects' | 'machines' | 'general' | 'log';

/** The desktop's routes, and those that only the window itself leads to. */
export type Place =
  | { view: 'attention'; subject?: string }
  | { view: 'skills'; skill?: string; tab?: SkillTab; create?: boolean }
  | { view: 'sets' | 'sources' | 'activity' }
  | { view: 'settings'; tab?: SettingsTab };

export const VIEWS: { key: Place['view']; text: string }[] = [
  { key: 'attention', text: 'Needs attention' },
  { key: 'skills', text: 'Skills' },
  { key: 'sets', text: 'Sets' },
  { key: 'sources', text: 'Sources' },
  { key: 'activity', text: 'Activity' },
  { key: 'settings', text: 'Settings' },
];

export const place = value<Place>({ view: 'attention' });

export function go(next: Place): void {
  notice.set(null);
  place.set(next);
}

export function followRoutes(): void {
  bridge.onRoute((route) => {
    // An open dialog would hide what the notification or the tray asked for.
    for (const dialog of document.querySelectorAll('dialog')) dialog.close();
    go(route);
  });
}
