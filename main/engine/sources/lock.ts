import path from 'node:path';
import { addTo } from '../../../shared/collections';
import type { Input, Output } from '../../../shared/commands';
import type { LockProblem } from '../../../shared/commands/sources';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { refusal } from '../../../shared/findings/sources';
import { abridged, count, nameKey, someSkills } from '../../../shared/text';
import type { LocalRule } from '../../core/local';
import { contentHash, type Origin } from '../../core/origins';
import { parseAddress } from '../../core/source-address';
import { buildFor } from '../../core/variants';
import { recheck } from '../../disk/containers/present';
import { readBytes, realPath, realPlace, stat, unlessAbsent } from '../../disk/files';
import { expandPath, isInside } from '../../disk/host';
import { ruleForCopies, tryListing } from '../../disk/listing';
import { localRuleAt } from '../../disk/local-rules';
import { type Lock, type LockEntry, LOCKFILE, lockText, originOfEntry, readLock, tidyEntry } from '../../disk/lockfile';
import { readOrigins } from '../../disk/origins';
import { readTree } from '../../disk/tree';
import { isTracked } from '../../disk/working-tree';
import { act } from '../action/act';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { isSharedSlot } from '../projects/own-skills';
import { FOREIGN_PROJECT_LOCK, readForeignLock } from './foreign-lock';
import { projectFolder, refuseIfHeld } from './library';
import { copiesIn, type Copy } from './project-copies';
import { hashAt } from './versus';

/** The lock as it would be written now, and the copies that disagree with it. */
interface Survey {
  lock: Lock;
  problems: LockProblem[];
}

/** A slot's files are local or not as the library's are. */
function ruleFor(index: Index, key: string): LocalRule | undefined {
  const folder = index.skills.get(key)?.path;
  const listing = folder && tryListing(folder, localRuleAt(folder, index.host));
  return listing ? ruleForCopies(listing) : undefined;
}

function entryOf(hash: string, origin: Origin | undefined): LockEntry {
  if (!origin) return { hash };
  const edited = origin.hash !== undefined && origin.hash !== hash;
  const { own: _own, ...portable } = origin;
  return { ...portable, source: parseAddress(origin.source).source, hash, edited };
}

function surveyLibrary(index: Index, findings: readonly Finding[], locked: Lock | undefined): Survey {
  refuseIfHeld(findings);
  const origins = readOrigins(index.places);
  const { lock, problems }: Survey = { lock: new Map(), problems: [] };
  const disputed = new Map<string, string[]>();
  for (const { kind, skill, paths } of findings) {
    if (!skill || !['drift', 'conflict', 'collision'].includes(kind)) continue;
    for (const copy of paths) addTo(disputed, nameKey(skill), copy);
  }
  for (const { key, name, group, path: folder } of index.skills.values()) {
    const hash = hashAt(index, folder, [origins.get(key)?.hash, locked?.get(name)?.hash]);
    lock.set(name.normalize('NFC'), { ...entryOf(hash, origins.get(key)), group: group.normalize('NFC') });
    const behind = index.slots(key).flatMap((slot) => (slot.inStep ? [] : [slot.path]));
    for (const copy of new Set([...behind, ...(disputed.get(key) ?? [])])) {
      if (!stat(copy)?.isDirectory() || hashAt(index, copy, [hash], ruleFor(index, key)) === hash) continue;
      problems.push({ skill: name, path: copy, message: `This copy of ${name} differs from the library.` });
    }
  }
  return { lock, problems };
}

