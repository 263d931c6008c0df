import { UserError } from '../../../shared/errors';
import type { FindingOf } from '../../../shared/findings/finding';
import { hasInstructions } from '../../core/tree';
import type { Engine } from '../instance';
import type { PassRequest } from '../sync/context';
import type { PassResult } from '../sync/pass';
import { Action } from './action';
import { perform } from './perform';

/** Plans the merge of an edit, unless it needs a pick. */
async function planCleanMerge(action: Action, finding: FindingOf<'slot'>): Promise<boolean> {
  const [{ divergenceOfCopy, settleCopy }, { mergeOf }] = await Promise.all([
    import('../library/divergence'),
    import('./settle'),
  ]);
  const divergence = divergenceOfCopy(action, finding);
  const { tree } = mergeOf(divergence);
  // A SKILL.md that is gone or empty is an accident far more often than an edit.
  if (!divergence.base || !tree || !hasInstructions(tree)) return false;
  settleCopy(action, finding, divergence, { choice: 'merge' });
  return true;
}

/** A pass, and then what `onDrift: merge` asks for. The caller is in turn, and holds the lock unless it only plans. */
export async function sync(
  engine: Engine,
  request: PassRequest,
): Promise<Pick<PassResult, 'steps' | 'scope'> & { notes: string[] }> {
  const { steps, scope, mode, index } = (await engine.pass(request))!;
  const notes: string[] = [];
  const tried = new Set(index.state.memory.dismissed);
  const merges = mode === 'apply' && index.config.onDrift === 'merge' && !request.signal?.aborted;
  for (const key of merges ? [...index.reports.keys()] : []) {
    // Each merge changes the source, and with it the ids of the item's other findings.
    for (;;) {
      const { findings = [], disputes = [] } = engine.index.reports.get(key) ?? {};
      const finding = findings.find(({ id }) => !tried.has(id) && disputes.some(({ mergeable }) => mergeable === id));
      if (finding?.cause !== 'slot') break;
      tried.add(finding.id);
      try {
        const action = new Action(engine.index, []);
        if (!(await planCleanMerge(action, finding))) continue;
        steps.push(...(await perform(engine, action)).steps);
        notes.push(`${action.label}.`);
      } catch (error) {
        // The finding stays open, so the user is asked after all.
        if (!(error instanceof UserError)) throw error;
        notes.push(error.message);
      }
    }
  }
  return { steps, scope, notes };
}
