import path from 'node:path';
import type { Finding } from '../../../../shared/findings/finding';
import { abridged, nameKey } from '../../../../shared/text';
import { findSecrets } from '../../../checks/secrets';
import { mergeTrees } from '../../../core/merge';
import { nameProblem } from '../../../core/names';
import { parentsOf, sameContent, skillFileOf, type Tree, versionOf } from '../../../core/tree';
import { lstat, realPath, stat, unlessFailing } from '../../../disk/files';
import { readTree } from '../../../disk/tree';
import type { World } from '../../world';
import { isVacant, placeClaimer, placeOf } from '../library';
import { splitPrivate } from '../private-files';
import { type Agreed, readAllowed } from '../records';
import type { Agreement } from './agreement';
import type { RemoteRepository } from './repository';
import { type RemoteSide, treesOf, unfitToPush } from './sides';

/** A skill arrives at `to`, leaves `from`, or both. Each is a folder below the library. */
export interface Move {
  key: string;
  name: string;
  from?: string;
  to?: { path: string; tree: Tree };
}

/** `version` is the library's, which also covers the files that stay on this machine. */
interface Push extends Move {
  to?: Move['to'] & { version: string };
}

export interface Plan {
  pulls: Move[];
  pushes: Push[];
  conflicts: { key: string; name: string; other: Tree; base?: Tree; to: Agreed }[];
  withheld: { key: string; name: string; version: string; where: string }[];
  /** The bases once the pulls are in. */
  agreed: Map<string, Agreed>;
  notes: string[];
}

/** Windows has no executable bit, so a file there keeps the one that the remote has. */
function withModes(tree: Tree, remote: Tree | undefined): Tree {
  return new Map(
    [...tree].map(([file, entry]) => [file, { ...entry, executable: remote?.get(file)?.executable ?? false }]),
  );
}

/** The version that the library will have once it holds this tree. */
function versionHere({ host }: World, tree: Tree): string {
  return versionOf(host.platform === 'win32' ? withModes(tree, undefined) : tree);
}

/** A dead link on the way, as to a disk that is not mounted, is not a deletion. Ignored names may stay behind. */
function isGone({ library }: World, place: string): boolean {
  const folders = parentsOf(`${place}/`).map((folder) => path.join(library.real, folder));
  const isDeadLink = (folder: string): boolean => Boolean(lstat(folder) && !stat(folder));
  return unlessFailing(() => !folders.some(isDeadLink) && isVacant(realPath(folders.at(-1)!))) ?? false;
}

