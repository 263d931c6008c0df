import * as z from 'zod/mini';
import type { Finding } from '../findings/finding';

const text = z.optional(z.string());

export const inputs = {
  /** What each harness loads when started in `dir`. Without `dir`, the user scope. `skill` narrows it to one name. */
  'catalog.diagnose': z.object({ dir: text, skill: text }),
  /** Library skills and every other skill in sight, by harness. Without `project`, the user scope. */
  'catalog.grid': z.object({ project: text }),
};

export type CellState = 'loaded' | 'off' | 'shadowed' | 'duplicated' | 'edited' | 'not-loaded';

export interface Cell {
  state: CellState;
  /** One sentence. It names roots and not skills, so that many skills share a cell. */
  reason: string;
  /** False where the harness picks unpredictably or its rule is unknown. */
  certain: boolean;
  /** The switches give this library skill to this harness. A harness can still load one that they do not. */
  wanted: boolean;
}

export interface GridRow {
  name: string;
  /** Shortened. Untrusted. */
  description: string;
  /** The grouping folders above a library skill. */
  group: string;
  origin: 'library' | 'project' | 'user';
  /** Its folder. */
  path: string;
  /** One per column: an index into `Grid.cells`. */
  cells: number[];
}

/** What a harness's catalog adds to every conversation. */
export interface ContextCost {
  skills: number;
  characters: number;
  /** Estimated at four characters each. */
  tokens: number;
  /** In the same tokens. Null when it has no limit or none is known. */
  budget: number | null;
  /** It will cut descriptions or drop skills. */
  over: boolean;
  /** One sentence on what the model receives. */
  note: string;
}

export interface GridColumn {
  id: string;
  name: string;
  enabled: boolean;
  cost: ContextCost;
}

export interface Grid {
  columns: GridColumn[];
  /** By name. */
  rows: GridRow[];
  /** Every distinct cell. */
  cells: Cell[];
}

export interface HarnessCatalog {
  id: string;
  name: string;
  /** Where it looks, present or not. */
  roots: string[];
  /** One entry per listing. `path` is that of `SKILL.md`. */
  loads: { name: string; path: string; certain: boolean; note?: string }[];
  skips: { name: string; path: string; reason: string; certain: boolean }[];
  /** Skills that come with the harness or its plugins. */
  bundled: { name: string; path?: string }[];
  cost: ContextCost;
}

export interface Diagnosis {
  /** Null for the user scope. */
  dir: string | null;
  home: string;
  harnesses: HarnessCatalog[];
  grid: Grid;
  findings: Finding[];
  /** Set when the skill asked about is nowhere. */
  hint?: string;
}

export interface Outputs {
  'catalog.diagnose': Diagnosis;
  'catalog.grid': Grid;
}
