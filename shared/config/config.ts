import * as z from 'zod/mini';
import { projectKeys } from './projects';
import { sourceKeys } from './sources';

export const CONFIG_VERSION = 1;

const mode = z.optional(z.enum(['auto', 'link', 'mirror']));
const names = z.optional(z.array(z.string()));
const path = z.optional(z.string().check(z.minLength(1)));

const harnessSettings = z.strictObject({
  enabled: z.optional(z.boolean()),
  mode,
  like: z.optional(z.string()),
  root: path,
  /** Skills that it must not get. */
  skip: names,
  /** When present, it gets only these sets. */
  sets: names,
  /** Skills that it gets whatever the sets say. */
  also: names,
});

export const configSchema = z.strictObject({
  version: z.optional(z.int()),
  library: path,
  mode,
  onDrift: z.optional(z.enum(['ask', 'merge'])),
  notifications: z.optional(z.boolean()),
  harnesses: z.optional(z.record(z.string(), z.union([z.boolean(), harnessSettings]))),
  ...projectKeys,
  ...sourceKeys,
});

export type Config = z.infer<typeof configSchema>;
export type HarnessSettings = z.infer<typeof harnessSettings>;
