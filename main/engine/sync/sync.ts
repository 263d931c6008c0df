import { UserError } from '../../../shared/errors';
import type { Step } from '../../../shared/status';
import { perform } from '../action/act';
import { Draft } from '../action/draft';
import type { Keeper } from '../keeper';
import type { PassRequest } from '../pass/run';

/** A pass, and then what `onDrift: merge` asks for. The caller is in turn, and holds the lock unless it only looks. */
export async function sync(keeper: Keeper, request: PassRequest): Promise<{ steps: Step[]; notes: string[] }> {
  const { steps, mode, picture } = (await keeper.pass(request))!;
  const notes: string[] = [];
  if (mode !== 'write' || picture.layout.config.onDrift !== 'merge') return { steps, notes };

  const { planCleanMerge } = await import('../library/resolve');
  const tried = new Set(keeper.workshop.state.memory.dismissed);
  for (const key of picture.reports.keys()) {
    // Each merge changes the library, and with it the ids of the skill's other findings.
    for (;;) {
      const report = keeper.picture!.reports.get(key);
      const finding = report?.findings.find(({ id }) => report.mergeable.includes(id) && !tried.has(id));
      if (!finding) break;
      tried.add(finding.id);
      try {
        const draft = new Draft(keeper.world(), [], keeper.picture!);
        if (!planCleanMerge(keeper, draft, finding)) continue;
        steps.push(...(await perform(keeper, false, draft)).steps);
        notes.push(`${draft.label}.`);
      } catch (error) {
        // The finding stays open, so the user is asked after all.
        if (!(error instanceof UserError)) throw error;
        notes.push(error.message);
      }
    }
  }
  return { steps, notes };
}
