import path from 'node:path';
import type { Comparison } from '../../../shared/diff';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { whereIs } from '../../../shared/findings/slots';
import { nameKey } from '../../../shared/text';
import { compareTrees } from '../../core/compare';
import { stat } from '../../disk/files';
import { readTree, type Scan, scanTree } from '../../disk/tree';
import type { Sides } from '../feature';
import type { Keeper } from '../keeper';
import { withModesOf } from '../pass/plan-slot';
import { ruleForSlots } from '../pass/rules';

/** Finds an open finding by its id, or by a start of it that names only one. */
export function findingFor(findings: readonly Finding[], typed: string): Finding {
  const id = typed.trim().toLowerCase();
  const matches = findings.filter((finding) => id.length >= 4 && finding.id.startsWith(id));
  if (matches.length === 1) return matches[0]!;
  const now = findings.find(({ subject }) => id.startsWith(`${subject}-`));
  if (now)
    throw new UserError(
      `${now.skill ?? 'That finding'} has changed since it was shown, so nothing was done. Look at it again.`,
    );
  throw new UserError(
    matches.length > 1
      ? `"${typed}" starts more than one finding's id.`
      : `No open finding has the id "${typed}". It may be settled already; "skillkeep status" lists the open ones.`,
  );
}

/** The library's skill, the copy that one of the pass's findings is about, and their base. */
export function sidesOf(keeper: Keeper, { skill, paths }: Finding): Sides & { scan: Scan } {
  const { host, state } = keeper.workshop;
  const { library, layout } = keeper.picture!;
  const [file] = paths as [string];
  const own = library.skills.get(nameKey(skill!));
  const record = state.skills.get(nameKey(skill!))?.slots[file];
  const base = keeper.recall(skill!, record?.base ?? '') ?? keeper.recall(skill!, record?.stored ?? '');
  const left = own
    ? { label: 'Library', path: own.path, tree: readTree(own.path, host) }
    : { label: 'Library, before it was removed', path: layout.library.path, tree: base ?? new Map() };
  const isSlot = (own || record) && !library.keys.has(file);
  const read = scanTree(file, host, isSlot ? ruleForSlots(keeper.workshop, keeper.picture!, skill!, file) : undefined);
  const scan = record?.modeless ? withModesOf(read, [left.tree, base]) : read;
  const label = library.keys.has(file)
    ? 'Second copy in the library'
    : whereIs({ readers: layout.roots.get(path.dirname(file))?.audience ?? [] });
  return { left, right: { label, path: file, tree: scan.files }, base, scan };
}

export function comparisonOf({ left, right, base }: Sides, mergeable: boolean): Comparison {
  return {
    left: { label: left.label, path: left.path },
    right: { label: right.label, path: right.path },
    files: compareTrees(left.tree, right.tree, mergeable ? { base } : undefined),
  };
}

export async function sidesFor(keeper: Keeper, finding: Finding): Promise<Sides> {
  const feature = keeper.inspector.ownerOf(finding);
  const isUnmanaged = finding.kind === 'unmanaged' && stat(finding.paths[0]!) !== undefined;
  if (!finding.comparable && !isUnmanaged)
    throw new UserError(`This finding has no two sides to compare. ${finding.message}`);
  return feature?.compare ? feature.compare(keeper.world(), finding, keeper) : sidesOf(keeper, finding);
}