/** If a copy with this hash is one harness's build: whose, and the hash of the whole skill. */
function buildIn(
  index: Index,
  copy: Copy,
  hash: string,
  locked?: LockEntry,
): { harness: string; whole: string } | undefined {
  const variants = index.summary(copy.key)?.variants ?? [];
  const folder = index.skills.get(copy.key)?.path;
  const tree = folder && variants.length > 0 ? readTree(folder, index.host) : undefined;
  const harness = tree && variants.find((id) => contentHash(buildFor(tree, id)) === hash);
  const earlier = locked?.built?.[copy.relative.normalize('NFC')];
  const isSlot = index.slots(copy.key).some((slot) => slot.path === realPlace(copy.path));
  if (earlier?.hash === hash && !(harness && isSlot)) return { harness: earlier.harness, whole: locked!.hash };
  return harness
    ? { harness, whole: hashAt(index, folder!, [readOrigins(index.places).get(copy.key)?.hash]) }
    : undefined;
}

function surveyProject(index: Index, project: string, locked: Lock | undefined): Survey {
  const { host, places } = index;
  const origins = readOrigins(places);
  const foreign = readForeignLock(path.join(project, FOREIGN_PROJECT_LOCK), host);
  const real = realPath(project);
  const portable = (origin: Origin | undefined): Origin | undefined => {
    const folder = origin && parseAddress(origin.source).local && expandPath(origin.source, host, places.folder);
    if (!folder || !isInside(folder, project)) return origin;
    return { ...origin, source: ['.', ...path.relative(project, folder).split(path.sep)].join('/') };
  };
  const entryFor = (name: string, key: string, hash: string): LockEntry => {
    const earlier = locked?.get(name);
    const origin = origins.get(key);
    // The lockfile first, since it is all that a teammate's machine knows.
    if (earlier?.hash === hash && earlier.commit && !earlier.edited) return earlier;
    const isOurs = index.slots(key).some((slot) => isInside(slot.path, real));
    if (origin && (origin.hash === hash || isOurs)) return entryOf(hash, portable(origin));
    if (earlier?.hash === hash) return earlier;
    return entryOf(hash, portable(foreign.get(key) ?? undefined) ?? (earlier && originOfEntry(earlier)));
  };

  const { lock, problems }: Survey = { lock: new Map(), problems: [] };
  // A slot that shares the project's own skill and is hidden from git is in no clone, so it is checked and not listed.
  const isShared = ({ path: at }: Copy): boolean => isSharedSlot(index, real, realPlace(at)) && !isTracked(at, host);
  const copies = copiesIn(project);
  const originals = new Set(copies.filter((copy) => !isShared(copy)).map(({ key }) => key));
  const isListed = (copy: Copy): boolean => !isShared(copy) || !originals.has(copy.key);
  for (const copy of [...copies.filter(isListed), ...copies.filter((other) => !isListed(other))]) {
    const name = copy.name.normalize('NFC');
    const isSlot = index.slots(copy.key).some((slot) => slot.path === realPlace(copy.path));
    const expected = [lock.get(name)?.hash, origins.get(copy.key)?.hash, locked?.get(name)?.hash];
    const own = hashAt(index, copy.path, expected, isSlot ? ruleFor(index, copy.key) : undefined);
    const build = buildIn(index, copy, own, locked?.get(name));
    const hash = build?.whole ?? own;
    const entry = lock.get(name) ?? { ...entryFor(name, copy.key, hash), copies: [], built: undefined };
    lock.set(name, entry);
    if (entry.hash !== hash) {
      problems.push({ skill: name, path: copy.path, message: `${copy.relative} differs from ${entry.copies![0]}.` });
    }
    if (!isListed(copy)) continue;
    const relative = copy.relative.normalize('NFC');
    entry.copies!.push(relative);
    if (build) entry.built = { ...entry.built, [relative]: { harness: build.harness, hash: own } };
  }
  return { lock, problems };
}

