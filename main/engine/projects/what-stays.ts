import path from 'node:path';
import { abridged } from '../../../shared/text';
import { unlessFailing } from '../../disk/files';
import { isSkillFolder } from '../../disk/library';
import { gitRoot, isTracked } from '../../disk/working-tree';
import type { Action } from '../action/action';
import type { Index } from '../index';
import type { PlacedSlot } from '../index/report';

const inProjects = ({ reports }: Index): PlacedSlot[] =>
  reports.notable().flatMap(([, { slots }]) => slots.filter(({ project }) => project));

/** An edited mirror outlives its project or opt-in, and is no longer hidden from git. The outcome names each. */
export function sayWhatStays(action: Action): void {
  const edited = new Set(
    action.index.reports.notable().flatMap(([, { disputes }]) => disputes.map(({ address }) => address.path)),
  );
  const before = inProjects(action.index).filter((slot) => edited.has(slot.path));
  action.afterwards.push((outcome, index) => {
    const projects = new Set<string | undefined>(index.layout.projects.map(({ real }) => real));
    const tended = new Set(inProjects(index).flatMap((slot) => (projects.has(slot.project) ? slot.path : [])));
    const staying = before
      .map((slot) => slot.path)
      .filter((at) => !tended.has(at) && unlessFailing(() => isSkillFolder(at)));
    if (staying.length === 0) return;
    const shows = staying.some((at) => gitRoot(path.dirname(at), index.host) && !isTracked(at, index.host));
    const [it, stays] =
      staying.length > 1
        ? ['them', 'These mirrors were edited, so they stay']
        : ['it', 'This mirror was edited, so it stays'];
    outcome.notes.unshift(
      `${stays}: ${abridged(staying, 20)}.${shows ? ` Skillkeep no longer hides ${it} from git, so commit or delete ${it}.` : ''}`,
    );
  });
}
