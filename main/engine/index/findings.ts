import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import { type Finding, SEVERITIES, withoutRepeats } from '../../../shared/findings/finding';
import { asDismissed, folded } from '../../../shared/findings/fold';
import { held, stateDamaged } from '../../../shared/findings/library';
import { writeFailed } from '../../../shared/findings/slots';
import type { Status } from '../../../shared/status';
import { byText } from '../../../shared/text';
import type { Memory } from '../../disk/state';
import type { Index } from './index';

/** What passes have found, as opposed to the inspectors. */
export function passFindings({ places, state, hold, layout, listing, reports, closed, troubles }: Index): Finding[] {
  if (hold?.cause === 'config') return [held(hold, places.config.path)];
  const findings = [
    ...(hold ? [held(hold, layout.library.path)] : []),
    ...layout.findings,
    ...listing.findings,
    ...closed.values(),
    ...troubles,
  ];
  if (state.memory.damagedAt) findings.push(stateDamaged(state.files[0], state.memory.damagedAt));
  // A root that cannot be listed has said so for all of its slots.
  const isEffect = ({ kind, paths }: Finding): boolean => kind === 'unreadable' && closed.has(path.dirname(paths[0]!));
  for (const [, report] of reports.notable()) findings.push(...report.findings.filter((one) => !isEffect(one)));
  const failures = reports.notable().flatMap(([, report]) => report.failures);
  for (const alike of groupBy(failures, ({ folder, reason, word }) => (word ? folder + reason : folder)).values()) {
    const [first, skills] = [alike[0]!, [...new Set(alike.map(({ skill }) => skill))]];
    findings.push(first.word?.(skills, first) ?? writeFailed(first.folder, skills, first.reason, first.harnesses));
  }
  return findings;
}

/** A skill that cannot be read has one finding, and not one more for each effect of that in its slots. */
export function withoutDerived(findings: Finding[], { listing, reports, slots }: Index): Finding[] {
  const emptied = reports.notable().flatMap(([, report]) => {
    const [first] = report.findings;
    return first?.cause === 'loss' && first.kind === 'damaged' ? first : [];
  });
  const keys = [...listing.frozen.keys(), ...emptied.map(({ item }) => item)];
  const places = new Set([
    ...keys.flatMap((key) => slots(key).map((slot) => slot.path)),
    ...emptied.map(({ folder }) => folder),
  ]);
  const isInOne = (file: string): boolean =>
    places.has(file) || (path.dirname(file) !== file && isInOne(path.dirname(file)));
  return places.size === 0 ? findings : findings.filter(({ paths }) => !paths.some(isInOne));
}

function inOrder(findings: Finding[]): Finding[] {
  const rank = ({ severity, kind }: Finding): number => (kind === 'held' ? -1 : SEVERITIES.indexOf(severity));
  return findings.sort(
    (a, b) =>
      rank(a) - rank(b) ||
      byText(a.skill ?? '', b.skill ?? '') ||
      byText(a.paths[0] ?? '', b.paths[0] ?? '') ||
      byText(a.id, b.id),
  );
}

/** A dismissal holds for the findings that were open then, so one more of the same cause is told by itself. */
export function sortFindings(all: readonly Finding[], ids: readonly string[]): Pick<Status, 'findings' | 'dismissed'> {
  const dismissed = new Set(ids);
  const sides = groupBy(withoutRepeats(all), ({ id }) => dismissed.has(id));
  const told = (side: boolean): Finding[] => inOrder(folded(inOrder(sides.get(side) ?? [])));
  return { findings: told(false), dismissed: told(true).map(asDismissed) };
}

/** Old ids are worth nothing once their content has changed, so the list need not grow for ever. */
const MOST_DISMISSED = 20_000;

export function withDismissed({ dismissed }: Pick<Memory, 'dismissed'>, ids: readonly string[]): string[] {
  return [...dismissed, ...ids].slice(-MOST_DISMISSED);
}
