import type { Check, CheckFinding, Risk } from '../commands/checks';
import { count, listed } from '../text';
import { baseFinding, type BaseFinding, type Finding, finding, tally } from './finding';

type Draft = Omit<CheckFinding, 'id' | 'subject' | 'paths' | 'message' | 'choices' | 'labels'> & {
  path: string;
  /** Further lines of the file that break the same rule. */
  more?: number;
};

/** The rules word their own reason and fix. */
export function checkFinding({ path, more, check, file, fix, excerpt, fixable, ...draft }: Draft): CheckFinding {
  const { reason: cause, ...rest } = draft;
  const reason = more ? `${cause} The same goes for at least ${count(more, 'more line')} of this file.` : cause;
  const message = `${path}:${draft.line}: ${reason} ${fix}`;
  return {
    ...baseFinding({ ...rest, paths: [path], message, lasting: true, content: cause }),
    check,
    file,
    line: draft.line,
    reason,
    fix,
    ...(excerpt && { excerpt }),
    ...(fixable && { fixable }),
  };
}

export function unreadableSkill(check: Check, skill: string, path: string, cause: string): CheckFinding {
  return checkFinding({
    check,
    kind: 'unreadable',
    severity: 'error',
    title: 'Not checked',
    skill,
    harnesses: [],
    path,
    file: '',
    line: 1,
    reason: `The skill was not checked: ${cause}.`,
    fix: 'Make it readable, and check it again.',
  });
}

/** A skill that another needs, and who goes without it. */
export interface Lack {
  name: string;
  file: string;
  line: number;
  inside?: string;
  harnesses: string[];
  /** Of those harnesses. Empty when the skill was not found anywhere. */
  names: string[];
  /** The other skill is there, and the linked file is not. */
  onlyFile?: boolean;
}

const ADD_IT = 'Add that skill or switch it on, or say what to do without it.';

function lacking({ name, inside, names, onlyFile }: Lack): string {
  if (onlyFile) return `links to ${inside} in ${name}, which has no such file`;
  const who = names.length === 0 ? 'is neither beside it nor installed' : `${listed(names)} will not find`;
  return `${inside === undefined ? 'needs the skill' : 'links into the skill'} ${name}, which ${who}`;
}

export function dependencyMissing(skill: string, path: string, lack: Lack): CheckFinding {
  const { file, line, harnesses, onlyFile } = lack;
  return checkFinding({
    check: 'validate',
    kind: 'dependency-missing',
    severity: 'warning',
    title: 'Needs a missing skill',
    skill,
    harnesses,
    path,
    file,
    line,
    reason: `This ${lacking(lack)}.`,
    fix: onlyFile ? 'Correct the path.' : ADD_IT,
  });
}

/** The same for a library skill, as one open finding that never interrupts. */
export function needsSkills({ skill, path }: { skill: string; path: string }, lacks: readonly Lack[]): Finding {
  const bySkill = [...new Map(lacks.map((lack) => [lack.name, lack])).values()];
  return finding({
    kind: 'dependency-missing',
    severity: 'warning',
    notify: false,
    skill,
    harnesses: [...new Set(lacks.flatMap(({ harnesses }) => harnesses))],
    paths: [path],
    title: `${skill} needs ${listed(bySkill.map(({ name }) => name))}`,
    message: `${path} ${bySkill.map(lacking).join(', and ')}. ${ADD_IT}`,
    content: bySkill.map(({ name, harnesses }) => [name, ...harnesses].join()).join(),
  });
}

export function reportSummary(skills: number, findings: readonly BaseFinding[]): string {
  return `${count(skills, 'skill')} checked: ${tally(findings) || 'no findings'}.`;
}

export function scanSummary(skills: readonly Risk[], limit: number, unread: number): string {
  const highest = skills.reduce((most, { riskScore }) => Math.max(most, riskScore), 0);
  const over = skills.filter(({ riskScore }) => riskScore > limit).length;
  const result = highest === 0 ? 'nothing detected' : `highest risk ${highest} of 100, ${over || 'none'} over ${limit}`;
  return `${count(skills.length, 'skill')} scanned: ${result}.${unread ? ` ${count(unread, 'skill')} could not be read.` : ''}`;
}

/** A static scan cannot know that a skill is safe, so it never says so. */
export function riskText({ risk, riskScore }: Risk): string {
  return risk === 'none' ? 'nothing detected' : `risk ${riskScore} of 100 (${risk})`;
}

interface HighRisk {
  skill: string;
  path: string;
  harnesses: string[];
  riskScore: number;
  /** The heaviest finding, with its place. */
  cause: string;
  /** Names what was detected, so that a dismissal outlasts unrelated edits but not new danger. */
  detected: string;
}

export function highRisk({ skill, path, harnesses, riskScore, cause, detected }: HighRisk): Finding {
  return finding({
    kind: 'high-risk',
    severity: 'warning',
    skill,
    harnesses,
    paths: [path],
    title: `${skill} is high risk`,
    message: `${path} scores ${riskScore} of 100. ${cause} Read it before an agent does: it is still being synced. If you did not expect this, restore an earlier version or switch the skill off.`,
    content: detected,
  });
}
