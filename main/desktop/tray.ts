import { Menu, Tray, type MenuItemConstructorOptions } from 'electron';
import { appFile } from './files';
import {
  iconOf,
  menuLabel,
  menuOf,
  oneLine,
  verdictOf,
  type Act,
  type IconName,
  type Item,
  type TrayState,
} from './menu';

function iconFile(name: IconName): string {
  // macOS tints an image whose name ends in "Template" to suit the menu bar.
  return appFile('assets', 'tray', process.platform === 'darwin' ? `${name}Template.png` : `${name}.png`);
}

export class AppTray {
  private state: TrayState = { sets: [], working: false };
  private icon = iconOf(this.state);
  private readonly tray = new Tray(iconFile(this.icon));
  private drawnMenu = '';

  constructor(private readonly perform: (act: Act) => Promise<void>) {
    // On macOS any click opens the menu.
    if (process.platform !== 'darwin') this.tray.on('click', () => void perform({ kind: 'open' }));
    this.update({});
  }

  update(change: Partial<TrayState>): void {
    this.state = { ...this.state, ...change };
    const icon = iconOf(this.state);
    if (icon !== this.icon) this.tray.setImage(iconFile(icon));
    this.icon = icon;
    // Replacing a menu closes its open submenu, so an equal one is left alone.
    const items = menuOf(this.state);
    const menu = JSON.stringify(items);
    if (menu === this.drawnMenu) return;
    this.drawnMenu = menu;
    this.tray.setToolTip(`Skillkeep: ${oneLine(verdictOf(this.state))}`);
    this.tray.setContextMenu(Menu.buildFromTemplate(items.map((item) => this.template(item))));
  }

  private template(item: Item): MenuItemConstructorOptions {
    if (item === 'separator') return { type: 'separator' };
    const { act, checked, items } = item;
    const label = menuLabel(item.label);
    if (items) return { label, submenu: items.map((child) => this.template(child)) };
    if (!act) return { label, enabled: false };
    if (checked === undefined) return { label, click: () => void this.perform(act) };
    const click = async (): Promise<void> => {
      // Electron has already flipped the tick. Draw again, in case the switch is refused.
      this.drawnMenu = '';
      await this.perform(act);
      this.update({});
    };
    return { label, type: 'checkbox', checked, click };
  }
}
