import type { CheckFinding, Risk } from '../../../shared/commands/checks';
import { nameKey } from '../../../shared/text';
import type { Reader } from '../../checks/skill';
import { Slices } from '../../core/slices';
import { versionOf } from '../../core/tree';
import { Turns } from '../../core/turns';
import { exists } from '../../disk/files';
import { UnreadableTree } from '../../disk/listing';
import type { Scan } from '../../disk/tree';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { readSkill, settingOf, skillFrom } from './read';
import { isNotable, type Result, ResultFile } from '../../disk/check-results';

const idsOf = (readers: readonly Reader[] = []): string => readers.map(({ id }) => id).join();

type Assessed = Risk & { findings: CheckFinding[] };

/** The results of the checks, kept by version so that only what changed is checked again. */
export class Results {
  readonly all = new Map<string, Result>();
  readonly notable = new Map<string, Result>();
  /** By folder. Never saved: looking at a skill before the first run must write nothing. */
  private readonly outside = new Map<string, { content: string; assessed: Promise<Assessed> }>();
  private readers: string;
  private unsaved = false;
  private readonly turns = new Turns();

  constructor(private readonly engine: Engine) {
    const stored = new ResultFile(engine.places, 'results').read();
    this.readers = stored?.readers ?? '';
    for (const result of stored?.results ?? []) this.put(nameKey(result.name), result);
    this.unsaved = false;
  }

  /**
   * Brings these skills, or all, up to date, and tells whether the open findings may have changed.
   * Calls wait for one another, so the window and the daemon never check one skill twice.
   */
  refresh(index: Index, keys: Iterable<string> | null, signal?: AbortSignal): Promise<boolean> {
    return this.turns.take(() => this.check(index, keys, signal));
  }

  /** The risk of a skill that is not in the library, from what `scanTree` read there. Throws `UnreadableTree`. */
  async assess(name: string, folder: string, text: Scan): Promise<Assessed> {
    const skill = { ...skillFrom(folder, text, this.engine.host), name };
    // Local files and links are scanned, and are no part of a skill's version.
    const content = JSON.stringify([name, versionOf(skill.tree), skill.links]);
    const known = this.outside.get(folder);
    if (known?.content === content) return known.assessed;
    const assessed = import('../../checks/scan').then(async ({ scanning }) => {
      const { risk, riskScore, findings } = await new Slices(5).run(scanning(skill));
      return { risk, riskScore, findings };
    });
    this.outside.set(folder, { content, assessed });
    return assessed;
  }

  save(): void {
    if (!this.unsaved) return;
    this.unsaved = false;
    new ResultFile(this.engine.places, 'notable').write(this.readers, [...this.notable.values()]);
    new ResultFile(this.engine.places, 'results').write(this.readers, [...this.all.values()]);
  }

  private async check(index: Index, keys: Iterable<string> | null, signal?: AbortSignal): Promise<boolean> {
    const slices = new Slices(5);
    let isNews = false;
    const named = idsOf(index.targets.filter(({ enabled }) => enabled));
    const isAll = keys === null || named !== this.readers;
    this.readers = named;
    for (const folder of isAll ? this.outside.keys() : []) if (!exists(folder)) this.outside.delete(folder);

    for (const key of new Set(isAll ? [...index.skills.keys(), ...this.all.keys()] : keys)) {
      if (signal?.aborted) break;
      const [skill, known] = [index.skills.get(key), this.all.get(key)];
      const version = index.summary(key)?.version;
      const setting = skill && settingOf(index, skill);
      // What `validate` and `lint` count depends on the harnesses, and on the roots that hold the skill.
      const readers = [idsOf(setting?.readers), ...(setting?.installed ?? [])].join(' ');
      const isKnown = known && version === known.version && skill?.name === known.name && readers === known.readers;
      if (skill && (version === undefined || isKnown)) continue;
      try {
        // The rules are loaded only once there is something to check.
        const { examining } = await import('./examine');
        const read = skill && readSkill(skill.path, index.host, setting);
        const examined = read && (await slices.run(examining(read, index.history)));
        if (this.put(key, examined && { ...examined.result, readers })) isNews = true;
      } catch (error) {
        // The pass reports an unreadable skill.
        if (!(error instanceof UnreadableTree)) throw error;
      }
    }
    return isNews;
  }

  /** True when the open findings may have changed. */
  private put(key: string, result: Result | undefined): boolean {
    const alerts = (one?: Result): string => JSON.stringify(one && [one.danger, one.riskScore, one.needs]);
    const before = alerts(this.notable.get(key));
    this.unsaved ||= result !== undefined || this.all.has(key);
    if (result) this.all.set(key, result);
    else this.all.delete(key);
    if (result && isNotable(result)) this.notable.set(key, result);
    else this.notable.delete(key);
    return alerts(this.notable.get(key)) !== before;
  }
}
