import * as z from 'zod/mini';

const names = z.array(z.string());

export const sourceKeys = {
  sets: z.optional(
    z.record(
      z.string(),
      z.union([z.boolean(), names, z.strictObject({ skills: z.optional(names), enabled: z.optional(z.boolean()) })]),
    ),
  ),
};
