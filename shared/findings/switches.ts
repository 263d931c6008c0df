// Findings about what a harness is kept from, and about what its budget leaves out.
import type { ContextCost } from '../commands/catalog';
import { count, listed } from '../text';
import { type Named, names, type Shared, sharedFinding, some, subjectOf, whereIn } from './catalog';
import { type Finding, finding } from './finding';
import { type SlotPlace, whereIs } from './slots';

/** `reason` says what keeps the skills there. `whole` means the harnesses are switched off altogether. */
export function stillVisible(shared: Shared, whole: boolean): Finding {
  const { skill, skills, harnesses, roots, reason, certain } = shared;
  const sees = certain ? 'can still see' : 'may still see';
  return finding({
    ...sharedFinding('still-visible', shared),
    skills,
    severity: certain ? 'warning' : 'info',
    title: `${names(harnesses)} ${sees} ${subjectOf(shared)}`,
    message: `${some(skills)} ${skills.length > 1 ? 'are' : 'is'} switched off for ${names(harnesses)}, which ${sees} ${skills.length > 1 ? 'them' : 'it'} in ${listed(roots)}: ${reason}.`,
    choices: {
      ...(skill !== undefined &&
        shared.isSlot && { 'off-everywhere': 'Switch it off for every harness that reads this root' }),
      'switch-on': whole
        ? `Switch ${names(harnesses)} on`
        : `Switch ${skills.length > 1 ? 'them' : 'it'} on for ${names(harnesses)}`,
    },
  });
}

export function stillOffered(shared: Shared): Finding {
  const { skill, skills, harnesses, roots, reason, certain } = shared;
  const it = skills.length > 1 ? 'them' : 'it';
  return finding({
    ...sharedFinding('still-visible', shared),
    skills,
    severity: certain ? 'warning' : 'info',
    title: `${names(harnesses)} ${certain ? 'will' : 'may'} offer ${subjectOf(shared)} to the model`,
    message: `${some(skills)} should be kept from the model, for being manual or for having a guard hook that would not run. ${names(harnesses)} can see ${it} in ${listed(roots)}: ${reason}.`,
    choices: {
      ...(skill !== undefined &&
        shared.isSlot && { 'off-everywhere': 'Switch it off for every harness that reads this root' }),
      allow: `Let ${names(harnesses)} offer ${it}`,
    },
  });
}

const aboutSwitch = ({ skill, path, readers }: SlotPlace): Pick<Finding, 'skill' | 'harnesses' | 'paths'> => ({
  skill,
  harnesses: readers.map(({ id }) => id),
  paths: [path],
});

export function switchEdited(place: SlotPlace, version: string): Finding {
  return finding({
    kind: 'drift',
    cause: 'slot',
    item: place.item,
    copy: place.id,
    version,
    severity: 'error',
    ...aboutSwitch(place),
    title: `${place.skill} was switched in ${whereIs(place)}`,
    message: `The switch that Skillkeep set for ${place.skill} in ${place.path} has been changed there. It stays as it is until you choose.`,
    choices: { 'switch-on': 'Switch it on here too', 'keep-library': 'Set it again' },
    alike: {
      key: place.path,
      title: `% were switched in ${whereIs(place)}`,
      message: `The switches that Skillkeep set for % in ${place.path} have been changed there. They stay as they are until you choose.`,
    },
    content: place.id + version,
  });
}

export function switchContested(place: SlotPlace): Finding {
  return finding({
    kind: 'contested',
    cause: 'unwritten',
    severity: 'warning',
    ...aboutSwitch(place),
    title: `${place.skill} keeps being switched on in ${whereIs(place)}`,
    message: `The switch for ${place.skill} in ${place.path} was taken out and put back three times in ten minutes, so Skillkeep has stopped.`,
    choices: { 'switch-on': 'Switch it on here too', repair: 'Set it again' },
    alike: {
      key: place.path,
      title: `% keep being switched on in ${whereIs(place)}`,
      message: `The switches for % in ${place.path} were taken out and put back three times in ten minutes, so Skillkeep has stopped.`,
    },
  });
}

export interface Overrun {
  harness: Named;
  roots: string[];
  cost: ContextCost;
  /** The skills that lose, and whether any of them is left out altogether. */
  losers: string[];
  dropsSkills: boolean;
  /** Some of the catalog is the library's, and the harness has a way to keep a skill manual. */
  canCut: boolean;
  hasManual: boolean;
  project?: string;
}

export function overBudget({
  harness,
  roots,
  cost,
  losers,
  dropsSkills,
  canCut,
  hasManual,
  project,
}: Overrun): Finding {
  const tokens = (amount: number | null): string => count(amount ?? 0, 'token');
  const [where, everywhere] = [whereIn(project), project === undefined ? '' : ' everywhere'];
  const loses = dropsSkills ? `is not told of ${some(losers)}` : `gets no description of ${some(losers)}`;
  return finding({
    kind: 'over-budget',
    cause: 'budget',
    project,
    severity: canCut ? 'warning' : 'info',
    harnesses: [harness.id],
    paths: roots,
    title: `${harness.name} will leave ${count(losers.length, dropsSkills ? 'skill' : 'description')} out${where}`,
    message: `${harness.name}'s catalog${where} has ${count(cost.skills, 'skill')} and costs about ${tokens(cost.tokens)}, against a budget of about ${tokens(cost.budget)}. The model ${loses}.`,
    choices: {
      ...(canCut && hasManual && { 'make-manual': `Make unused skills manual${everywhere}` }),
      ...(canCut && { 'switch-off': `Switch unused skills off${everywhere}` }),
    },
  });
}

export function unknownSet(harness: Named, sets: string[], config: string, getsNothing: boolean): Finding {
  return finding({
    kind: 'unknown-set',
    cause: 'assignment',
    sets,
    severity: 'warning',
    harnesses: [harness.id],
    paths: [config],
    title: `${harness.name} is assigned a set that is gone`,
    message: `${harness.name} is assigned ${listed(sets)}, and no set, folder or source has ${sets.length > 1 ? 'those names' : 'that name'} any more.${getsNothing ? ' It has no other set, so it gets no skill from any.' : ''}`,
    choices: { unassign: getsNothing ? `Give ${harness.name} every skill` : 'Unassign' },
    content: harness.id + sets.join(),
  });
}
