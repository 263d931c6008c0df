// One check of many folders. What goes in and what comes out is plain data, so any thread can do any part.
import path from 'node:path';
import type { Check, CheckedSkill, CheckFinding, Risk, Skipped } from '../../../shared/commands/checks';
import { unreadableSkill } from '../../../shared/findings/checks';
import type { Need } from '../../checks/needs';
import type { Work } from '../../checks/rule';
import { Subject } from '../../checks/skill';
import { repairSkill } from '../../core/repair';
import { type Host, isInside } from '../../disk/host';
import { UnreadableTree } from '../../disk/listing';
import { LocalRules } from '../../disk/local-rules';
import { listedOnDemand } from './on-demand';
import { type FolderSkill, nestedIn, type Setting, skillFrom } from './read';

export interface Task {
  check: Check;
  /** Repairs are only worked out here. Unless it is a dry run, a skill is judged as they will leave it. */
  fix?: boolean;
  dryRun?: boolean;
}

export interface Job {
  folder: string;
  real: string;
  setting: Setting;
  /** No skill is looked for within one of the library's. */
  inLibrary: boolean;
}

export interface Batch {
  task: Task;
  host: Host;
  jobs: Job[];
}

/** What a check learns of a skill, besides its findings. */
interface Facts {
  needs?: Need[];
  repairs?: string[];
  risk?: Risk;
  skipped?: Skipped[];
}

export interface Checked {
  skills: (Facts & { skill: CheckedSkill })[];
  findings: CheckFinding[];
}

type Judge = (skill: FolderSkill) => Work<Facts & { findings: CheckFinding[] }>;

/** Each check loads only its own rules. */
const JUDGES: Record<Check, (task: Task) => Promise<Judge>> = {
  async validate({ fix, dryRun }) {
    const { validating } = await import('../../checks/validate');
    const { needsOf } = await import('../../checks/needs');
    return function* (skill) {
      const repair = fix ? repairSkill(skill.tree, skill.name) : null;
      const subject = Subject.of(repair && !dryRun ? { ...skill, tree: repair.tree } : skill);
      return { repairs: repair?.repairs, needs: needsOf(subject), findings: yield* validating(subject) };
    };
  },
  async lint() {
    const { linting } = await import('../../checks/lint');
    return function* (skill) {
      return { findings: yield* linting(skill) };
    };
  },
  async scan() {
    const { scanning } = await import('../../checks/scan');
    return function* (skill) {
      const { riskScore, risk, skipped, findings } = yield* scanning(skill);
      return { risk: { riskScore, risk }, skipped: [...skill.unread, ...skipped], findings };
    };
  },
};

/** A file of a nested skill is also a file of the outer one, and its findings are given once, under the inner skill. */
function* judging(skills: readonly FolderSkill[], check: Check, judge: Judge): Work<Checked> {
  const judged: Checked['skills'] = [];
  const distinct = new Map<string, CheckFinding>();
  for (const skill of skills) {
    // Only the scan can see something in a nested skill that the nested skill alone does not show.
    const inner = check === 'scan' ? [] : skills.filter((other) => isInside(other.path, skill.path));
    const { findings, ...facts } = yield* judge(skill);
    judged.push({ ...facts, skill: { name: skill.name, path: skill.path } });
    for (const one of findings) {
      if (inner.some((other) => isInside(one.paths[0] ?? '', other.path))) continue;
      distinct.set([one.kind, one.paths[0], one.line, one.reason].join('\0'), one);
    }
  }
  return { skills: judged, findings: [...distinct.values()] };
}

/** What does one job of the batch, by its number. Nothing of a folder stays in memory but the result. */
export async function checkerOf({ task, host, jobs }: Batch): Promise<(job: number) => Work<Checked>> {
  const judge = await JUDGES[task.check](task);
  const rules = new LocalRules(host);
  return function* (job) {
    const { folder, real, setting, inLibrary } = jobs[job]!;
    try {
      const outer = { ...skillFrom(folder, listedOnDemand(folder, host, rules.at(folder, real)), host), ...setting };
      return yield* judging(inLibrary ? [outer] : [outer, ...nestedIn(outer)], task.check, judge);
    } catch (error) {
      if (!(error instanceof UnreadableTree)) throw error;
      return { skills: [], findings: [unreadableSkill(task.check, path.basename(folder), folder, error.reason)] };
    }
  };
}

/** The numbers of the jobs that this thread gets to first. `taken` is one counter, which the threads share. */
export function* claims({ jobs }: Batch, taken: Int32Array): Generator<number> {
  for (let job = Atomics.add(taken, 0, 1); job < jobs.length; job = Atomics.add(taken, 0, 1)) yield job;
}
