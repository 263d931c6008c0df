import { setTimeout as sleep } from 'node:timers/promises';
import { clickAt, until, windowsOn, type Box, type Desktop } from './desktop';

export interface TrayItem {
  /** As drawn. Empty for a separator. */
  label: string;
  enabled: boolean;
  checked?: boolean;
  items: TrayItem[];
}

type Layout = [id: number, properties: Record<string, { data: unknown } | undefined>, children: { data: Layout }[]];

const WATCHER = 'org.kde.StatusNotifierWatcher';
const ICON = { x: 16, y: 16 };
/** A separator's height, as a share of an item's. */
const SEPARATOR = 0.04;

function itemOf([, properties, children]: Layout): TrayItem {
  return {
    // In this protocol `_` marks a shortcut key.
    label: String(properties.label?.data ?? '').replace(/_(.)/g, '$1'),
    enabled: properties.enabled?.data !== false,
    checked: properties['toggle-type'] && properties['toggle-state']?.data === 1,
    items: children.map(({ data }) => itemOf(data)),
  };
}

/** The real tray icon: read over the session bus as the panel reads it, and clicked with the mouse. */
export class TrayDriver {
  constructor(private readonly desktop: Desktop) {}

  private async get<Value>(destination: string, object: string, face: string, name: string): Promise<Value> {
    const rest = ['org.freedesktop.DBus.Properties', 'Get', 'ss', face, name] as const;
    return (await this.desktop.call<[{ data: Value }]>(destination, object, ...rest))[0].data;
  }

  /** The bus addresses of the icons in the tray. */
  icons(): Promise<string[]> {
    return this.get(WATCHER, '/StatusNotifierWatcher', WATCHER, 'RegisteredStatusNotifierItems');
  }

  async property<Value>(name: string): Promise<{ owner: string; value: Value }> {
    const [owner, object] = (await until('the tray icon', async () => (await this.icons())[0])).split(/(?=\/)(.*)/);
    return { owner: owner!, value: await this.get<Value>(owner!, object!, 'org.kde.StatusNotifierItem', name) };
  }

  async items(): Promise<TrayItem[]> {
    const { owner, value } = await this.property<string>('Menu');
    const rest = ['com.canonical.dbusmenu', 'GetLayout', 'iias', '0', '-1', '0'] as const;
    return itemOf((await this.desktop.call<[number, Layout]>(owner, value, ...rest))[1]).items;
  }

  async labels(): Promise<string[]> {
    return (await this.items()).map(({ label }) => label).filter(Boolean);
  }

  clickIcon(): Promise<void> {
    return clickAt(this.desktop, ICON.x, ICON.y);
  }

  /** Opens the menu and gives its place on screen. */
  open(): Promise<Box> {
    return this.opened(() => clickAt(this.desktop, ICON.x, ICON.y, 3));
  }

  /** Waits for an item, such as `('Sets', 'writing')`, then clicks its way there. */
  async click(...labels: (string | RegExp)[]): Promise<void> {
    let last = '';
    await until(`the tray item ${labels.join(' > ')}`, async () => {
      await sleep(150);
      const items = await this.items();
      // The panel needs a moment to draw a menu that has just changed.
      const settled = last === (last = JSON.stringify(items));
      return settled ? placesOf(items, labels) : undefined;
    });
    let menu = await this.open();
    // Read again, since a finding may have moved the items while the menu opened.
    const places = placesOf(await this.items(), labels);
    for (const [depth, share] of places.entries()) {
      const click = (): Promise<void> => clickAt(this.desktop, menu.x + menu.width / 2, menu.y + menu.height * share);
      if (depth < places.length - 1) menu = await this.opened(click);
      else await click();
    }
    await until('the menu to close', async () => (await this.menus()).length === 0);
  }

  private async menus(): Promise<Box[]> {
    return (await windowsOn(this.desktop, '--class', 'wrapper')).filter(
      ({ width, height }) => width > 40 && height > 20,
    );
  }

  private async opened(click: () => Promise<void>): Promise<Box> {
    const before = new Set((await this.menus()).map(({ id }) => id));
    await click();
    const find = async (): Promise<Box | undefined> => (await this.menus()).find(({ id }) => !before.has(id));
    await until('a menu to open', find);
    // GTK ignores a click in a menu's first half second, taking it for the end of the one that opened it.
    await sleep(500);
    return until('a menu to stay open', find);
  }
}

/** How far down its menu each of the items is, from 0 to 1. */
function placesOf(items: TrayItem[], [wanted, ...rest]: (string | RegExp)[]): number[] {
  if (wanted === undefined) return [];
  const index = items.findIndex(({ label }) => (typeof wanted === 'string' ? label === wanted : wanted.test(label)));
  if (index < 0) throw new Error(`The menu has: ${items.map(({ label }) => label).join(' | ')}`);
  const height = (some: TrayItem[]): number => some.reduce((sum, { label }) => sum + (label ? 1 : SEPARATOR), 0);
  return [(height(items.slice(0, index)) + 0.5) / height(items), ...placesOf(items[index]!.items, rest)];
}
