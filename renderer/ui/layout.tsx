import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { withCommas } from '../../shared/text';
import { short, visible } from '../state/format';
import { useKeys } from '../state/keys';
import { progress } from '../state/status';
import type { Query } from '../state/query';
import { Button } from './controls';
import { offerFocus } from './focus';
import { Icon, type IconName, Spinner, type Tone } from './icon';

interface Children {
  children?: ComponentChildren;
}

/** The title of a page that replaced another. It takes the focus that the old page lost. */
export function Heading({ children }: Children): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => offerFocus(heading.current!), []);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {children}
    </h1>
  );
}

/** Leaves a page that was opened from a list. Escape does too, unless that would throw away `unsaved` choices. */
export function Back({ label, unsaved, onClick }: { label: string; unsaved?: boolean; onClick: () => void }): VNode {
  useKeys(({ key }) => key === 'Escape' && !unsaved && onClick());
  return <Button kind="quiet" icon="back" label={label} onClick={onClick} />;
}

/** `focusable` names a page that may hold no control, so that the keyboard can still scroll it. */
export function Page({ focusable, children }: Children & { focusable?: string }): VNode {
  return (
    <div class="scroll" {...(focusable && { tabIndex: 0, role: 'group', 'aria-label': focusable })}>
      <div class="page">{children}</div>
    </div>
  );
}

export function Section({
  title,
  about,
  actions,
  children,
}: Children & { title: string; about?: string; actions?: ComponentChildren }): VNode {
  return (
    <section class="section">
      <div class="line">
        <div class="grow">
          <h2>{title}</h2>
          {about && <p class="muted">{about}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A setting or an item in a card: what it is on the left, its controls on the right. */
export function Row({
  title,
  about,
  children,
}: Children & { title: ComponentChildren; about?: ComponentChildren }): VNode {
  return (
    <div class="row">
      <div class="grow">
        <div class="row-title">{title}</div>
        {about && <div class="muted small">{about}</div>}
      </div>
      {children}
    </div>
  );
}

export function Badge({ tone = 'muted', icon, children }: Children & { tone?: Tone; icon?: IconName }): VNode {
  return (
    <span class={`badge ${tone}`}>
      {icon && <Icon name={icon} />}
      {children}
    </span>
  );
}

export function Path({ path }: { path: string }): VNode {
  return <span class="path">{short(path)}</span>;
}

export function Banner({ tone, action, children }: Children & { tone: Exclude<Tone, 'muted'>; action?: VNode }): VNode {
  return (
    <div class={`banner ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon name={tone} tone={tone} />
      <div class="grow">{children}</div>
      {action}
    </div>
  );
}

export function Empty({
  icon,
  tone,
  title,
  about,
  children,
}: Children & { icon: IconName; tone?: Tone; title: string; about?: string }): VNode {
  return (
    <div class="empty">
      <Icon name={icon} tone={tone ?? 'muted'} />
      <h2>{title}</h2>
      {about && <p class="muted">{about}</p>}
      {children && <div class="line">{children}</div>}
    </div>
  );
}

/** Its text, or the progress that the engine has reported since it appeared. */
export function News({ children }: Children): VNode {
  const latest = progress.use();
  const [earlier] = useState(latest);
  const news = latest !== earlier && latest;
  return (
    <span>{news ? visible(news.label) + (news.total > 1 ? ` (${news.done} of ${news.total})` : '…') : children}</span>
  );
}

export function Underway({ children }: Children): VNode {
  return (
    <>
      <Spinner />
      <News>{children}</News>
    </>
  );
}

export function Waiting({ children = 'Loading…' }: Children): VNode {
  return (
    <p class="waiting muted" role="status">
      <Underway>{children}</Underway>
    </p>
  );
}

interface LoadedProps<Data> {
  query: Query<Data>;
  waiting?: string;
  children: (data: Data) => ComponentChildren;
}

export function Loaded<Data>({ query, waiting, children }: LoadedProps<Data>): VNode {
  if (query.error) return <Banner tone="error">{short(query.error)}</Banner>;
  return query.data === undefined ? <Waiting>{waiting}</Waiting> : <>{children(query.data)}</>;
}

interface PagedProps<Item> {
  items: readonly Item[];
  size?: number;
  /** The index of an item that is drawn however far down it is. */
  reach?: number;
  children: (item: Item, index: number) => ComponentChildren;
}

/** A list of any length costs one page to draw. */
export function Paged<Item>({ items, size = 100, reach = 0, children }: PagedProps<Item>): VNode {
  const [asked, setLimit] = useState(size);
  const limit = Math.max(asked, reach + 1);
  return (
    <>
      {items.slice(0, limit).map(children)}
      {items.length > limit && (
        <div class="more">
          <Button kind="quiet" onClick={() => setLimit(limit * 3)}>
            Show more ({withCommas(items.length - limit)} left)
          </Button>
        </div>
      )}
    </>
  );
}

interface NavProps<Key extends string> {
  label: string;
  look: 'views' | 'tabs' | 'side';
  current: Key;
  items: readonly { key: Key; text: string; count?: number }[];
  onPick: (key: Key) => void;
}

export function Nav<Key extends string>({ label, look, current, items, onPick }: NavProps<Key>): VNode {
  return (
    <nav class={`nav ${look}`} aria-label={label}>
      {items.map(({ key, text, count }) => (
        <button key={key} type="button" aria-current={key === current} onClick={() => onPick(key)}>
          {text}
          {count ? <span class="count">{withCommas(count)}</span> : null}
        </button>
      ))}
    </nav>
  );
}
