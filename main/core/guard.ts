import type { Hold } from '../../shared/findings/library';

export interface LibraryCondition {
  /** Why it could not be listed. */
  failure?: string;
  missing: boolean;
  /** A merge, rebase or checkout in progress. */
  gitOperation?: string;
  /** Skills in it now. */
  present: number;
  /** Skills that it was known to have, less those that the user removed through Skillkeep. */
  known: number;
  /** Names of the known skills that are gone. */
  vanished: string[];
}

/** Whether the library can be trusted enough to write from. */
export function guard({
  failure,
  missing,
  gitOperation,
  present,
  known,
  vanished,
}: LibraryCondition): Hold | undefined {
  if (failure) return { cause: 'unreadable', reason: failure };
  if (missing) return { cause: 'missing', vanished };
  if (gitOperation) return { cause: 'git', operation: gitOperation };
  if (present === 0 && vanished.length > 0) return { cause: 'empty', vanished };
  if (vanished.length >= 3 && vanished.length > known / 2) return { cause: 'vanished', vanished };
  return undefined;
}
