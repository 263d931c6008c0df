import * as z from 'zod/mini';

const names = z.optional(z.array(z.string()));
const path = z.string().check(z.minLength(1));

const projectSettings = z.strictObject({
  /** An entry has either this or `under`. */
  path: z.optional(path),
  /** A folder whose repositories, present and future, are projects with these settings. */
  under: z.optional(path),
  /** False leaves the project out, although it would be picked up. */
  enabled: z.optional(z.boolean()),
  /** Library skills to place in the project's roots. */
  skills: names,
  sets: names,
  /** Library skills that are off in the project. */
  skip: names,
  /** The same for one harness, and skills that this harness gets here whatever else is set. */
  harnesses: z.optional(z.record(z.string(), z.strictObject({ skip: names, also: names }))),
  /** Makes the project's own skills visible to every enabled harness. */
  share: z.optional(z.boolean()),
  /** Keeps what Skillkeep places there out of `git status`. On unless set to false. */
  exclude: z.optional(z.boolean()),
});

export const projectKeys = {
  projects: z.optional(z.array(z.union([path, projectSettings]))),
};

export type ProjectSettings = z.infer<typeof projectSettings>;
