// One cause gives one finding, however many skills or harnesses it touches.
import { distinct, groupBy } from '../collections';
import { kindOf } from '../kinds';
import { abridged, capitalised, count, nameKey } from '../text';
import { commonChoices, type Finding, finding, type FindingOf } from './finding';
import { candidates } from './slots';

/** Up to this many skills get a finding each. */
export const MOST_APART = 2;

function placesOf(members: readonly Finding[]): Pick<Finding, 'harnesses' | 'paths'> {
  return {
    harnesses: distinct(members.flatMap(({ harnesses }) => harnesses)),
    paths: distinct([...members.flatMap(({ paths }) => paths.slice(0, 1)), ...members.flatMap(({ paths }) => paths)]),
  };
}

function ofTwins(members: Finding[]): Finding {
  const [first, ...others] = members as [Finding, ...Finding[]];
  const message = `${first.message} The same copy is in ${abridged(others.map(({ paths }) => paths[0]!))}.`;
  return { ...first, ...placesOf(members), message, members };
}

const namesIn = (members: readonly Finding[]): string[] =>
  distinct(members.map(({ skill, paths }) => skill ?? paths[0]!));

function ofMany(members: Finding[]): Finding {
  const [{ kind, severity, labels, safe, notify, passing }] = members as [Finding];
  const [skills, wording] = [namesIn(members), members[0]!.alike!];
  const labelOf = (choice: string): string =>
    members.every((one) => one.labels[choice] === labels[choice])
      ? labels[choice]!
      : capitalised(choice.replace('-', ' '));
  const choices = commonChoices(members).filter((choice) => choice !== 'dismiss');
  return finding({
    cause: 'many',
    kind,
    severity,
    notify,
    passing,
    members,
    ...placesOf(members),
    title: wording.title.replace('%', () => count(skills.length, skills.some(kindOf) ? 'item' : 'skill')),
    message: wording.message.replace('%', () => abridged(skills, 5, 3)),
    choices: Object.fromEntries(
      choices.map((choice) => [
        choice,
        `${labelOf(choice)
          .replace(/\bit\b/, 'each')
          .replace(/^(Fix each):.*/, '$1')} (${skills.length})`,
      ]),
    ),
    safe: members.every((one) => one.safe === safe) ? safe : undefined,
    lasting: !members.every((one) => one.choices.includes('dismiss')),
    content: members.map(({ id }) => id).join(),
  });
}

/** Findings with no key stay as they are. */
function foldBy(
  findings: readonly Finding[],
  keyOf: (one: Finding) => string | undefined,
  fold: (members: Finding[]) => Finding | Finding[],
): Finding[] {
  const groups = groupBy(findings, (one) => (keyOf(one) === undefined ? one : one.kind + one.severity + keyOf(one)));
  return [...groups.values()].flatMap((members) => (members.length > 1 ? fold(members) : members));
}

export function folded(findings: readonly Finding[]): Finding[] {
  const bySkill = foldBy(
    foldBy(findings, ({ twin }) => twin, ofTwins),
    ({ cause, skill }) => (cause === 'unmanaged' ? nameKey(skill!) : undefined),
    (copies) => candidates(copies as FindingOf<'unmanaged'>[], placesOf(copies)),
  );
  return foldBy(
    bySkill,
    ({ alike }) => alike?.key,
    (members) => (namesIn(members).length > MOST_APART ? ofMany(members) : members),
  );
}

/** A dismissed finding as it is listed. */
export function asDismissed(one: Finding): Finding {
  const { dismiss: _dismiss, ...labels } = one.labels;
  return {
    ...one,
    safe: undefined,
    choices: ['reopen', ...Object.keys(labels)],
    labels: { reopen: 'Reopen', ...labels },
  };
}
