import type { VNode } from 'preact';
import type { Severity } from '../../shared/findings/finding';

const CIRCLE = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5Z';

/** Each state has a shape of its own, so none depends on colour. */
const PATHS = {
  check: 'm3.25 8.5 3 3 6.5-7',
  ok: `${CIRCLE}M5.4 8.2l1.8 1.8 3.4-3.8`,
  error: 'M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4ZM8 4.9v3.6M8 11v.1',
  warning: 'M8 2.1 14.4 13.4H1.6ZM8 6.4v3.1M8 11.4v.1',
  info: `${CIRCLE}M8 7.5V11M8 5.1v.1`,
  dash: 'M4.5 8h7',
  blocked: `${CIRCLE}M3.6 3.6l8.8 8.8`,
  layers: 'M8 2.25 14 5.6 8 9 2 5.6ZM2 9.9l6 3.4 6-3.4',
  copies: 'M5.75 5.75h8v8h-8ZM10.25 3.5V2.25h-8v8H3.5',
  pencil: 'm10.75 2.5 2.75 2.75-8 8-3.25.5.5-3.25Z',
  plus: 'M8 3.25v9.5M3.25 8h9.5',
  back: 'M9.75 3.25 5 8l4.75 4.75',
  forward: 'M6.25 3.25 11 8l-4.75 4.75',
  down: 'm4 6.25 4 4 4-4',
  close: 'm4 4 8 8M12 4l-8 8',
  undo: 'M5.5 2.75 2.5 5.75l3 3M2.75 5.75h7a3.6 3.6 0 0 1 0 7.2H6',
  sync: 'M13.25 6.5a5.4 5.4 0 0 0-10-1M2.75 9.5a5.4 5.4 0 0 0 10 1M3 2.5v3.25h3.25M13 13.5v-3.25H9.75',
  pause: 'M5.75 3.5v9M10.25 3.5v9',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.4 10.4l3.3 3.3',
  folder: 'M1.75 3.25h4.2l1.5 1.75h6.8v7.75H1.75Z',
  file: 'M3.5 1.75h5.75L12.5 5v9.25h-9ZM9 2v3.25h3.25',
  link: 'M6.5 9.5l3-3M7.25 4.5l.9-.9a3 3 0 0 1 4.25 4.25l-.9.9M8.75 11.5l-.9.9A3 3 0 0 1 3.6 8.15l.9-.9',
  clock: `${CIRCLE}M8 4.75V8l2.25 1.5`,
  shield: 'M8 1.75 13.25 3.6V8c0 3-2.2 5.1-5.25 6.25C4.95 13.1 2.75 11 2.75 8V3.6ZM8 5v3.25M8 10.6v.1',
  pin: 'M5.5 2.25h5l-.5 4.5 2 2.75H4l2-2.75ZM8 9.5v4.5',
  download: 'M8 2.25V10M4.75 7 8 10.25 11.25 7M2.75 13.25h10.5',
};

export type IconName = keyof typeof PATHS;
export type Tone = 'ok' | 'error' | 'warning' | 'info' | 'muted';

/** Without a `label` it is decoration beside text that says the same. */
export function Icon({ name, tone, label }: { name: IconName; tone?: Tone; label?: string }): VNode {
  return (
    <svg class={`icon ${tone ?? ''}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      <path d={PATHS[name]} />
    </svg>
  );
}

const SEVERITY_NAMES = { error: 'Error', warning: 'Warning', info: 'Note' };

export function SeverityIcon({ severity }: { severity: Severity }): VNode {
  return <Icon name={severity} tone={severity} label={SEVERITY_NAMES[severity]} />;
}

export function Spinner(): VNode {
  return <span class="spinner" aria-hidden="true" />;
}
