import * as z from 'zod/mini';

/** What every command that answers with an `Outcome` takes. */
export const writing = {
  /** Runs the command without applying it. */
  dryRun: z.optional(z.boolean()),
  /** The `plan` of a dry run. The command is refused unless it would still do exactly that. */
  plan: z.optional(z.string()),
};
