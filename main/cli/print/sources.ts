import type { Output as Result } from '../../../shared/commands/index';
import type { LockProblem, NewSkills, Risk, SkillUpdate } from '../../../shared/commands/sources';
import { count, someSkills, withCommas } from '../../../shared/text';
import type { Hint, Output } from '../output';
import { bold, dim, green, red, yellow, type Style, type Text } from '../text';
import { printComparison } from './comparison';
import { printFindings } from './findings';
import { printWholeOutcome } from './outcome';

const UPDATE_STYLES: Record<SkillUpdate['state'], Style> = {
  current: dim,
  pinned: dim,
  updated: green,
  merged: green,
  gone: yellow,
  conflict: red,
  risky: red,
  failed: red,
};

export function short(commit: string | null): string {
  return commit?.slice(0, 7) ?? '';
}

export function riskOf({ score, high }: Risk): Text {
  return high ? red(`${score} (high)`) : score;
}

/** A clash with a finding of its own is printed with its choices. This leads to the others. */
export function waysToClashes({
  clashes,
  findings,
  dryRun,
}: Pick<Result<'sources.update'>, 'clashes' | 'findings' | 'dryRun'>): Hint[] {
  return clashes.map(({ skill, finding, dismissed }): Hint => {
    if (dismissed) return [['resolve', finding, 'reopen'], `Reopen the clash in ${skill}`];
    return !dryRun && !findings.some(({ id }) => id === finding) && [['diff', finding], `See the clash in ${skill}`];
  });
}

function printNew(out: Output, { source, skills }: NewSkills): void {
  out.heading(`${count(skills.length, 'new skill')} in ${source}`);
  out.table(
    skills.map(({ name, description }) => [green(name), dim(description.replace(/\s+/g, ' ').slice(0, 70))]),
    { indent: 2, cut: true },
  );
}

function waysToNew({ newSkills }: Result<'sources.update'>): Hint[] {
  return newSkills.flatMap(({ source, ref, skills }): Hint[] => [
    [['add', source, ...(ref ? ['--ref', ref] : []), '--new'], `Add ${someSkills(skills.map(({ name }) => name))}`],
    [['update', source, '--skip-new'], 'Update, and stop offering what is new now'],
  ]);
}

export function printUpdate(out: Output, result: Result<'sources.update'>): void {
  for (const { skill, diff, clash, risk, warnings = [] } of result.updates) {
    if (!diff || !risk) continue;
    out.heading(skill);
    for (const warning of warnings) out.paragraph(yellow(warning), 2);
    printComparison(out, clash ?? diff);
    if (risk.after.score === risk.before.score && risk.added.length === 0) continue;
    out.gap();
    out.line('Risk: ', riskOf(risk.before), ' before, ', riskOf(risk.after), ' now');
    printFindings(out, risk.added, { resolvable: false });
  }
  out.gap();
  const news = result.updates.filter(({ state }) => state !== 'current');
  const current = result.updates.length - news.length;
  out.table(news.map(({ state, message }) => [UPDATE_STYLES[state](state), message]));
  if (news.length > 0 && current > 0) out.line(dim(`${count(current, 'other skill')} up to date.`));
  for (const gained of result.newSkills) printNew(out, gained);
  const risky = result.updates.filter(({ state }) => state === 'risky').map(({ skill }) => skill);
  printWholeOutcome(
    out,
    result,
    ...waysToClashes(result),
    ...waysToNew(result),
    risky.length > 0 && [['update', ...risky, '--allow-risky'], 'Take it, if you trust it'],
  );
}

export function printSources(out: Output, { sources }: Result<'sources.list'>): void {
  if (sources.length === 0) out.line('No skill was added from a source.');
  for (const { source, skills } of sources) {
    out.heading(source);
    const rows = skills.map(({ name, ref, commit, pinned, outdated }) => [
      name,
      dim(ref),
      dim(short(commit)),
      pinned ? 'pinned' : outdated && yellow('update available'),
    ]);
    out.table(rows, { indent: 2 });
  }
}

export function printProblems(out: Output, problems: readonly LockProblem[]): void {
  out.table(
    problems.map(({ message, path }) => [red(message), dim(path)]),
    { indent: 2 },
  );
}

export function printLock(out: Output, { summary, problems, notes, path }: Result<'sources.lock'>): void {
  out.paragraph(bold(summary));
  printProblems(
    out,
    problems.map((problem) => (problem.path === path ? { ...problem, path: '' } : problem)),
  );
  for (const note of notes) out.paragraph(note);
}

export function printSets(out: Output, { sets }: Result<'sources.sets'>): void {
  if (sets.length === 0) {
    out.line('There are no sets yet. Grouping folders and sources become sets by themselves.');
    return out.next([['set', 'add', 'NAME', 'SKILL'], 'Make one']);
  }
  const rows = sets.map(({ name, kind, on, skills, missing, tokens, harnesses, projects, offFor, kept }) => [
    name,
    [on ? green('on') : dim('off'), on && offFor.length > 0 && dim(`, off for ${offFor.join(', ')}`)],
    kind,
    skills.length,
    withCommas(tokens),
    [
      [...harnesses, ...projects].join(', '),
      missing.length > 0 && yellow(` (not in the library: ${missing.join(', ')})`),
      kept.map((one) => yellow(` (${one.harness} keeps ${one.skills.join(', ')} as an exception)`)),
    ],
  ]);
  out.table(rows, { head: ['Set', 'State', 'Kind', 'Skills', 'Tokens', 'Assigned to'], right: [3, 4] });
}

export function printRemote(out: Output, { url, branch, auto, syncedAt, error }: Result<'sources.remote'>): void {
  if (!url) {
    out.line('No remote is set.');
    return out.next([['remote', 'set', 'URL'], 'Share the library through a git repository']);
  }
  out.table([
    ['Remote', url],
    ['Branch', branch],
    ['Syncs', auto ? 'in the background' : 'on request'],
    ['Last sync', syncedAt ? new Date(syncedAt).toLocaleString() : 'never'],
    ...(error ? [['Last error', red(error)]] : []),
  ]);
}
