import { copyShape } from '../../core/shape';
import type { Builder } from '../../disk/builder';
import type { FoundSkill } from '../../disk/library';
import { UnreadableTree } from '../../disk/listing';
import { seatsOf } from './placement';
import type { Report, Run } from './run';
import { passSkill } from './skill';
import { type Reading, readSkill } from './subject';

/** How far to read ahead: enough that the other thread never waits, and little to hold in memory. */
const AHEAD = { skills: 16, bytes: 32 * 2 ** 20 };

interface Ordered {
  reading: Reading;
  folders: string[];
  bytes: number;
}

/** In a pass with many new skills, reads the next ones early and has their mirrors built while this one is placed. */
export class Ahead {
  private readonly ordered = new Map<string, Ordered>();
  private next = 0;
  private bytes = 0;

  /** `skills` are in the order in which the pass will come to them. */
  constructor(
    private readonly run: Run,
    private readonly skills: readonly FoundSkill[],
    private readonly builder: Builder,
  ) {}

  /** Passes one name, with its reading and its built copies at hand if it has any. */
  async passSkill(key: string): Promise<Report> {
    while (this.next < this.skills.length && this.ordered.size < AHEAD.skills && this.bytes < AHEAD.bytes) {
      this.order(this.skills[this.next++]!);
    }
    const ordered = this.ordered.get(key);
    if (!ordered) return passSkill(this.run, key);
    const { reading, folders, bytes } = ordered;
    const { writer, staging } = this.run;
    writer.spare = { tree: reading.scan.files, copies: await this.builder.collect() };
    this.ordered.delete(key);
    this.bytes -= bytes;
    const made = writer.spare.copies.map(({ folder }) => folder);
    const report = passSkill(this.run, key, reading);
    const unused = writer.spare.copies.map(({ folder }) => folder);
    for (const folder of folders) if (unused.includes(folder) || !made.includes(folder)) staging.discard(folder);
    writer.spare = undefined;
    return report;
  }

  stop(): Promise<void> {
    return this.builder.stop();
  }

  private order(skill: FoundSkill): void {
    const { run } = this;
    try {
      const reading = readSkill(run, skill);
      const mirrors = seatsOf(run, skill.key, skill, reading.summary).filter(({ method }) => method === 'mirror');
      const folders = run.staging.reserve(mirrors.length);
      const tree = reading.scan.files;
      const bytes = [...tree.values()].reduce((sum, { size }) => sum + size, 0);
      this.builder.order({ folders, tree: { files: tree, shape: copyShape(reading.scan) } });
      this.ordered.set(skill.key, { reading, folders, bytes });
      this.bytes += bytes;
    } catch (error) {
      // The pass reports it when it gets there.
      if (!(error instanceof UnreadableTree)) throw error;
    }
  }
}

/** Starting a thread costs about as much as it saves on this many mirrors. */
const WORTH_A_THREAD = 150;

export async function startAhead(run: Run, keys: ReadonlySet<string>): Promise<Ahead | undefined> {
  if (run.mode !== 'write' || !run.buildThread) return undefined;
  const { library, layout } = run.picture;
  const skills = [...keys].flatMap((key) => (run.records.get(key)?.library ? [] : (library.skills.get(key) ?? [])));
  const roots = layout.areas[0]!.roots.filter(({ method, audience }) => method === 'mirror' && audience.length > 0);
  if (roots.length === 0 || skills.length * roots.length < WORTH_A_THREAD) return undefined;
  const { Builder } = await import('../../disk/builder');
  return new Ahead(run, skills, new Builder(run.buildThread));
}
