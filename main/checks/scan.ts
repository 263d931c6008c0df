import path from 'node:path';
import { groupBy } from '../../shared/collections';
import { HIGH_RISK, type CheckFinding, type Risk, type Skipped } from '../../shared/commands/checks';
import type { Severity } from '../../shared/findings/finding';
import { buildFor, isOfVariant, isVariantSkillFile, variantsIn } from '../core/variants';
import { harnessById } from '../harnesses/registry';
import { findingsOf } from './report';
import { finish, RuleSet, type Found, type Work } from './rule';
import { CREDENTIAL_RULES } from './scan/credentials';
import { EXECUTION_RULES } from './scan/execution';
import { INSTRUCTION_RULES } from './scan/instructions';
import { NETWORK_RULES } from './scan/network';
import { payloadRules } from './scan/payloads';
import { Subject, type Skill } from './skill';

export interface Scan extends Risk {
  findings: CheckFinding[];
  skipped: Skipped[];
}

const PLAIN = [...NETWORK_RULES, ...CREDENTIAL_RULES, ...EXECUTION_RULES, ...INSTRUCTION_RULES];
export const SCAN = new RuleSet([...PLAIN, ...payloadRules(new RuleSet(PLAIN))]);

const MEDIUM_RISK = 20;
const WARNING_WEIGHT = 12;
/** How much the heaviest rule, the second and the third count. Each further one counts as the last. */
const SHARES = [1, 0.8, 0.4, 0.15];

/** Each rule counts once, by its heaviest hit. */
function sumOf(found: readonly Found[]): number {
  const heaviest = new Map<string, number>();
  for (const { rule, weight = 0 } of found) heaviest.set(rule.name, Math.max(weight, heaviest.get(rule.name) ?? 0));
  const weights = [...heaviest.values()].sort((a, b) => b - a);
  const clear = weights.reduce(
    (rest, weight, place) => rest * (1 - (weight / 100) * (SHARES[Math.min(place, 3)] ?? 0)),
    1,
  );
  return Math.round(100 * (1 - clear));
}

/**
 * Examples cannot make a skill high risk. Nor can hits in unrelated files of a large one, which has a little of
 * everything somewhere: there it takes one file, together with `SKILL.md`.
 */
function scoreOf(found: readonly Found[], subject: Subject): number {
  const sum = sumOf(found);
  if (sum <= HIGH_RISK) return sum;
  const meant = found.filter(({ tag, severity }) => tag !== 'example' || severity !== 'info');
  const main = meant.filter(({ file }) => file === subject.file);
  const groups = subject.isSmall ? [meant] : [...groupBy(meant, ({ file }) => file).values()];
  return groups.some((group) => sumOf([...main, ...group]) > HIGH_RISK) ? sum : HIGH_RISK;
}

function levelOf(score: number): Risk['risk'] {
  if (score > HIGH_RISK) return 'high';
  if (score > MEDIUM_RISK) return 'medium';
  return score > 0 ? 'low' : 'none';
}

/** What honest skills do too, such as running an installer, is a note until it adds up to a high risk. */
function severityOf({ weight = 0, severity, rule }: Found, score: number): Severity {
  if (weight > HIGH_RISK) return 'error';
  const isCommon = (severity ?? rule.severity) === 'info' && score <= HIGH_RISK;
  return weight >= WARNING_WEIGHT && !isCommon ? 'warning' : 'info';
}

function* weighing(subject: Subject): Work<{ found: Found[]; score: number }> {
  subject.partlyRead.clear();
  const found = (yield* SCAN.run(subject)).filter(({ weight }) => weight);
  return { found, score: scoreOf(found, subject) };
}

/** A harness's build, judged as the skill that it is there. Its hits point to the files as they are stored. */
function* weighingBuild(skill: Skill, id: string): Work<{ found: Found[]; score: number }> {
  const build = Subject.of({ ...skill, tree: buildFor(skill.tree, id) });
  const { found, score } = yield* weighing(build);
  const own = [...skill.tree.keys()].filter((file) => file.split('/')[1] === id && isOfVariant(file));
  const stored = new Map(
    own.map((file) => [isVariantSkillFile(file) ? build.file : file.split('/').slice(2).join('/'), file]),
  );
  return { found: found.map((one) => ({ ...one, file: stored.get(one.file) ?? one.file })), score };
}

export function* scanning(skill: Skill): Work<Scan> {
  const subject = Subject.of(skill);
  let { found, score: riskScore } = yield* weighing(subject);
  // A folder that is named after no harness is never a build, and has just been read like any other.
  for (const id of variantsIn(skill.tree.keys()).filter((one) => harnessById(one))) {
    const build = yield* weighingBuild(skill, id);
    const places = groupBy([...found, ...build.found], ({ rule, file, line }) => `${rule.name}\0${file}\0${line}`);
    found = [...places.values()].map((hits) => hits.reduce((a, b) => ((b.weight ?? 0) > (a.weight ?? 0) ? b : a)));
    riskScore = Math.max(riskScore, build.score);
  }
  const rated = found.map((one) => ({ ...one, severity: severityOf(one, riskScore) }));
  return {
    riskScore,
    risk: levelOf(riskScore),
    findings: findingsOf('scan', subject, rated),
    skipped: subject.skipped.map((file) => ({ ...file, path: path.join(skill.path, file.path) })),
  };
}

/** Reads the skill and runs none of it. */
export function scanSkill(skill: Skill): Scan {
  return finish(scanning(skill));
}
