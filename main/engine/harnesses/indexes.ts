import fs from 'node:fs';
import path from 'node:path';
import type { Finding } from '../../../shared/findings/finding';
import { indexBlocked, indexEdited } from '../../../shared/findings/harnesses';
import type { Step } from '../../../shared/status';
import { asSaved, authorOf, indexLine, indexText } from '../../core/skill-index';
import { isSkillFile, sha256 } from '../../core/tree';
import { signature, stat, unlessFailing, writeDurably } from '../../disk/files';
import { portablePath } from '../../disk/host';
import { namesIn } from '../../disk/programs';
import { INDEX_READERS } from '../../harnesses/index-readers';
import type { Target, World } from '../world';

/** An index that is wanted, or that is still on disk. */
interface Index {
  id: string;
  name: string;
  path: string;
  /** Absent once the harness is off. */
  load?: string;
}

type Seen =
  | { author: 'absent' | 'not-a-file'; digest?: undefined }
  | { author: ReturnType<typeof authorOf>; digest: string };

/** What the daemon remembers of one file, so that an edit costs the same in any library. */
interface Memory {
  signature: string;
  seen: Seen;
  /** By skill, and only while the file holds exactly these. */
  lines?: Map<string, string>;
}

const memories = new Map<string, Memory>();

// Not beside the config: that folder is often in git, where a generated file would conflict between machines.
function folderOf({ places }: World): string {
  return path.join(places.state.path, 'indexes');
}

function pathOf(world: World, id: string): string {
  return path.join(folderOf(world), `${encodeURIComponent(id)}.md`);
}

export function indexesOf(world: World): Index[] {
  const wanted = world.targets.flatMap(({ id, name, enabled, facts }): Index[] => {
    const load = enabled ? INDEX_READERS.get(facts.id)?.load : undefined;
    return facts.support === 'converted' ? [{ id, name, path: pathOf(world, id), load }] : [];
  });
  const left = namesIn(folderOf(world))
    .map((name) => path.join(folderOf(world), name))
    .filter((file) => file.endsWith('.md') && !wanted.some((index) => index.path === file))
    .map((file) => ({ id: path.basename(file, '.md'), name: path.basename(file, '.md'), path: file }));
  return [...wanted, ...left];
}

/** The command that starts a converted harness with its index. */
export function setupLine(world: World, { id, facts }: Pick<Target, 'id' | 'facts'>): string | undefined {
  const start = INDEX_READERS.get(facts.id)?.start;
  const file = portablePath(pathOf(world, id), world.host);
  return start && `${start} ${/^[\w~./-]+$/.test(file) ? file : `"${file}"`}`;
}

function lookAt(file: string): Memory {
  const stats = stat(file);
  const memory = memories.get(file);
  if (memory?.signature === signature(stats)) return memory;
  const text = stats?.isFile() ? asSaved(fs.readFileSync(file)) : undefined;
  const seen: Seen =
    text === undefined ? { author: stats ? 'not-a-file' : 'absent' } : { author: authorOf(text), digest: sha256(text) };
  const fresh = { signature: signature(stats), seen };
  memories.set(file, fresh);
  return fresh;
}

function lineOf(world: World, id: string, key: string): string | undefined {
  const skill = world.skills.get(key);
  const [file, header] = world.summary(key)?.headers.find(([name]) => isSkillFile(name)) ?? [];
  if (!skill || !file || !header || header.traits.includes('manual-only') || !world.wants(skill, id)) return undefined;
  const at = portablePath(path.join(skill.path, file), world.host);
  return indexLine({ name: skill.name, description: header.description ?? '', path: at });
}

/** The lines of these skills, on top of those already held. */
function linesOf(
  world: World,
  id: string,
  keys: Iterable<string> = world.skills.keys(),
  held?: Map<string, string>,
): Map<string, string> {
  const lines = new Map(held);
  for (const key of keys) {
    const line = lineOf(world, id, key);
    if (line) lines.set(key, line);
    else lines.delete(key);
  }
  return lines;
}

/** What the file should hold. Null when it should not be there. */
export function wantedText(world: World, { id, load }: Index): string | null {
  return load === undefined ? null : indexText(linesOf(world, id).values(), load);
}

function keep(world: World, index: Index, changed: ReadonlySet<string> | null, dryRun: boolean): Step['kind'] | null {
  const { id, path: file, load } = index;
  const memory = lookAt(file);
  const { seen, lines: held } = memory;
  if (seen.author !== 'ours' && seen.author !== 'absent') return null;
  if (load === undefined) {
    if (seen.author === 'absent') return null;
    if (!dryRun) fs.rmSync(file);
    return 'remove';
  }
  if (changed && held && [...changed].every((key) => held.get(key) === lineOf(world, id, key))) return null;

  const lines = changed && held ? linesOf(world, id, changed, held) : linesOf(world, id);
  const text = indexText(lines.values(), load);
  const isCurrent = seen.digest === sha256(text);
  memory.lines = isCurrent ? lines : undefined;
  if (isCurrent) return null;
  // RACE: a hand edit saved between the look and the rename is overwritten.
  if (!dryRun) {
    writeDurably(file, text);
    lookAt(file).lines = lines;
  }
  return seen.author === 'absent' ? 'write' : 'update';
}

/** An index holds nothing but what the library does, so replacing an unedited one needs no history. */
export function keepIndexes(world: World, changed: ReadonlySet<string> | null, dryRun: boolean): Step[] {
  return indexesOf(world).flatMap((index) => {
    const kind = keep(world, index, changed, dryRun);
    return kind ? [{ kind, path: index.path, harnesses: [index.id] }] : [];
  });
}

export function indexFindings(world: World): Finding[] {
  return indexesOf(world).flatMap((index) => {
    // The pass reports a file that cannot be read, when it tries to keep it.
    const seen = unlessFailing(() => lookAt(index.path).seen);
    if (seen?.author === 'edited') return [indexEdited(index, index.path, index.load !== undefined, seen.digest)];
    if (seen?.author !== 'newer' && seen?.author !== 'not-a-file') return [];
    return index.load ? [indexBlocked(index, index.path, seen.author)] : [];
  });
}
