import { xmlText } from '../../../shared/quoting';
import { printable } from '../../../shared/text';

export interface Note {
  title: string;
  body: string;
}

function oneLine(text: string): string {
  return printable(text.replace(/\s*\n\s*/g, ' '));
}

/** How long a click is waited for. */
const CLICK_SECONDS = 3600;

/** Shows a notification without Electron, and answers whether it could. A machine with no notifier is no failure. */
export async function notify({ title, body }: Note, onClick?: () => void): Promise<boolean> {
  try {
    const { default: notifier } = await import('node-notifier');
    const text = oneLine(body || title);
    const linux = notifier.Notification === notifier.NotifySend;
    const named = linux && { 'app-name': 'Skillkeep' };
    // Linux servers read a body as markup. notify-send also expands its backslash escapes, so `\074` would become a tag after all.
    const message = linux ? xmlText(text).replaceAll('\\', '\\\\') : text;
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
