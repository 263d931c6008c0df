import { feature as catalog } from './catalog/feature';
import { feature as checks } from './checks/feature';
import type { Feature } from './feature';
import { feature as harnesses } from './harnesses/feature';
import { feature as projects } from './projects/feature';
import { feature as sources } from './sources/feature';

export const FEATURES: readonly Feature[] = [sources, projects, harnesses, catalog, checks];
