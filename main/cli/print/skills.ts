import type { Cell, GridRow, Rule, Usage } from '../../../shared/commands/catalog';
import type { Figures } from '../../../shared/figures';
import { listed, withCommas } from '../../../shared/text';
import type { Hint, Output } from '../output';
import { dim, type Text } from '../text';
import { cellText } from './catalog';
import { localTime } from './time';

export interface ListedSkill extends Figures, Pick<GridRow, 'name' | 'group' | 'path' | 'description'> {
  harnesses: (Figures & Cell & { id: string })[];
}

const HEAD = ['Tokens', 'Uses', 'Last used'];

function figures({ tokens, uses, lastUsed }: Figures, isTraced = true): Text[] {
  return [
    withCommas(tokens),
    isTraced ? withCommas(uses) : dim('?'),
    lastUsed ? localTime(lastUsed).slice(0, 10) : dim('-'),
  ];
}

function printRecords(out: Output, records: Usage['harnesses']): void {
  const untraced = records.filter(({ traced }) => !traced).map(({ name }) => name);
  out.gap();
  for (const { note } of records.filter(({ traced }) => traced)) out.paragraph(dim(note));
  if (untraced.length > 0) out.paragraph(dim(`Skillkeep can read no trace of use in ${listed(untraced)}.`));
}

export function printLibrary(
  out: Output,
  skills: readonly ListedSkill[],
  records: Usage['harnesses'],
  isFiltered: boolean,
): void {
  if (skills.length === 0) {
    out.line(isFiltered ? 'No skill matches.' : 'The library has no skills.');
    return out.next(!isFiltered && [['import'], 'Look for the skills that you have']);
  }
  const isTraced = records.some(({ traced }) => traced);
  const rows = skills.map((skill) => [skill.name, ...figures(skill, isTraced), dim(skill.description)]);
  out.table(rows, { head: ['Skill', ...HEAD, ''], right: [1, 2] });
  printRecords(out, records);
}

/** The command that takes a rule away. */
function undoing(rule: Rule, skill: string, id: string, project?: string): Hint {
  const about = [id, '--skill', skill];
  const here = ['--project', project ?? '.'];
  switch (rule.by) {
    case 'skip':
    case 'limit':
    case 'manual':
      return [['enable', ...about], 'Offer it to the model'];
    case 'also':
      return [['disable', ...about], 'Take the exception away'];
    case 'withheld':
      return [['enable', ...about, '--allow'], 'Offer it to the model all the same'];
    case 'allow':
      return [['enable', ...about, '--manual'], 'Keep it from the model again'];
    case 'project-skip':
      return [['enable', ...about, ...here], 'Switch it on here'];
    case 'set-off':
    case 'skipSets':
      return [['set', 'on', rule.sets[0]!, ...(rule.by === 'skipSets' ? ['--harness', id] : [])], 'Switch the set on'];
    case 'setting':
      return rule.removable && [['enable', ...about, '--force'], 'Take that setting out'];
    default:
      return false;
  }
}

export function printSkill(out: Output, skill: ListedSkill, records: Usage['harnesses'], project?: string): void {
  out.heading(skill.name);
  out.paragraph(skill.description);
  out.paragraph(dim(skill.path));
  out.gap();
  const rows = skill.harnesses.map((one) => {
    const isTraced = records.some(({ id, traced }) => id === one.id && traced);
    return [one.id, cellText(one), ...figures(one, isTraced)];
  });
  out.table(rows, { head: ['Harness', 'State', ...HEAD], right: [2, 3] });
  out.gap();
  for (const { id, reason } of skill.harnesses) out.paragraph([`${id}: `, dim(reason)]);
  printRecords(out, records);
  // One of each kind is enough to show the way.
  const ruled = new Map(skill.harnesses.toReversed().map((one) => [one.rule?.by, one]));
  out.next(...[...ruled.values()].map(({ id, rule }) => rule !== undefined && undoing(rule, skill.name, id, project)));
}
