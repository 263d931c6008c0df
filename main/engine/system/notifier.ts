import { printable } from '../../../shared/text';

export interface Note {
  title: string;
  body: string;
}

/** Linux notification servers read a body as markup. A title is always plain. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function oneLine(text: string): string {
  return printable(text.replace(/\s*\n\s*/g, ' '));
}

/** How long a click is waited for. */
const CLICK_SECONDS = 60;

/** Shows a notification without Electron, and answers whether it could. A machine with no notifier is no failure. */
export async function notify({ title, body }: Note, onClick?: () => void): Promise<boolean> {
  try {
    const { default: notifier } = await import('node-notifier');
    const text = oneLine(body || title);
    const linux = notifier.Notification === notifier.NotifySend;
    const named = linux && { 'app-name': 'Skillkeep' };
    // notify-send expands backslash escapes in the body, so `\074` would become a tag after all.
    const message = linux ? escapeMarkup(text).replaceAll('\\', '\\\\') : text;
    // macOS reports a click only on a notification that has an action.
    const click = onClick && { actions: ['Show'], timeout: CLICK_SECONDS };
    return await new Promise((resolve) => {
      notifier.notify({ title: oneLine(title), message, ...named, ...click }, (error, response) => {
        if (response === 'activate') onClick?.();
        resolve(!(error instanceof Error));
      });
    });
  } catch {
    return false;
  }
}
