// Holds a switch to what the harnesses will then really load, so that no command says Done when it is not.
import { groupBy } from '../../../shared/collections';
import type { Cell, CellState } from '../../../shared/commands/catalog';
import { ruleText } from '../../../shared/findings/rules';
import { listed, someSkills } from '../../../shared/text';
import type { EntryAddress } from '../../core/address';
import { cellOf } from '../../core/catalog/cell';
import { libraryKeyOf } from '../../core/catalog/context';
import { subjectOf } from '../../core/catalog/switching';
import { groupKey } from '../../core/catalog/view';
import type { Action } from '../action/action';
import type { Index } from '../index';
import { contextOf } from './context';
import { NarrowLook } from './narrow';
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

function cellsOf(
  index: Index,
  { ids, keys = [...index.skills.keys()], project }: Expectation,
): { harness: string; skill: string; cell: Cell }[] {
  const look = new NarrowLook(
    index,
    index.targets.filter(({ id }) => ids.includes(id)),
    keys,
  );
  const context = contextOf(index, project);
  return look.catalogs(project).flatMap(([view, all]) => {
    const [byRow, byKey] = [groupBy(all, libraryKeyOf), groupBy(all, ({ key }) => key)];
    return keys.flatMap((key) => {
      const entries = byRow.get(key) ?? [];
      const namesakes = [...new Set([groupKey(key), ...entries.map((entry) => entry.key)])].flatMap(
        (one) => byKey.get(one) ?? [],
      );
      const skill = index.skills.get(key)?.name;
      return skill ? { harness: view.name, skill, cell: cellOf({ view, entries, namesakes, key }, context) } : [];
    });
  });
}

/** One sentence for each reason, which names the harnesses and the skills that it holds for. */
function sentencesOf(spots: ReturnType<typeof cellsOf>): string[] {
  const reasonOf = ({ cell: { reason, rule, wanted } }: (typeof spots)[number]): string =>
    rule && !wanted ? reason.replace(ruleText(rule), '').trim() : reason;
  return [...groupBy(spots, reasonOf)].map(([reason, alike]) => {
    const [harnesses, skills] = [
      new Set(alike.map(({ harness }) => harness)),
      new Set(alike.map(({ skill }) => skill)),
    ];
    return `${someSkills([...skills])} in ${listed([...harnesses])}: ${reason}`;
  });
}

export function expectSwitched(action: Action, expected: Expectation): void {
  action.afterwards.push((outcome, index) => {
    const { on, as } = expected;
    // Another set may keep a skill on, which its command says.
    const spots = cellsOf(index, expected).filter(({ cell }) => cell.wanted === on);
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
