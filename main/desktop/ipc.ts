import { ipcMain } from 'electron';
import * as z from 'zod/mini';
import { requestInputs } from '../../shared/bridge';
import { inputs, type Run } from '../../shared/commands';
import { questionOf } from '../../shared/delta';
import { CHANNELS } from './channels';
import { replyOf } from './messages';
import type { Requests } from './requests';
import type { AppWindow } from './window';

/** Answers the window's calls. It shows untrusted text, so its sender, name and input are all checked. */
export function answerWindow(window: AppWindow, run: Run, requests: Requests): void {
  function serve<Name extends string>(
    channel: string,
    schemas: Record<Name, z.ZodMiniType>,
    handle: (name: Name, input: never, since: unknown) => unknown,
  ): void {
    ipcMain.handle(channel, (event, name: Name, input: unknown, since: unknown) =>
      replyOf(() => {
        if (!window.sent(event)) throw new Error('Only the Skillkeep window may send commands.');
        if (!Object.hasOwn(schemas, name)) throw new Error(`There is no command named ${name}.`);
        const checked = schemas[name].safeParse(input);
        if (!checked.success) throw new Error(`Wrong input for ${name}: ${z.prettifyError(checked.error)}`);
        return handle(name, checked.data as never, since);
      }),
    );
  }

  serve(CHANNELS.run, inputs, (name, input, since) =>
    window.answer(questionOf(name, input), since, () => run(name, input)),
  );
  serve(CHANNELS.request, requestInputs, (name, input) => requests[name](input));
}