function staleness(file: string, locked: Lock | undefined, now: Lock, inProject: boolean): LockProblem[] {
  if (!locked) return [{ path: file, message: 'There is no lockfile.' }];
  const difference = (was: LockEntry | undefined, is: LockEntry | undefined): string | undefined => {
    if (!was) return 'is not in the lockfile';
    if (!is) return 'is locked, but not here';
    if (was.hash !== is.hash) return 'differs from its locked content';
    if (!inProject)
      return JSON.stringify(tidyEntry(was)) === JSON.stringify(tidyEntry(is))
        ? undefined
        : 'has another source, pin or folder than is locked';
    // An equal copy in one more root is only a teammate with another harness.
    const lost = was.copies?.find((copy) => !is.copies?.includes(copy));
    return lost && `is missing from ${lost}`;
  };
  return [...new Set([...locked.keys(), ...now.keys()])].flatMap((skill) => {
    const clause = difference(locked.get(skill), now.get(skill));
    return clause ? [{ skill, path: file, message: `${skill} ${clause}.` }] : [];
  });
}

function notesOn(lock: Lock): string[] {
  const names = (test: (entry: LockEntry) => unknown): string[] =>
    [...lock].flatMap(([name, entry]) => (test(entry) ? [name] : []));
  const own = names(({ source, edited }) => !source || edited);
  const local = names(
    ({ source, edited }) => source && !edited && parseAddress(source).local && !source.startsWith('./'),
  );
  const loose = names(({ source, edited, commit }) => source && !edited && !commit && !parseAddress(source).local);
  return [
    own.length > 0 && `Written or edited here, so install can check but not rebuild: ${someSkills(own)}.`,
    local.length > 0 && `From a folder or a file, which install will need at the same path: ${someSkills(local)}.`,
    loose.length > 0 && `No commit is known for ${someSkills(loose)}, so install works only until the source changes.`,
  ].filter((note) => note !== false);
}

export async function lock(engine: Engine, input: Input<'sources.lock'>): Promise<Output<'sources.lock'>> {
  const project = input.project === undefined ? undefined : projectFolder(engine, input.project);
  const file = path.join(project ?? engine.places.folder, LOCKFILE);
  if (project && !isInside(realPath(file), realPath(project)))
    throw new UserError(`${file} leads outside the project.`);
  const locked = readLock(file);
  const seen = unlessAbsent(() => readBytes(file).toString());
  const { index, findings } = await engine.look();
  const survey = project ? surveyProject(index, project, locked) : surveyLibrary(index, findings, locked);
  const skills = count(survey.lock.size, 'skill');
  const dropped = [...(locked?.keys() ?? [])].filter((name) => !survey.lock.has(name));
  const about = { dryRun: Boolean(input.dryRun), path: file, skills: survey.lock.size, dropped };

  if (input.check) {
    const problems = [...staleness(file, locked, survey.lock, Boolean(project)), ...survey.problems];
    const ok = problems.length === 0;
    const summary = ok
      ? `${file} matches: ${skills}.`
      : `${file} does not match: ${count(problems.length, 'problem')}.`;
    return { ...about, ok, changed: false, summary, problems, notes: [] };
  }
  if (project && survey.problems.length > 0) {
    throw refusal(
      'A skill is locked at one version, so make its copies agree.',
      survey.problems.map(({ message }) => message),
    );
  }
  if (locked?.size && survey.lock.size === 0) {
    throw new UserError(`${file} lists skills, and none is here. Install them first, or delete the file.`, {
      advice: 'Run "skillkeep install".',
    });
  }
  const text = lockText(survey.lock);
  const changed = !locked || lockText(locked) !== text;
  if (changed && !input.dryRun) {
    await act(engine, {}, (action) => {
      action.label = `Write ${LOCKFILE}`;
      recheck(file, action.readFile(file)?.toString() === seen);
      action.putFile(file, text);
    });
  }
  const summary = changed
    ? `${input.dryRun ? 'Would lock' : 'Locked'} ${skills} in ${file}.`
    : `${file} is up to date.`;
  const going = `${count(dropped.length, 'entry', 'entries')} ${input.dryRun ? 'would go' : 'went'}, for skills that are not here: ${abridged(dropped, 50)}.`;
  const notes = [...(dropped.length > 0 ? [going] : []), ...notesOn(survey.lock)];
  return { ...about, ok: true, changed, summary, problems: survey.problems, notes };
}
