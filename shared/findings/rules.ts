// The one wording of each rule that decides whether a harness gets a skill, and of what a switch changes.
import { groupBy } from '../collections';
import type { Rule } from '../commands/catalog';
import type { Outcome, Step } from '../status';
import { count, listed, someSkills, withCommas } from '../text';

export function ruleText(rule: Rule): string {
  const sets = 'sets' in rule ? `set${rule.sets.length === 1 ? '' : 's'} ${listed(rule.sets)}` : '';
  const are = 'sets' in rule && rule.sets.length > 1 ? 'are' : 'is';
  switch (rule.by) {
    case 'skip':
      return 'Switched off for this harness.';
    case 'also':
      return 'Switched on for this harness as an exception, whatever the sets say.';
    case 'manual':
      return 'You made it manual for this harness.';
    case 'allow':
      return 'You let this harness offer it to its model.';
    case 'project-skip':
      return 'Switched off in this project.';
    case 'project-also':
      return 'Switched on for this project.';
    case 'set-off':
      return `The ${sets} ${are} off.`;
    case 'skipSets':
      return `The ${sets} ${are} off for this harness.`;
    case 'limit':
      return rule.sets.length > 0
        ? `This harness gets only the ${sets}.`
        : 'This harness gets only what you give it by name.';
    case 'sets':
      return `It comes with the ${sets}.`;
    case 'harness-off':
      return 'The harness is switched off.';
    case 'setting':
      return `Your own setting in ${rule.file} decides this.`;
    case 'withheld':
      return '';
  }
}

export const WITHHELD = {
  manual: 'Only you may start it, and this harness has no known way to keep it from the model.',
  hook: 'It has a guard hook, which this harness is not known to run.',
  command: 'Only you can start it, as a command of its name that Skillkeep keeps current.',
};

export const OWN_BUILD = 'This is its own build.';

const BECOMES = { on: 'on', name: 'name only', manual: 'manual', off: 'off', unset: 'no longer switched' };

/** What a write to a harness's settings changes, as in "pdf off; notes manual". */
export function switchesText({ switches = [] }: Step): string {
  const alike = [...groupBy(switches, ({ to }) => to)];
  return alike
    .map(([to, some]) => `${someSkills([...new Set(some.map(({ skill }) => skill))])} ${BECOMES[to]}`)
    .join('; ');
}

/** As in "1,200 to 1,350 tokens, within its budget of 5,900". */
export function costText({ before, after, budget }: Outcome['costs'][number]): string {
  const from = before === null ? '' : `${withCommas(before)} to `;
  return `${from}${count(after, 'token')}${budget === null ? '' : `, ${after > budget ? 'over' : 'within'} its budget of ${withCommas(budget)}`}`;
}
