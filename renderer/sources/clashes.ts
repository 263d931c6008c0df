import { type Finding, unfolded } from '../../shared/findings/finding';
import type { Status } from '../../shared/status';
import { place } from '../state/route';
import { status } from '../state/status';

/** The clashes of these skills with an update or the remote, dismissed or not. */
export function clashesOf({ findings, dismissed }: Status, skills: readonly string[]): Finding[] {
  return unfolded([...findings, ...dismissed]).filter(
    ({ cause, skill }) => cause === 'upstream' && skills.includes(skill!),
  );
}

/** Opens the first clash that a command left. What the command said stays in the bar. */
export function leadToClashes(outcome: Status, skills: readonly string[]): void {
  const clashes = clashesOf(outcome, skills);
  if (clashes.length === 0) return;
  // The daemon's own report of the clash may still be on its way.
  if (clashesOf(status.get()!, skills).length < clashes.length) status.set(outcome);
  place.set({ view: 'attention', subject: clashes[0]!.subject });
}
