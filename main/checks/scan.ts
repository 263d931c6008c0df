import path from 'node:path';
import { groupBy } from '../../shared/collections';
import { HIGH_RISK, type CheckFinding, type Risk, type Skipped } from '../../shared/commands/checks';
import type { Severity } from '../../shared/findings/finding';
import { type Tree, treeWhere } from '../core/tree';
import { buildFor, isOfVariant, isVariantSkillFile, variantsIn } from '../core/variants';
import { harnessById } from '../harnesses/registry';
import { findingsOf } from './report';
import { finish, RuleSet, type Found, type Work } from './rule';
import { automaticIn } from './scan/automatic';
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

/** Holds the common files as the builds last saw them. */
const BASE = '.variants/.base/';

const PLAIN = [...NETWORK_RULES, ...CREDENTIAL_RULES, ...EXECUTION_RULES, ...INSTRUCTION_RULES];
export const SCAN = new RuleSet([...PLAIN, ...payloadRules(new RuleSet(PLAIN))], {
  reads: (file) => !file.startsWith(BASE),
  parts: automaticIn,
});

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

interface Weighed {
  found: Found[];
  score: number;
}

/** One line may be read more than once: as prose and as a command, or in several builds. */
function heaviestByPlace(found: readonly Found[]): Found[] {
  const places = groupBy(found, ({ rule, file, line }) => `${rule.name}\0${file}\0${line}`);
  return [...places.values()].map((hits) => hits.reduce((a, b) => ((b.weight ?? 0) > (a.weight ?? 0) ? b : a)));
}

function* weighing(subject: Subject): Work<Weighed> {
  subject.partlyRead.clear();
  const found = (yield* SCAN.run(subject)).filter(({ weight }) => weight);
  return { found, score: scoreOf(found, subject) };
}

/** The name that a file under `.variants/` has in its build. */
function builtName(file: string, subject: Subject): string {
  return isVariantSkillFile(file) ? subject.file : file.split('/').slice(2).join('/');
}

/** A build, judged as the skill that it is. Its hits point to the files as they are stored in `folder`. */
function* weighingBuild(subject: Subject, tree: Tree, folder: string): Work<Weighed> {
  const { found, score } = yield* weighing(Subject.of({ ...subject.skill, tree }));
  const own = [...subject.skill.tree.keys()].filter((file) => file.startsWith(folder));
  const stored = new Map(own.map((file) => [builtName(file, subject), file]));
  return { found: found.map((one) => ({ ...one, file: stored.get(one.file) ?? one.file })), score };
}

/** No harness gets the base, but it comes and goes with the skill, and anything can be put there. */
function* weighingBase(subject: Subject): Work<Weighed[]> {
  const { tree } = subject.skill;
  const changed = [...treeWhere(tree, (file) => file.startsWith(BASE))]
    .map(([file, content]) => [builtName(file, subject), content] as const)
    .filter(([file, { digest }]) => tree.get(file)?.digest !== digest);
  if (changed.length === 0) return [];
  return [yield* weighingBuild(subject, new Map([...treeWhere(tree, (file) => !isOfVariant(file)), ...changed]), BASE)];
}

/** Without the hits in the base that the common file still has. */
function withoutEchoes(found: readonly Found[], subject: Subject): Found[] {
  const keyOf = ({ rule, excerpt, at }: Found, file: string): string =>
    [rule.name, file, excerpt ?? at?.text].join('\0');
  const present = new Set(found.map((one) => keyOf(one, one.file)));
  return found.filter((one) => !one.file.startsWith(BASE) || !present.has(keyOf(one, builtName(one.file, subject))));
}

export function* scanning(given: Skill | Subject): Work<Scan> {
  const subject = Subject.of(given);
  const { skill } = subject;
  const all = [yield* weighing(subject), ...(yield* weighingBase(subject))];
  // A folder that is named after no harness is never a build, and has just been read like any other.
  for (const id of variantsIn(skill.tree.keys()).filter((one) => harnessById(one))) {
    all.push(yield* weighingBuild(subject, buildFor(skill.tree, id), `.variants/${id}/`));
  }
  const riskScore = Math.max(...all.map(({ score }) => score));
  const found = withoutEchoes(heaviestByPlace(all.flatMap((one) => one.found)), subject);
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
