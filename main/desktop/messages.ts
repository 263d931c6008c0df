import type { Reply } from '../../shared/bridge';
import type { CommandName, Input } from '../../shared/commands/index';
import { errorMessage } from '../../shared/errors';
import type { DaemonEvent } from '../../shared/status';
import type { Note } from '../engine/system/notifier';

export type Command = { [Name in CommandName]: { name: Name; input: Input<Name> } }[CommandName];

export type ToEngine =
  | { kind: 'run'; id: number; name: CommandName; input: Input<CommandName> }
  /** Answered when the notification is clicked. */
  | { kind: 'notify'; id: number; note: Note }
  | { kind: 'wake' }
  | { kind: 'stop' };

export type FromEngine = { kind: 'event'; event: DaemonEvent } | { kind: 'reply'; id: number; reply: Reply };

export async function replyOf(work: () => unknown): Promise<Reply> {
  try {
    return { value: await work() };
  } catch (error) {
    return { error: errorMessage(error) };
  }
}

export function valueOf<Value>(reply: Reply): Value {
  if ('error' in reply) throw new Error(reply.error);
  return reply.value as Value;
}
