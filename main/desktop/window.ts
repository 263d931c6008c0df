import { app, BrowserWindow, nativeTheme, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import type { Route } from '../../shared/bridge';
import { type Answer, Answers, deltaOf, STATUS, type Update } from '../../shared/delta';
import type { DaemonEvent, Status } from '../../shared/status';
import { CHANNELS } from './channels';
import { appFile } from './files';
import { confineSession, forbidNavigation, ORIGIN } from './security';

/** The one window. It exists only while it is open, so a closed one costs no memory. */
export class AppWindow {
  current: BrowserWindow | undefined;
  private route: Route | undefined;
  private status: Status | undefined;
  private answers = new Answers();
  private revision = 0;
  private confined = false;

  /** Without a route, an open window stays on what it shows. */
  open(route?: Route): void {
    if (!this.current) {
      this.route = route ?? { view: 'attention' };
      this.current = this.create();
    } else {
      this.route = route ?? this.route;
      if (route) this.current.webContents.send(CHANNELS.route, route);
      if (this.current.isMinimized()) this.current.restore();
      this.current.show();
    }
    // An app with no Dock icon does not come forward by itself.
    if (process.platform === 'darwin') app.focus({ steal: true });
  }

  tell(event: DaemonEvent): void {
    // The page uses neither, and both can be large.
    if (event.event === 'announce' || event.event === 'steps') return;
    if (event.event !== 'status') return this.current?.webContents.send(CHANNELS.event, event);
    this.status = event.status;
    this.current?.webContents.send(CHANNELS.status, this.update(STATUS, event.status, this.answers.baseFor(STATUS)));
  }

  /** Answers with what has changed since the revision that the page has. */
  async answer(question: string, since: unknown, ask: () => Promise<unknown>): Promise<Update> {
    const base = this.answers.withRevision(since);
    return this.update(question, await ask(), base);
  }

  private update(question: string, value: unknown, base: Answer | undefined): Update {
    const revision = ++this.revision;
    this.answers.keep(question, { revision, value });
    return { revision, since: base?.revision, delta: deltaOf(base?.value, value) };
  }

  /** Whether a message came from the top frame of this window, showing our own page. */
  sent({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
    return sender === this.current?.webContents && senderFrame === sender.mainFrame && senderFrame.origin === ORIGIN;
  }

  private create(): BrowserWindow {
    // Put off until now: a session starts Chromium's network process.
    if (!this.confined) confineSession(appFile('dist', 'window'));
    this.confined = true;
    showInDock(true);
    const window = new BrowserWindow({
      title: 'Skillkeep',
      width: 1080,
      height: 720,
      minWidth: 760,
      minHeight: 520,
      icon: appFile('assets', 'icons', '256x256.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#1c1c1e' : '#ffffff',
      webPreferences: {
        preload: appFile('dist', 'desktop', 'preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
        webgl: false,
      },
    });
    const contents = window.webContents;
    forbidNavigation(contents);
    contents.ipc.on(CHANNELS.hello, (event) => {
      if (!this.sent(event)) return;
      this.answers = new Answers();
      if (this.status) this.tell({ event: 'status', status: this.status });
      contents.send(CHANNELS.route, this.route);
    });
    // Only macOS has a menu bar to carry this shortcut.
    contents.on('before-input-event', (_event, { type, control, alt, key }) => {
      if (process.platform !== 'darwin' && type === 'keyDown' && control && !alt && key === 'w') window.close();
    });
    // Left open, it would be a blank frame that every later click brings forward.
    contents.on('render-process-gone', () => window.destroy());
    window.on('closed', () => {
      this.current = undefined;
      this.answers = new Answers();
      showInDock(false);
    });
    // Loading is cut short when the window is closed first, which is no fault.
    window.loadURL(`${ORIGIN}/index.html`).catch((error) => window.isDestroyed() || console.error(error));
    return window;
  }
}

export function showInDock(shown: boolean): void {
  if (process.platform === 'darwin') app.setActivationPolicy(shown ? 'regular' : 'accessory');
}
