// Brings a catalog within its budget, by taking from the model as few unused skills as will do.
import type { Usage } from '../../../shared/commands/catalog';
import { UserError } from '../../../shared/errors';
import type { FindingOf } from '../../../shared/findings/finding';
import { abridged, byText, count } from '../../../shared/text';
import { spendingOf } from '../../core/catalog/budgets';
import { catalogOf, clashesWithBundled } from '../../core/catalog/catalog';
import { libraryKeyOf } from '../../core/catalog/context';
import { charactersIn, linesOf } from '../../core/catalog/cost';
import type { Action } from '../action/action';
import { planSwitch } from '../settings/switch';
import { Observer } from './observer';

const MOST_NAMED = 200;

export function planTrim(
  action: Action,
  { harnesses, project }: FindingOf<'budget'>,
  choice: string,
  usage: Usage,
): void {
  const { index } = action;
  const target = index.targets.find(({ id }) => id === harnesses[0])!;
  const [view] = new Observer([target], index.host, { index }).views(project);
  const spending = spendingOf(view!);
  const lines = linesOf(view!, catalogOf(view!), spending);
  const column = usage.harnesses.findIndex(({ id }) => id === target.id);
  const { traced, since, note } = usage.harnesses[column]!;
  const used = new Map(usage.skills.map(({ name, uses }) => [name, uses]));

  const isManual = choice === 'make-manual';
  // Where the harness has no record of its own, a use in any other counts. What is used nowhere goes first.
  const unused = lines
    // Switching such a skill off only brings back the bundled one that it replaces.
    .filter(({ entry }) => isManual || !entry || !clashesWithBundled(entry))
    .flatMap(({ entry, full }) => {
      const skill = index.skills.get((entry && libraryKeyOf(entry)) ?? '')?.name;
      const uses = used.get(skill ?? '');
      const isUsed = uses && (!traced || !since || uses[column]!.uses > 0);
      return skill === undefined || isUsed ? [] : { skill, full, elsewhere: Number(uses !== undefined) };
    })
    .sort((a, b) => a.elsewhere - b.elsewhere || b.full - a.full || byText(a.skill, b.skill));
  let [excess, surplus] = [charactersIn(lines) - spending.room, lines.length - spending.mostSkills];
  const skills: string[] = [];
  for (const { skill, full } of unused) {
    if (excess <= 0 && surplus <= 0) break;
    skills.push(skill);
    [excess, surplus] = [excess - full, surplus - 1];
  }
  if (skills.length === 0)
    throw new UserError(`Every library skill that ${target.name} offers has been used. Choose which to switch off.`);

  planSwitch(action, { harnesses, skills: skills.sort(byText), on: isManual, as: isManual ? 'manual' : undefined });
  action.notes.push(`The costliest with no recorded use: ${abridged(skills, MOST_NAMED)}.`, note);
  const rest = `${target.name} is still over budget, with ${count(skills.length, 'unused skill')} taken out. Choose among the rest.`;
  if (excess > 0 || surplus > 0) action.afterwards.push(({ unmet }) => void unmet.push(rest));
}
