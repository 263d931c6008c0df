import type { HarnessEntry, Outputs, Verdict } from '../../../shared/commands/harnesses';
import { count } from '../../../shared/text';
import type { Output } from '../output';
import { bold, dim, green, red, type Style, type Text, yellow } from '../text';

const VERDICT_STYLES: Record<Verdict, Style> = { verified: green, failed: red, unverified: yellow };
const PROBLEMS_SHOWN = 10;

function stateOf({ enabled, installed, legacy }: HarnessEntry): Text {
  if (enabled !== null) return enabled ? green('on') : 'off';
  return installed ? 'installed' : legacy && dim('legacy');
}

function proofOf({ verification: { state, rerun, version, at } }: HarnessEntry): Text {
  if (state === 'expected') return dim(state);
  return (rerun ? yellow : VERDICT_STYLES[state])(
    `${state} ${version}, ${at?.slice(0, 10)}`,
    rerun && ', changed since',
  );
}

function rootOf({ ownRoot, userRoots }: HarnessEntry): Text {
  return ownRoot ? [ownRoot, userRoots.length > 1 && dim(` +${userRoots.length - 1}`)] : dim('an index file');
}

export function printHarnesses(out: Output, harnesses: readonly HarnessEntry[]): void {
  const isHere = ({ installed, enabled }: HarnessEntry): boolean => installed || enabled !== null;
  const here = harnesses.filter(isHere);
  const others = harnesses.filter((entry) => !isHere(entry));

  out.heading(here.length > 0 ? 'On this machine' : 'No harness was found on this machine.');
  out.table(
    here.map((entry) => [
      bold(entry.id),
      stateOf(entry),
      entry.links,
      entry.provenance.how,
      proofOf(entry),
      rootOf(entry),
    ]),
    { head: ['Harness', 'State', 'Links', 'Known by', 'Proof', 'Root'], indent: 2 },
  );
  for (const { name, setup, enabled } of here) {
    if (!setup || !enabled) continue;
    out.gap();
    out.line(`Start ${name} with: `, bold(setup));
  }

  if (others.length > 0) out.heading(count(others.length, 'other'));
  out.table(
    others.map((entry) => [
      entry.id,
      [entry.name, entry.legacy && dim(' (legacy)')],
      entry.links,
      entry.provenance.how,
      rootOf(entry),
    ]),
    { head: ['Harness', 'Name', 'Links', 'Known by', 'Root'], indent: 2 },
  );

  const unproven = here.filter(
    ({ verification: { possible, state, rerun } }) => possible && (rerun || state !== 'verified'),
  );
  out.next(unproven.length > 0 && [['verify', ...unproven.map(({ id }) => id)], 'Ask the clients what they load']);
}

export function printVerification(out: Output, { results, summary }: Outputs['harnesses.verify']): void {
  out.table(
    results.map((result) => [
      bold(result.name),
      result.version ?? '',
      VERDICT_STYLES[result.verdict](result.verdict),
      result.summary,
    ]),
  );
  for (const { name, problems } of results.filter((result) => result.problems.length > 0)) {
    out.heading(name);
    for (const problem of problems.slice(0, PROBLEMS_SHOWN)) out.paragraph(problem, 2);
    const more = problems.length - PROBLEMS_SHOWN;
    if (more > 0) out.paragraph(dim(`And ${more} more, which --json lists.`), 2);
  }
  out.gap();
  out.paragraph(summary);
}
