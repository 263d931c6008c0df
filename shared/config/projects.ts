import * as z from 'zod/mini';

const names = z.optional(z.array(z.string()));

export const projectKeys = {
  projects: z.optional(
    z.array(z.union([z.string(), z.strictObject({ path: z.string(), skills: names, sets: names })])),
  ),
};
