// Plans the update of one skill: the merge with its edits, and the new name that its source may have given it.
import path from 'node:path';
import type { SkillUpdate } from '../../../shared/commands/sources';
import { UserError } from '../../../shared/errors';
import { count, nameKey } from '../../../shared/text';
import { compareExactly, compareTrees } from '../../core/compare';
import { mergeExactly } from '../../core/merge';
import { renamed } from '../../core/names';
import { contentHash, type Origin } from '../../core/origins';
import { sameBytes, type Tree } from '../../core/tree';
import { conflictPath, keepTree, keptForms } from '../../disk/source-records';
import { ownHeader } from '../../disk/state';
import { holdsText, scanTree } from '../../disk/tree';
import type { Action } from '../action/action';
import type { Index } from '../index';
import { checkVacant, renameSkill } from '../library/rename';
import type { Added } from './follow';
import { nameIn } from './kin';
import { unfitName } from './library';
import { nameOf } from './offers';
import { editOrigins } from './origins';
import { dropConflict, putRecord } from './records';
import { addsHighRisk, assess, newFindings, tooRisky } from './risk';
import { versus, withLocal } from './versus';

export type Verdict = Pick<SkillUpdate, 'state' | 'message' | 'diff' | 'clash' | 'risk' | 'renamedTo' | 'warnings'>;
type Version = { tree: Tree; origin: Origin };

/** What the updates of one action share. */
export interface Updating {
  action: Action;
  /** Being edited. */
  origins: Map<string, Origin>;
  allowRisky: boolean;
  /** By the key of the new name. A rename edits the origins itself, so these are run once that edit is over. */
  renames: Map<string, () => void>;
}

/** A hash leaves out line endings, so after an undo the skill may hold an earlier form of the version that was kept. */
function formInUse(index: Index, { key, path: folder, origin }: Added, kept: Tree): Tree {
  const forms = keptForms(index.history, key, origin.hash!);
  if (forms.length < 2) return kept;
  const scan = scanTree(folder, index.host);
  return forms.some((form) => holdsText(scan, form)) ? new Map([...kept, ...scan.files]) : kept;
}

/** The skill's new name upstream, if it has one and goes by its source's name here. */
function newNameOf(
  { key, name, origin: from }: Added,
  { tree, origin: to }: Version,
  base: Tree | undefined,
): string | undefined {
  if (from.as || (!base && from.path === to.path)) return undefined;
  const [was, now] = [base ? nameOf(from.source, from.path, base) : name, nameOf(to.source, to.path, tree)];
  return nameKey(was) === key && nameKey(now) !== key ? now : undefined;
}

