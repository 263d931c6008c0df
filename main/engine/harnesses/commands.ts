import type { VerifyResult } from '../../../shared/commands/harnesses';
import { UserError } from '../../../shared/errors';
import { count, listed, nameKey } from '../../../shared/text';
import { unknownHarness } from '../../core/config';
import { realPath, stat, unlessFailing } from '../../disk/files';
import { expandPath, type Host } from '../../disk/host';
import { programFinder } from '../../disk/programs';
import { RECIPES } from '../../harnesses/recipes';
import type { Engine } from '../instance';
import { type Handlers } from '../instance';
import { listHarnesses } from './list';
import { openRecords, stampOf, type VerifyRecord } from './records';
import { type Subject, subjectsOf } from './subjects';
import { unverified, verifyClient } from './verify';

const SECONDS = 60;

function named(subjects: readonly Subject[], typed: string): Subject {
  const subject = subjects.find(({ id }) => nameKey(id) === nameKey(typed.trim()));
  if (subject) return subject;
  const ids = subjects.map(({ id }) => id);
  throw new UserError(unknownHarness(typed, ids));
}

function startingFolder(typed: string, host: Host): string {
  const dir = expandPath(typed, host, host.home);
  if (!unlessFailing(() => stat(dir))?.isDirectory()) throw new UserError(`${dir} is not a folder.`);
  return realPath(dir);
}

/** Without a record, the last one goes: a client that no longer answers must not look verified. */
function remember(engine: Engine, id: string, record: VerifyRecord | undefined): Promise<void> {
  return engine.locked(() => {
    const store = openRecords(engine.places);
    const others = store.data.records.filter((other) => other.id !== id);
    if (!record && others.length === store.data.records.length) return;
    store.data.records = record ? [...others, record] : others;
    store.write();
  });
}

function summaryOf(results: readonly VerifyResult[], unasked: readonly Subject[]): string {
  const tally = (['verified', 'failed', 'unverified'] as const)
    .map((verdict) => [results.filter((result) => result.verdict === verdict).length, verdict] as const)
    .filter(([amount]) => amount > 0)
    .map(([amount, verdict]) => `${amount} ${verdict}`);
  const done =
    results.length > 0 ? `${count(results.length, 'client')}: ${listed(tally)}.` : 'No client to ask was found.';
  return unasked.length > 0 ? `${done} There is no way to ask ${listed(unasked.map(({ name }) => name))}.` : done;
}

export const commands: Handlers<'harnesses'> = {
  async 'harnesses.list'(engine) {
    const index = await engine.glance();
    return { home: engine.host.home, harnesses: listHarnesses(index) };
  },

  async 'harnesses.verify'(engine, { dryRun = false, harnesses = [], dir: typed, timeout: seconds = SECONDS, signal }) {
    const { index } = await engine.look();
    const dir = typed === undefined ? undefined : startingFolder(typed, engine.host);
    // A newer file must refuse before any client is started.
    openRecords(engine.places);
    const subjects = subjectsOf(index);
    const find = programFinder(engine.host);
    const isUsual = ({ facts, enabled }: Subject): boolean => {
      const recipe = RECIPES.get(facts.id);
      return recipe !== undefined && (enabled === true || find(recipe.program) !== undefined);
    };
    const chosen =
      harnesses.length > 0 ? [...new Set(harnesses.map((id) => named(subjects, id)))] : subjects.filter(isUsual);

    const results: VerifyResult[] = [];
    for (const subject of chosen) {
      if (signal?.aborted) break;
      engine.progress({ label: `Asking ${subject.name}`, done: results.length, total: chosen.length });
      const recipe = RECIPES.get(subject.facts.id);
      const program = recipe && find(recipe.program);
      let result: VerifyResult;
      let record: VerifyRecord | undefined;
      if (!recipe) result = unverified(subject, 'There is no known way to ask it what it loads.');
      else if (!program) result = unverified(subject, `Its program, ${recipe.program}, is not on the PATH.`);
      else if (dryRun) result = unverified(subject, `Would start ${program}.`, program);
      else {
        result = await verifyClient({ subject, recipe, program, seconds }, index, dir);
        const { id, verdict, version } = result;
        if (verdict !== 'unverified' && version) {
          record = { id, verdict, version, at: new Date().toISOString(), program, stamp: stampOf(subject, program) };
        }
      }
      if (!dryRun) await remember(engine, subject.id, record);
      results.push(result);
    }
    if (!dryRun) engine.reinspect();

    const unasked = harnesses.length > 0 ? [] : subjects.filter((subject) => subject.enabled && !isUsual(subject));
    const ok =
      results.length > 0 && results.length === chosen.length && results.every(({ verdict }) => verdict === 'verified');
    return { dryRun, ok, summary: dryRun ? 'No client was started.' : summaryOf(results, unasked), results };
  },
};
