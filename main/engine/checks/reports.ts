import path from 'node:path';
import type { Input } from '../../../shared/commands';
import { type CheckedSkill, type CheckFinding, HIGH_RISK, type Outputs } from '../../../shared/commands/checks';
import { UserError } from '../../../shared/errors';
import { reportSummary, scanSummary } from '../../../shared/findings/checks';
import { hasErrors } from '../../../shared/findings/finding';
import { nameKey } from '../../../shared/text';
import type { Need } from '../../checks/needs';
import { act } from '../action/act';
import type { Index } from '../index';
import type { Engine } from '../instance';
import type { Checked, Task } from './batch';
import { planRepairs } from './fix';
import { Neighbours } from './neighbours';
import { jobsOf, select, type Selection } from './paths';
import { runBatch } from './threads';

async function checkAll(engine: Engine, task: Task, selection: Selection): Promise<Checked> {
  const { host } = engine;
  const jobs = jobsOf(selection, host);
  const all = await runBatch({ task, host, jobs }, (done) =>
    engine.progress({ label: 'Checking', done, total: jobs.length }),
  );
  return { skills: all.flatMap(({ skills }) => skills), findings: all.flatMap(({ findings }) => findings) };
}

async function selectSkills(engine: Engine, input: Input<'checks.lint'>): Promise<Selection> {
  const selection = await select(engine, input);
  const [empty] = selection.empty;
  if (empty) throw new UserError(`${empty} holds no SKILL.md. Give a skill, or a folder of skills.`);
  return selection;
}

async function missingDependencies(
  engine: Engine,
  selection: Selection,
  needy: readonly (CheckedSkill & { needs: Need[] })[],
  together: readonly CheckedSkill[],
): Promise<CheckFinding[]> {
  if (needy.length === 0) return [];
  let index: Index | undefined = selection.index;
  try {
    index ??= await engine.glance();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    selection.skipped.push({
      path: engine.places.config.path,
      reason: 'not usable, so dependencies were checked without it',
    });
  }
  const neighbours = new Neighbours(engine.host, index, new Set(together.map(({ name }) => nameKey(name))));
  return needy.flatMap((skill) => neighbours.findings(skill, skill.needs));
}

export async function validate(engine: Engine, input: Input<'checks.validate'>): Promise<Outputs['checks.validate']> {
  const { fix, dryRun = false } = input;
  const selection = await select(engine, input);
  const checked = await checkAll(engine, { check: 'validate', fix, dryRun }, selection);
  const skills = checked.skills.map(({ skill }) => skill);
  const needy = checked.skills.flatMap(({ skill, needs = [] }) => (needs.length > 0 ? { ...skill, needs } : []));
  const repaired = checked.skills.flatMap(({ skill, repairs }) =>
    repairs ? { skill: skill.name, path: skill.path, repairs } : [],
  );
  if (repaired.length > 0 && !dryRun) {
    await act(engine, {}, (action) =>
      planRepairs(
        action,
        repaired.map((skill) => skill.path),
      ),
    );
  }

  const { validateSkill } = await import('../../checks/validate');
  const hollow = selection.empty.flatMap((folder) =>
    validateSkill({ name: path.basename(folder), path: folder, tree: new Map() }),
  );
  const findings = [...hollow, ...checked.findings, ...(await missingDependencies(engine, selection, needy, skills))];
  const { skipped } = selection;
  return {
    passed: !hasErrors(findings),
    summary: reportSummary(skills.length, findings),
    skills,
    findings,
    skipped,
    dryRun,
    repaired,
  };
}

export async function lint(engine: Engine, input: Input<'checks.lint'>): Promise<Outputs['checks.lint']> {
  const selection = await selectSkills(engine, input);
  const { findings, ...checked } = await checkAll(engine, { check: 'lint' }, selection);
  const skills = checked.skills.map(({ skill }) => skill);
  return {
    passed: !hasErrors(findings),
    summary: reportSummary(skills.length, findings),
    skills,
    findings,
    skipped: selection.skipped,
  };
}

export async function scan(engine: Engine, input: Input<'checks.scan'>): Promise<Outputs['checks.scan']> {
  const { maxRiskScore = HIGH_RISK } = input;
  const selection = await selectSkills(engine, input);
  const { findings, ...checked } = await checkAll(engine, { check: 'scan' }, selection);
  const skills = checked.skills.map(({ skill, risk }) => ({ ...skill, ...risk! }));
  const everySkipped = [...selection.skipped, ...checked.skills.flatMap(({ skipped = [] }) => skipped)];
  const skipped = new Map(everySkipped.map((entry) => [entry.path, entry]));
  // A skill that could not be read has no score, and must not pass for want of one.
  const unread = findings.filter(({ kind }) => kind === 'unreadable').length;
  const passed = unread === 0 && skills.every(({ riskScore }) => riskScore <= maxRiskScore);
  return {
    passed,
    summary: scanSummary(skills, maxRiskScore, unread),
    maxRiskScore,
    skills,
    findings,
    skipped: [...skipped.values()],
  };
}
