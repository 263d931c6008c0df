import type { VNode } from 'preact';
import type { StoredVersion } from '../../shared/commands/library';
import { count } from '../../shared/text';
import { parentOf, short, visible, when } from '../state/format';
import { useQuery } from '../state/query';
import { go } from '../state/route';
import { Button, Link } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Section } from '../ui/layout';
import { previewUndo, undoTitle, undoVerb } from '../ui/plan';

const SHOWN = 12;

/** What a stored version is, in a few words. */
export function versionText({ origin, changes: { added, changed, removed } }: StoredVersion): string {
  if (origin !== 'library') return `Copy from ${short(parentOf(origin) || origin)}`;
  if (added.includes('SKILL.md')) return `Added, with ${count(added.length, 'file')}`;
  const files = [...changed, ...added, ...removed];
  if (files.length === 0) return 'Saved';
  return `${files.length > 2 ? count(files.length, 'file') : visible(files.join(' and '))} changed`;
}

export function Activity(): VNode | null {
  const { data } = useQuery('library.history', { limit: SHOWN });
  if (!data) return null;
  const actions = data.actions.map((action) => ({
    at: action.at,
    icon: 'check' as const,
    text: <>{short(action.label)}</>,
    action,
  }));
  const versions = data.versions.map((version) => ({
    at: version.at,
    icon: 'clock' as const,
    action: undefined,
    text: (
      <>
        <Link onClick={() => go({ view: 'skills', skill: version.skill, tab: 'history' })}>
          {visible(version.skill)}
        </Link>{' '}
        <span class="muted">· {versionText(version)}</span>
      </>
    ),
  }));
  // Every action is listed, since this is where an older one is taken back.
  const entries = [...actions, ...versions]
    .sort((a, b) => Date.parse(b.at) - Date.parse(a.at))
    .filter(({ action }, at) => action || at < SHOWN);
  if (entries.length === 0) return null;

  return (
    <Section title="Recent activity">
      <ul class="card activity">
        {entries.map(({ at, icon, text, action }) => (
          <li class="line">
            <Icon name={icon} tone="muted" />
            <span class="grow clip">{text}</span>
            {action && (
              <Button kind="quiet" title={undoTitle(action)} onClick={() => previewUndo(action)}>
                {undoVerb(action)}…
              </Button>
            )}
            <time class="muted small" dateTime={at}>
              {when(at)}
            </time>
          </li>
        ))}
      </ul>
    </Section>
  );
}
