import type { RequestInput, RequestName, RequestOutput } from '../../shared/bridge';
import type { CommandName, Input, Output } from '../../shared/commands/index';
import { errorMessage } from '../../shared/errors';
import type { Outcome } from '../../shared/status';
import { bridge, failures } from './bridge';
import { notice, refresh } from './status';
import { value } from './value';

/** How many actions are under way. */
export const running = value(0);

/** Runs a command that writes, and shows its summary. The caller shows a failure. */
export async function perform<Name extends CommandName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  running.set(running.get() + 1);
  try {
    const output = await bridge.run(name, input);
    const said = output as Partial<Outcome>;
    const action = said.action && { ...said.action, last: said.lastAction?.id };
    const known = { failures: failures.get(), subjects: said.findings?.map(({ subject }) => subject) ?? [] };
    notice.set(said.summary ? { text: said.summary, notes: said.notes, unmet: said.unmet, action, known } : null);
    return output;
  } finally {
    running.set(running.get() - 1);
    refresh();
  }
}

/** Stops what is under way. The engine takes back whatever it has written. */
export function cancel(): void {
  bridge.run('sync.cancel', {}).catch(report);
}

export function report(error: unknown): undefined {
  notice.set({ text: errorMessage(error), failed: true });
}

/** `perform`, with a failure shown in the bar at the bottom. */
export function act<Name extends CommandName>(name: Name, input: Input<Name>): Promise<Output<Name> | undefined> {
  return perform(name, input).catch(report);
}

export function ask<Name extends RequestName>(
  name: Name,
  input: RequestInput<Name>,
): Promise<RequestOutput<Name> | undefined> {
  return bridge.request(name, input).catch(report);
}
