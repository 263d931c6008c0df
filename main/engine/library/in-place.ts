// Whether a skill that the library takes in must go on living where it is, with the library linking to it.
import path from 'node:path';
import { abridged } from '../../../shared/text';
import { isIgnored } from '../../core/ignored';
import { Dependence } from '../../core/neighbours';
import type { Tree } from '../../core/tree';
import { gitEntriesOf } from '../../disk/clone';
import { lstat, namesIn, realPath, stat, unlessFailing } from '../../disk/files';
import { type Host, isInside } from '../../disk/host';
import { isSkillFolder } from '../../disk/library';
import { listLocal } from '../../disk/local-files';
import type { Scan } from '../../disk/tree';
import { isTracked } from '../../disk/working-tree';
import type { Index } from '../index';
import type { Root } from '../index/layout';

export interface Arriving {
  path: string;
  /** Absent for a folder that the user named outside every root. */
  root?: Root;
  scan: Scan;
}

/** `why` is a clause. */
export interface Home {
  real: string;
  why: string;
}

function neighboursOf(real: string): string[] {
  const isOther = (name: string): boolean => name !== path.basename(real) && (name === '.env' || !name.startsWith('.'));
  return namesIn(path.dirname(real)).filter((name) => isOther(name) && !isIgnored(name));
}

function packagesAbove(real: string, { home }: Host): string | undefined {
  for (let folder = path.dirname(real); isInside(folder, home); folder = path.dirname(folder)) {
    if (unlessFailing(() => stat(path.join(folder, 'node_modules')))) return path.join(folder, 'node_modules');
  }
  return undefined;
}

/** What it would be cut off from if it were copied. `comesAlong` tells a skill that will lie beside it in the library. */
function needsOf(
  { path: folder, scan }: Arriving,
  host: Host,
  comesAlong: (name: string) => boolean,
): string | undefined {
  const real = realPath(folder);
  const dependence = new Dependence(scan.files);
  const beside = (name: string): string => path.join(path.dirname(real), name);
  const isLeft = (name: string): boolean =>
    unlessFailing(() => stat(beside(name))) !== undefined &&
    (!comesAlong(name) || !unlessFailing(() => isSkillFolder(beside(name))));
  const used = dependence.uses(() => neighboursOf(real)).filter(isLeft);
  if (used.length > 0) return `it uses ${abridged(used.map(beside))}`;
  if (dependence.climbsOut()) return 'its scripts reach outside its folder';
  const packages = scan.packages[0] ?? (dependence.importsPackages() ? packagesAbove(real, host) : undefined);
  return packages && `it needs the packages in ${packages}`;
}

/** Whether a copy of a library skill would lack something outside its folder. Other skills get copies beside it. */
export function reachesOut(real: string, files: Tree): boolean {
  const dependence = new Dependence(files);
  const used = dependence.uses(() => neighboursOf(real));
  const isSkill = (name: string): boolean => unlessFailing(() => isSkillFolder(path.join(real, '..', name))) === true;
  return used.length > 0 ? !used.every(isSkill) : dependence.climbsOut();
}

export function homeFor(
  copy: Arriving,
  index: Index,
  host: Host,
  comesAlong: (name: string) => boolean,
): Home | undefined {
  const { path: folder, root, scan } = copy;
  const real = realPath(folder);
  const isInRoot = [...index.layout.roots.keys()].some((other) => isInside(real, other));
  const local = listLocal(real, scan.local);
  const reasons: (() => string | false | undefined)[] = [
    () => !isInRoot && lstat(folder)?.isSymbolicLink() && `it is a link to ${real}`,
    () => root && !isInRoot && `it lies in ${path.dirname(real)}`,
    () => root && (gitEntriesOf(scan).length > 0 || isTracked(real, host)) && 'it is in git',
    () => root && scan.links.size + local.links.size > 0 && 'it holds links',
    () => needsOf(copy, host, comesAlong),
    () => !root && local.uncopied.length > 0 && `${abridged(local.uncopied)} is too large to copy`,
  ];
  for (const reason of reasons) {
    const why = reason();
    if (why) return { real, why };
  }
  return undefined;
}

/** Whether a slot must stay in its root, since the skill spells out that path or one of `others` reaches it there. */
export function isReliedOn({ path: folder, root, scan }: Arriving, others: readonly Dependence[]): boolean {
  const name = path.basename(folder);
  const fragments = root!.readers.map(({ fact }) => `${fact.path.split(path.sep).slice(-2).join('/')}/${name}`);
  const own = new Dependence(scan.files);
  return (
    root!.isCrossTool ||
    fragments.some((one) => own.names(one)) ||
    others.some((other) => other.uses(() => [name]).length > 0)
  );
}