const ENV_FILE = /(^|\/)\.env(rc|\.(?!(.*\.)?(example|sample|template|dist|defaults)$)[^/]+)?$/i;
const PRIVATE_SETTING = /^[^#=]*(key|secret|token|pass|pwd|auth|credential)\w*\s*=\s*["']?[^\s"'#$]/i;

/** A password that a person chose has no shape to find it by, so in a `.env` file the variable's name is enough. */
function secretsOf(tree: Tree): ReturnType<typeof findSecrets> {
  const settings = [...tree].flatMap(([file, { bytes }]) =>
    (ENV_FILE.test(file) ? bytes.toString().split(/\r?\n/) : []).flatMap((text, index) =>
      PRIVATE_SETTING.test(text.slice(0, 200)) ? [{ file, line: index + 1, what: 'a key or password' }] : [],
    ),
  );
  return [...findSecrets(tree), ...settings];
}

/** A secret that the remote has already is not published by this push. */
function newSecret(tree: Tree, remote: Tree = new Map()): ReturnType<typeof findSecrets>[number] | undefined {
  const textOf = (holder: Tree, { file, line }: { file: string; line: number }): string => {
    const { bytes, textDigest } = holder.get(file)!;
    const text = bytes.toString().split(/\r?\n/, line).at(-1)!;
    // Every private key starts with the same line, so only an unchanged file shows that it is the same key.
    return text.includes('BEGIN') ? textDigest : text;
  };
  const found = secretsOf(tree);
  const known = new Set(found.length > 0 ? secretsOf(remote).map((secret) => textOf(remote, secret)) : []);
  return found.find((secret) => !known.has(textOf(tree, secret)));
}

/** Decides each skill from three things: the library, the remote, and what they held when they last agreed. */
export async function planSkills(
  world: World,
  findings: readonly Finding[],
  repository: RemoteRepository,
  side: RemoteSide,
  agreement: Agreement,
): Promise<Plan> {
  const bases = agreement.skills;
  const plan: Plan = { pulls: [], pushes: [], conflicts: [], withheld: [], agreed: new Map(bases), notes: [] };
  const skip = (name: string, why: string): void => void plan.notes.push(`${name} was left out: ${why}.`);

  const damaged = new Set(findings.flatMap(({ kind, skill }) => (kind === 'damaged' && skill ? [nameKey(skill)] : [])));
  const changes = [
    ...new Set([...world.skills.keys(), ...side.skills.keys(), ...side.unusable.keys(), ...bases.keys()]),
  ].flatMap((key) => {
    const [skill, remote, base] = [world.skills.get(key), side.skills.get(key), bases.get(key)];
    const name = skill?.name ?? path.posix.basename((remote ?? base)?.path ?? key);
    const version = world.summary(key)?.version;
    // Unreadable is not absent: a skill counts as deleted only once nothing is left of it to restore or to read.
    const unreadable = skill ? !version : base && (damaged.has(key) || !isGone(world, base.path));
    if (unreadable || side.unusable.has(key)) {
      skip(name, side.unusable.get(key) ?? 'it cannot be read here');
      return [];
    }
    const here = version !== base?.version || (skill && placeOf(skill)) !== base?.path;
    const there = remote?.signature !== base?.signature || remote?.path !== base?.path;
    if (!skill && !remote) plan.agreed.delete(key);
    else if (here || there) return [{ key, name, skill, remote, base, here, there }];
    else plan.agreed.set(key, { ...base!, ...remote });
    return [];
  });
  const theirs = await treesOf(
    repository,
    side,
    changes.flatMap(({ key, remote }) => (remote ? [[key, remote]] : [])),
  );
  const common = await treesOf(
    repository,
    side,
    changes.flatMap(({ key, base, here, there }) => (base && here && there ? [[key, base]] : [])),
  );

  const claim = placeClaimer(world);
  const pushes: (Push & { before?: Tree })[] = [];
  for (const { key, name, skill, remote, base, here, there } of changes) {
    const other = theirs.get(key);
    const local = skill && readTree(skill.path, world.host);
    const { open, kept } = local ? splitPrivate(world, skill, local, other) : {};
    const ours = open && world.host.platform === 'win32' ? withModes(open, other) : open;
    const place = skill && placeOf(skill);
    const whole = (tree: Tree): Tree => new Map([...(kept ?? []), ...tree]);
    const outgoing = (at: string, tree: Tree): Push['to'] => {
      if (kept?.size)
        plan.notes.push(`A .gitignore keeps ${abridged([...kept.keys()], 3, 3)} of ${name} on this machine.`);
      return { path: at, tree, version: versionHere(world, whole(tree)) };
    };
    if (here && ours && !skillFileOf(ours)) {
      skip(name, 'a .gitignore excludes it');
      continue;
    }
    if (!remote || !other) {
      // An edit beats a deletion, in both directions.
      if (here) pushes.push({ key, name, to: outgoing(place!, ours!) });
      else plan.pulls.push({ key, name, from: place });
      if (here && base) plan.notes.push(`${name} was removed on another machine but edited here, so it stays.`);
      plan.agreed.delete(key);
      continue;
    }
    if (!ours && !there) {
      pushes.push({ key, name, from: remote.path });
      continue;
    }

    const to: Agreed = { ...remote, version: versionHere(world, whole(other)), pull: base?.pull };
    let tree: Tree | undefined = other;
    if (ours && here) tree = there ? mergeTrees(ours, other, common.get(key)).tree : ours;
    if (!tree) {
      plan.conflicts.push({ key, name, other, base: common.get(key), to });
      continue;
    }
    const destination = place && base && place !== base.path ? place : remote.path;
    const names = [destination, ...tree.keys()].flatMap((file) => file.split('/'));
    const unwritable = names.find((part) => nameProblem(part, world.host.platform));
    let obstacle: string | undefined;
    if (unwritable) obstacle = `this system does not allow the name ${unwritable}`;
    else if (destination !== place) obstacle = claim(destination);
    if (obstacle) {
      skip(name, obstacle);
      continue;
    }
    if (!ours && base) plan.notes.push(`${name} was removed here but edited on another machine, so it is back.`);
    const isPulled = !ours || destination !== place || !sameContent(tree, ours);
    const isPushed = destination !== remote.path || !sameContent(tree, other);
    if (isPulled) plan.pulls.push({ key, name, from: place, to: { path: destination, tree: whole(tree) } });
    if (isPushed) pushes.push({ key, name, from: remote.path, to: outgoing(destination, tree), before: other });
    if (isPulled) to.pull = agreement.pull + 1;
    else if (!isPushed) to.version = versionOf(local!);
    plan.agreed.set(key, to);
  }

  const allowed = new Set(readAllowed(world.places));
  const publishable = pushes.filter(({ key, name, to, before }) => {
    if (!to) return true;
    const secret = newSecret(to.tree, before);
    const { version } = to;
    if (!secret || allowed.has(version)) return true;
    plan.withheld.push({ key, name, version, where: `${secret.what} in ${secret.file}, line ${secret.line}` });
    return false;
  });
  const emptied = new Set(publishable.flatMap(({ from }) => from ?? []));
  plan.pushes = publishable.filter(({ name, to }) => {
    const unfit = to && unfitToPush(side, to.path, to.tree, emptied);
    if (unfit) skip(name, unfit);
    return !unfit;
  });
  return plan;
}
