// Holds a switch to what the harnesses will then really load, so that no command says Done when it is not.
import { groupBy } from '../../../shared/collections';
import type { Cell, CellState } from '../../../shared/commands/catalog';
import { ruleText } from '../../../shared/findings/rules';
import { listed, someSkills } from '../../../shared/text';
import type { EntryAddress } from '../../core/address';
import { catalogOf } from '../../core/catalog/catalog';
import { cellOf } from '../../core/catalog/cell';
import { libraryKeyOf } from '../../core/catalog/context';
import { subjectOf } from '../../core/catalog/switching';
import { type Entry, groupKey, type View } from '../../core/catalog/view';
import { known } from '../../harnesses/harness';
import type { Action } from '../action/action';
import type { Index } from '../index';
import { contextOf } from './context';
import { ledgersOf } from './inspect';
import { NarrowLook } from './narrow';
import { Observer } from './observer';
import { skillByPath } from './stranded';

interface Expectation {
  ids: readonly string[];
  /** Without them, every skill. */
  keys?: readonly string[];
  on: boolean;
  as?: 'manual' | 'allowed';
  project?: string;
}

const UNUSABLE: readonly CellState[] = ['off', 'withheld', 'shadowed', 'not-loaded'];

/** Each harness's entries for these skills, with what its budget leaves of them. */
function catalogsFor(
  index: Index,
  ids: readonly string[],
  keys: readonly string[],
  project?: string,
): [View, Entry[]][] {
  const targets = index.targets.filter(({ id }) => ids.includes(id));
  // Where a root gives only so many skills, the fate of one depends on all the others.
  const limited = targets.filter(({ facts }) => known(facts.limits)?.skillsPerRoot);
  const look = new NarrowLook(
    index,
    targets.filter((target) => !limited.includes(target)),
    keys,
  );
  const ledgers = ledgersOf(index, project);
  const narrow = look.catalogs(project);
  for (const [view, entries] of narrow) ledgers.get(view.id)?.markCut(entries);
  const views = new Observer(limited, index.host, { index }).views(project);
  return [...narrow, ...views.map((view): [View, Entry[]] => [view, catalogOf(view)])];
}

function cellsOf(
  index: Index,
  { ids, keys = [...index.skills.keys()], project }: Expectation,
): { view: View; skill: string; cell: Cell }[] {
  const context = contextOf(index, project);
  return catalogsFor(index, ids, keys, project).flatMap(([view, all]) => {
    const [byRow, byKey] = [groupBy(all, libraryKeyOf), groupBy(all, ({ key }) => key)];
    return keys.flatMap((key) => {
      const entries = byRow.get(key) ?? [];
      const namesakes = [...new Set([groupKey(key), ...entries.map((entry) => entry.key)])].flatMap(
        (one) => byKey.get(one) ?? [],
      );
      const skill = index.skills.get(key)?.name;
      return skill ? { view, skill, cell: cellOf({ view, entries, namesakes, key }, context) } : [];
    });
  });
}

/** One sentence for each reason, which names the harnesses and the skills that it holds for. */
function sentencesOf(spots: ReturnType<typeof cellsOf>): string[] {
  const reasonOf = ({ cell: { reason, rule, wanted } }: (typeof spots)[number]): string =>
    rule && !wanted ? reason.replace(ruleText(rule), '').trim() : reason;
  return [...groupBy(spots, reasonOf)].map(([reason, alike]) => {
    const [harnesses, skills] = [new Set(alike.map(({ view }) => view.name)), new Set(alike.map(({ skill }) => skill))];
    return `${someSkills([...skills])} in ${listed([...harnesses])}: ${reason}`;
  });
}

export function expectSwitched(action: Action, expected: Expectation): void {
  action.afterwards.push((outcome, index) => {
    const { on, as } = expected;
    const all = cellsOf(index, expected);
    if (expected.keys?.length === 1) outcome.cells = Object.fromEntries(all.map(({ view, cell }) => [view.id, cell]));
    // Another set may keep a skill on, which its command says.
    const spots = all.filter(({ cell }) => cell.wanted === on);
    const fails = ({ cell: { state } }: (typeof spots)[number]): boolean => {
      if (!on) return state !== 'off';
      if (as === 'manual') return state !== 'manual';
      return UNUSABLE.includes(state) || (as === 'allowed' && state === 'manual');
    };
    outcome.unmet.push(...sentencesOf(spots.filter(fails)));
    outcome.notes.push(...sentencesOf(spots.filter((spot) => !on && !fails(spot) && !spot.cell.certain)));
  });
}

/** The switches that the user set for these skills, in the harnesses' own settings for every folder. */
export function ownSwitches(index: Index, ids: readonly string[], keys: readonly string[]): EntryAddress[] {
  const targets = index.targets.filter(({ id }) => ids.includes(id));
  const context = contextOf(index);
  return new NarrowLook(index, targets, keys)
    .catalogs()
    .flatMap(([view, entries], at) =>
      [
        ...entries.flatMap((entry) => (keys.includes(subjectOf(entry, context) ?? '') && entry.setting) || []),
        ...view.switches.filter((setting) => keys.includes(skillByPath(index, targets[at]!, setting) ?? '')),
      ].flatMap((setting) => (setting.effect !== 'on' && !context.isOurs(setting) && setting.address) || []),
    );
}
