// Git that may not make links checks a committed one out as a small text file that holds its target.
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { SKILL_FILE } from '../../core/tree';
import { exists, lstat, namesIn, readBytes, realPath, realPlace, unlessFailing } from '../../disk/files';
import { isInside } from '../../disk/host';
import type { Project } from '../../disk/projects';
import { isCommittedLink } from '../../disk/working-tree';
import { CONTEXT_FILES, SHARED_CONTEXT_FILE } from '../../harnesses/context-files';
import type { Action } from '../action/action';
import type { Index } from '../index';
import { boundsOf } from './own-skills';
import { enabledRoots } from './roots';

export interface Stub {
  path: string;
  /** The enabled harnesses that look there. */
  harnesses: string[];
}

const MAX_BYTES = 1024;

/** Where the file would lead as a link, if it is such a stub and that is a place in its repository. */
function targetOf(file: string, bounds: string, { host }: Index): string | undefined {
  const text = unlessFailing(() => {
    const stats = lstat(file);
    return stats?.isFile() && stats.size <= MAX_BYTES ? readBytes(file).toString() : undefined;
  });
  if (!text || /\p{Cc}/u.test(text) || path.isAbsolute(text)) return undefined;
  const place = realPlace(file);
  const real = realPath(path.resolve(path.dirname(place), text));
  const isInProject = isInside(place, bounds) && isInside(real, bounds) && real !== place;
  return isInProject && unlessFailing(() => exists(real)) && isCommittedLink(place, host) ? text : undefined;
}

/** The file itself, and the folders above it up to the project's. */
function wayTo(file: string, project: string): string[] {
  return isInside(file, project) ? [file, ...wayTo(path.dirname(file), project)] : [];
}

/** Whether a stub stands at this slot or in the way to it. */
export function isBehindStub(index: Index, project: Pick<Project, 'real'>, slot: string, bounds: string): boolean {
  return wayTo(slot, project.real).some((file) => targetOf(file, bounds, index) !== undefined);
}

/** The stubs that stand for a root, a skill, a `SKILL.md` or a context file. */
export function stubsIn(index: Index, project: Project): Stub[] {
  const readers = new Map<string, Set<string>>();
  const add = (file: string, ids: readonly string[]): void =>
    void readers.set(file, new Set([...(readers.get(file) ?? []), ...ids]));
  for (const { target, root } of enabledRoots(index, project.real)) {
    const skills = namesIn(root.path).map((name) => path.join(root.path, name));
    const files = skills.map((skill) => path.join(skill, SKILL_FILE));
    for (const file of [...wayTo(root.path, project.real), ...skills, ...files]) add(file, [target.id]);
  }
  add(path.join(project.real, SHARED_CONTEXT_FILE), []);
  for (const { name, harness } of CONTEXT_FILES) add(path.join(project.real, name), [harness]);
  const bounds = boundsOf(index, project);
  const stubs = [...readers].filter(([file]) => targetOf(file, bounds, index) !== undefined);
  return [
    ...new Map(stubs.map(([file, ids]) => [realPlace(file), { path: realPlace(file), harnesses: [...ids] }])).values(),
  ];
}

/** Read as text, a stub is a broken skill or a context file that differs. Its own finding says why. */
export function withoutEffectsOfStubs(findings: Finding[]): Finding[] {
  const stubs = findings.flatMap(({ kind, paths }) => (kind === 'project-link-stub' ? paths : []));
  if (stubs.length === 0) return findings;
  const places = new Set(
    stubs.flatMap((stub) => (path.basename(stub) === SKILL_FILE ? [stub, path.dirname(stub)] : stub)),
  );
  return findings.filter(
    ({ kind, paths }) => kind === 'project-link-stub' || !paths.some((file) => places.has(realPlace(file))),
  );
}

/** A link with the very target that was committed is no change to git, whatever `core.symlinks` says. */
export function planLinks(action: Action, stubs: readonly string[]): void {
  const { index } = action;
  for (const file of stubs) {
    const target = targetOf(file, boundsOf(index, { real: path.dirname(file) }), index);
    if (!target) throw new UserError(`${file} has changed since it was shown. Look at it again.`);
    action.readFile(file);
    action.putLink(file, target);
  }
}
