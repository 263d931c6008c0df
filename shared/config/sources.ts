import * as z from 'zod/mini';

const names = z.array(z.string());
const flag = z.optional(z.boolean());
const text = z.string().check(z.minLength(1));

export const sourceKeys = {
  /** A list names a set's skills. A bare switch is for a grouping folder or a source. */
  sets: z.optional(
    z.record(z.string(), z.union([z.boolean(), names, z.strictObject({ skills: z.optional(names), enabled: flag })])),
  ),
  remote: z.optional(z.union([text, z.strictObject({ url: text, branch: z.optional(text), auto: flag })])),
  /** Lets the daemon ask sources for newer versions. It never applies one. */
  checkUpdates: flag,
};
