import type { Harness } from './harness';

export const MORE: Harness[] = [];