function isFree({ action, renames }: Updating, skill: Added, name: string): boolean {
  try {
    checkVacant(action.index, path.dirname(skill.path), name, skill);
    return !unfitName(name) && !renames.has(nameKey(name));
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** Plans one skill, and moves its entry in the origins when the upstream version is taken. */
export function planUpdate(updating: Updating, skill: Added, upstream: Version, kept: Tree | undefined): Verdict {
  const newName = newNameOf(skill, upstream, kept);
  if (!newName) return planMerge(updating, skill, upstream, kept);
  const { name, key } = skill;
  if (!isFree(updating, skill, newName)) {
    const tree = renamed(upstream.tree, name);
    const verdict = planMerge(
      updating,
      skill,
      { tree, origin: { ...upstream.origin, as: name, hash: contentHash(tree) } },
      kept,
    );
    const note = `Its source now calls it ${newName}, which cannot be used here, so it keeps its name.`;
    return {
      ...verdict,
      state: verdict.state === 'current' ? 'updated' : verdict.state,
      message: `${verdict.message} ${note}`,
    };
  }
  const [dispute] = updating.action.index.reports.get(key)?.disputes ?? [];
  if (!dispute) return planMerge(updating, skill, upstream, kept, newName);
  const message = `${name} is now called ${newName}, but ${dispute.address.path} has an edit that would be left behind. Settle that first.`;
  return { state: 'failed', message };
}

function planMerge(
  { action, origins, allowRisky, renames }: Updating,
  skill: Added,
  { tree: theirs, origin: to }: Version,
  kept: Tree | undefined,
  newName?: string,
): Verdict {
  const { places, history } = action.index;
  const { name, origin: from } = skill;
  const key = newName ? nameKey(newName) : skill.key;
  const keep = (tree: Tree, durable?: boolean): string => keepTree(history, key, tree, durable);
  const advance = (all: Map<string, Origin>): void => {
    keep(theirs);
    all.set(key, to);
    dropConflict(action, 'update', key);
  };
  const base = kept && to.hash === from.hash ? formInUse(action.index, skill, kept) : kept;
  if (base && !newName && sameBytes(base, theirs)) {
    // The commit stays while the content does, so that a busy repository does not keep a lockfile stale.
    if (to.hash !== from.hash || to.path !== from.path || to.ref !== origins.get(key)?.ref || (to.as && !from.as))
      advance(origins);
    else dropConflict(action, 'update', key);
    return { state: 'current', message: `${name} is up to date.` };
  }

  // A skill whose folder alone was renamed still has its old `name`, which is no edit.
  const declared = from.as && ownHeader(action.index.summary(key))?.name;
  const asDeclared = (tree: Tree): Tree => (declared && declared !== name ? renamed(tree, declared) : tree);
  // All three sides get the new name first, so that it cannot clash with an edit of the line beside it.
  const asRenamed = (tree: Tree): Tree => (newName && nameIn(theirs) === newName ? renamed(tree, newName) : tree);
  const sides = versus(action.index, skill.path, asDeclared(theirs), base && asRenamed(asDeclared(base)));
  const ours = asRenamed(sides.ours);
  const [before, after] = [assess(name, skill.path, base ?? ours), assess(name, skill.path, theirs)];
  const at = (commit: string | undefined): string => (commit ? ` at ${commit.slice(0, 7)}` : '');
  const [library, right] = [
    { label: 'Library', path: skill.path },
    { label: `Upstream${at(to.commit)}`, path: to.path },
  ];
  const shown = {
    risk: { before: before.risk, after: after.risk, added: newFindings(before, after) },
    diff: {
      left: base ? { label: `As added${at(from.commit)}`, path: from.path } : library,
      right,
      files: compareExactly(base ?? ours, theirs),
    },
  };
  if (addsHighRisk(before, after) && !allowRisky) {
    const called = newName ? ` It is now called ${newName}.` : '';
    return { ...shown, state: 'risky', message: `The new version of ${tooRisky(name, after).message}${called}` };
  }

  const { tree } = mergeExactly(ours, sides.theirs, sides.base);
  const conclude = (all: Map<string, Origin>): void => {
    if (tree) return advance(all);
    const hashes = { other: keep(theirs, true), base: base && keep(asRenamed(base), true) };
    const conflict = { kind: 'update', key, source: to.source, ...hashes, from: all.get(key)?.hash, to };
    putRecord(action, conflictPath(places, 'update', key), conflict);
  };
  if (newName) {
    renames.set(key, () => {
      renameSkill(action, skill, newName, tree ? { tree: withLocal(sides, tree), base } : undefined);
      editOrigins(action, conclude);
    });
  } else {
    if (tree && (!sameBytes(tree, ours) || sides.local.size > 0))
      action.putTree(skill.path, withLocal(sides, tree), { base });
    conclude(origins);
  }

  const about = { ...shown, renamedTo: newName };
  if (!tree) {
    const clash = { left: library, right, files: compareTrees(ours, sides.theirs, { base: sides.base }) };
    const subject = newName ? `${name}, now called ${newName},` : name;
    return {
      ...about,
      clash,
      state: 'conflict',
      message: `The update of ${subject} clashes with your edits, which stay in use.`,
    };
  }
  const changes = `${name}${newName ? ` is now called ${newName}` : ''}: ${count(shown.diff.files.length, 'file')} changed upstream`;
  return sameBytes(tree, sides.theirs)
    ? { ...about, state: 'updated', message: `${changes}.` }
    : { ...about, state: 'merged', message: `${changes}, and your edits are kept.` };
}
