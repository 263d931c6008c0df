import fs from 'node:fs';
import path from 'node:path';
import { protocol, session, type WebContents } from 'electron';

const SCHEME = 'skillkeep';
export const ORIGIN = `${SCHEME}://app`;

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};

/** Must be called before the app is ready. A scheme of our own, unlike `file:`, reaches no other file on the disk. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

/** Serves the window's files from `folder`, and refuses every other request and permission. */
export function confineSession(folder: string): void {
  const { defaultSession } = session;
  defaultSession.protocol.handle(SCHEME, async (request) => {
    // The URL parser has removed dot segments. The path is not decoded, so none can come back.
    const file = path.join(folder, new URL(request.url).pathname);
    const type = TYPES[path.extname(file)];
    if (!type || !fs.existsSync(file)) return new Response(null, { status: 404 });
    const headers = { 'content-type': type, 'content-security-policy': CONTENT_POLICY };
    return new Response(await fs.promises.readFile(file), { headers });
  });
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !url.startsWith(`${ORIGIN}/`) }));
  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  defaultSession.setPermissionCheckHandler((_contents, permission) => allowed(permission));
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)));
  defaultSession.on('will-download', (event) => event.preventDefault());
  // The spell-checker would download a dictionary for each language.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);
}

export function forbidNavigation(contents: WebContents): void {
  contents.on('will-frame-navigate', (event) => event.preventDefault());
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
}
