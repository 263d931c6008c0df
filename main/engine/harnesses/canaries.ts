import { randomBytes } from 'node:crypto';
import path from 'node:path';
import type { Canary } from '../../../shared/commands/harnesses';
import type { Method } from '../../../shared/status';
import { emptyProject, writeSkill } from '../../disk/clients/scratch';
import { expandPath, type Host, isAtOrInside, isInside } from '../../disk/host';
import { known } from '../../harnesses/harness';
import { HARNESSES } from '../../harnesses/registry';
import { type HarnessRoot, projectRoots, userRoots } from '../../harnesses/roots';
import type { Subject } from './subjects';

/** Enough to start a program. Anything more could lead the client back to the real home, or carry a key. */
const INHERITED = /^(PATH|PATHEXT|COMSPEC|SYSTEMROOT|WINDIR|TMPDIR|TEMP|TMP|LANG|LC_ALL)$/i;
/** A version manager's launcher looks for the real program below the home folder. */
const MANAGERS = {
  VOLTA_HOME: '.volta',
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '.local/share/mise',
  MISE_CONFIG_DIR: '.config/mise',
};

interface Trial {
  /** The subject, moved into the scratch home. */
  subject: Subject;
  project: string;
  canaries: (Omit<Canary, 'listed'> & { name: string })[];
  /** A name planted in every root that it reads, to show which one wins. */
  rival: string;
  /** A scratch path as the one that it stands for. */
  original(scratchPath: string): string;
}

/** The same harness with the same variables, every path of which now lies in the scratch home. */
function movedTo(home: string, subject: Subject): Subject {
  const { facts, host: real } = subject;
  const move = (file: string): string =>
    isAtOrInside(file, real.home)
      ? path.join(home, path.relative(real.home, file))
      : path.join(home, '.outside', file.replace(':', ''));

  const env: Record<string, string | undefined> = {
    ...Object.fromEntries(Object.entries(real.env).filter(([name]) => INHERITED.test(name))),
    HOME: home,
    USERPROFILE: home,
    APPDATA: path.join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: path.join(home, 'AppData', 'Local'),
  };
  for (const [name, folder] of Object.entries(MANAGERS)) env[name] = real.env[name] ?? path.join(real.home, folder);
  for (const { variable, replaces, adds, separator } of known(facts.overrides) ?? []) {
    const value = real.env[variable]?.trim();
    if (!value) continue;
    const parts = separator ? value.split(separator).filter((part) => part.trim()) : [value];
    const moved = parts.map((part) => move(expandPath(part.trim(), real, real.home)));
    env[variable] = (replaces ?? adds) === undefined ? value : moved.join(separator);
  }
  const host: Host = { home, env, platform: real.platform };
  const ownRoot = subject.ownRoot && move(subject.ownRoot);
  return { ...subject, host, ownRoot, roots: userRoots(facts, host, ownRoot) };
}

/**
 * Plants a copy and a link in every root that the harness should read, and a copy in every other harness's root.
 * The latter matter as much: switching a harness off relies on what it does not read.
 */
export function plantCanaries(real: Subject, scratch: string): Trial {
  const home = path.join(scratch, 'home');
  const project = emptyProject(scratch);
  const subject = movedTo(home, real);
  const inScratch = (roots: HarnessRoot[]): HarnessRoot[] => roots.filter((root) => isInside(root.path, scratch));
  const read = inScratch([...subject.roots, ...projectRoots(subject.facts, project, subject.host.env)]);
  const everyones = inScratch(
    HARNESSES.flatMap((other) => [...userRoots(other, { ...subject.host, env: {} }), ...projectRoots(other, project)]),
  );

  const original = (file: string): string => {
    if (isInside(file, project)) return path.join('<project>', path.relative(project, file));
    const below = path.relative(home, file);
    return below.startsWith('.outside') ? below.slice('.outside'.length) : path.join(real.host.home, below);
  };
  const unguessable = (): string => `canary-${randomBytes(6).toString('hex')}`;
  const canaries: Trial['canaries'] = [];
  const plant = (root: string, method: Method, expected: boolean): void => {
    const name = unguessable();
    const source = path.join(method === 'link' ? path.join(scratch, 'library') : root, name);
    writeSkill(source, 'A test of Skillkeep.', method === 'link' ? path.join(root, name) : undefined);
    canaries.push({ name, root: original(root), method, expected });
  };

  const rival = unguessable();
  for (const [index, root] of read.entries()) {
    plant(root.path, 'mirror', true);
    if (root.followsLinks !== 'unknown') plant(root.path, 'link', root.followsLinks);
    writeSkill(path.join(root.path, rival), `Copy ${index} of a test of Skillkeep.`);
  }
  for (const root of new Set(everyones.map((other) => other.path))) {
    if (!read.some((own) => isAtOrInside(root, own.path))) plant(root, 'mirror', false);
  }
  return { subject, project, canaries, rival, original };
}
