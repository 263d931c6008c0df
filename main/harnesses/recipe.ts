import type { Trait } from './behaviour';

/** One entry of a client's own account of its catalog. Untrusted. */
export interface Listing {
  name: string;
  /** Of `SKILL.md`, where the client says. */
  path?: string;
  description?: string;
  builtin?: boolean;
  disabled?: boolean;
}

export interface Start {
  /** The folder that the client starts in. */
  dir: string;
  /** A loopback address that stands in for the model and answers nothing. */
  stub: string;
  /** Where the recipe's `config` was written. */
  config: string;
}

interface Launch {
  program: string;
  args(start: Start): string[];
  env?(start: Start): Record<string, string>;
  config?(start: Start): object;
  /** Makes it trust `dir`. Only for a folder that Skillkeep made: any other is for its user to trust. */
  trust?: Record<string, string>;
  /** What keeps a loaded skill out of this listing. */
  hiddenBy?: Trait[];
  /** It lists, unmarked, the skills that its own settings turn off. */
  listsSwitchedOff?: boolean;
}

/** How to ask a client for its catalog with no login and no model call. A reader throws on an answer it does not know. */
export type Recipe = Launch &
  (
    | { /** It prints its catalog and exits. */ kind: 'print'; read(output: string): Listing[] }
    | {
        /** It speaks JSON lines. `read` gives undefined for a line that is not the answer. */
        kind: 'converse';
        messages(start: Start): object[];
        read(message: unknown): Listing[] | undefined;
      }
    | {
        /** It has no listing, so the catalog is read from its request to the stub. */
        kind: 'request';
        read(request: unknown): Listing[] | undefined;
      }
  );
