import type { Finding } from '../../../shared/findings/finding';
import { isAtOrInside } from '../../disk/host';
import type { Project } from '../../disk/projects';

/** Causes that lie in one worktree's own files, so that a choice made elsewhere would not settle them. */
const OWN_TO_EACH: ReadonlySet<Finding['cause']> = new Set(['slot', 'loss', 'unwritten', 'dead-link', 'project']);

/** Worktrees hold the same committed files and take the same settings, so what is wrong in all of them is told once. */
export function withoutWorktreeRepeats(findings: Finding[], projects: readonly Project[]): Finding[] {
  const worktrees = projects.filter(({ pickedUp }) => pickedUp?.as === 'worktree');
  if (worktrees.length === 0) return findings;
  const tops = new Map(projects.map((project) => [project.path, project.real]));
  const inRepository = (file: string): string => {
    const worktree = worktrees.findLast(({ pickedUp }) => isAtOrInside(file, pickedUp!.top));
    const main = worktree && tops.get(worktree.pickedUp!.from);
    if (!main) return file;
    const { top } = worktree.pickedUp!;
    return main.slice(0, main.length - (worktree.real.length - top.length)) + file.slice(top.length);
  };
  const described = findings.map((finding) => {
    const paths = finding.paths.map(inRepository);
    const isInWorktree = !OWN_TO_EACH.has(finding.cause) && paths.some((file, at) => file !== finding.paths[at]);
    const { kind, severity, skill, harnesses } = finding;
    const version = 'version' in finding ? finding.version : undefined;
    return { finding, isInWorktree, trouble: JSON.stringify([kind, severity, skill, harnesses, paths, version]) };
  });
  const told = new Set(described.flatMap(({ isInWorktree, trouble }) => (isInWorktree ? [] : trouble)));
  return described.flatMap(({ finding, isInWorktree, trouble }) => {
    if (isInWorktree && told.has(trouble)) return [];
    told.add(trouble);
    return finding;
  });
}
