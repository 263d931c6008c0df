// What the test desktop cannot show: the Dock, the menu bar, and a second page. Electron is mocked only here.
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { afterAll, expect, test, vi } from 'vitest';
import { ORIGIN } from '../../main/desktop/security';
import { AppTray } from '../../main/desktop/tray';
import { AppWindow } from '../../main/desktop/window';
import { drift, status } from './support/samples';

const mac = vi.hoisted(() => ({ policy: 'accessory', images: [] }));

vi.mock('../../main/desktop/security');
vi.mock('electron', () => ({
  app: { getAppPath: () => process.cwd(), setActivationPolicy: (policy) => (mac.policy = policy), focus() {} },
  nativeTheme: {},
  Menu: { buildFromTemplate() {} },
  Tray: class {
    constructor(image) {
      this.setImage(image);
    }
    setImage(image) {
      mac.images.push(image);
    }
    setToolTip() {}
    setContextMenu() {}
  },
  BrowserWindow: class extends EventEmitter {
    webContents = Object.assign(new EventEmitter(), { ipc: new EventEmitter() });
    async loadURL() {}
  },
}));

const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
afterAll(() => platform.mockRestore());

test('the Dock icon lasts as long as the window', () => {
  const window = new AppWindow();
  window.open();
  expect(mac.policy).toBe('regular');
  window.current.emit('closed');
  expect(mac.policy).toBe('accessory');
});

test('each state has its own template icon, at both densities', () => {
  const tray = new AppTray(async () => {});
  for (const change of [{}, { findings: [drift('a')] }, { paused: true }]) tray.update({ status: status(change) });
  const files = mac.images.flatMap((image) => [image, image.replace(/Template\.png$/, 'Template@2x.png')]);
  expect(new Set(files.map((file) => fs.readFileSync(file, 'base64'))).size).toBe(8);
});

test('only the top frame of our own page counts as the window', () => {
  const window = new AppWindow();
  window.open();
  const sender = Object.assign(window.current.webContents, { mainFrame: { origin: ORIGIN } });
  const senderFrame = sender.mainFrame;
  expect(window.sent({ sender, senderFrame })).toBe(true);
  expect(window.sent({ sender, senderFrame: { ...senderFrame } })).toBe(false);
  expect(window.sent({ sender: { mainFrame: senderFrame }, senderFrame })).toBe(false);
  senderFrame.origin = 'file://';
  expect(window.sent({ sender, senderFrame })).toBe(false);
});
