import { createHash } from 'node:crypto';
import path from 'node:path';
import { app, Menu } from 'electron';
import { APP_ID, currentHost, placesOf } from '../engine/desktop';
import { startApp } from './app';
import { registerScheme } from './security';

const places = placesOf(currentHost());

// Electron's lock is per data folder, so this gives one app for each state folder.
const instance = createHash('sha256').update(places.state.path).digest('hex').slice(0, 8);
app.setPath('userData', path.join(app.getPath('appData'), 'Skillkeep', `desktop-${instance}`));

if (app.requestSingleInstanceLock()) {
  // Windows shows notifications only for an id that it knows: the installer's, or an executable's path.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  // Text and tables do not need the GPU, whose process would stay resident after the window has closed.
  app.disableHardwareAcceleration();
  Menu.setApplicationMenu(null);
  registerScheme();

  const started = app.whenReady().then(() => startApp(places));
  const open = (): void => void started.then((window) => window.open());
  app.on('second-instance', open);
  // macOS starts no second process. It sends this instead.
  app.on('activate', open);
  // Without a listener, Electron quits with its last window.
  app.on('window-all-closed', () => {});
} else {
  console.log('Skillkeep is already running. Opening its window.');
  app.quit();
}
