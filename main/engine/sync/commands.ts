import { UserError } from '../../../shared/errors';
import type { Outcome } from '../../../shared/status';
import { outcomeOf } from '../action/act';
import type { Keeper } from '../keeper';
import type { Handlers } from '../session';
import { planInit } from './init';
import { planConfigure, planSwitch, planTarget } from './settings';
import { sync } from './sync';

async function run(keeper: Keeper, dryRun: boolean): Promise<Outcome> {
  const work = async (): Promise<Outcome> => {
    const { steps, notes } = await sync(keeper, { mode: dryRun ? 'look' : 'write' });
    keeper.needConfig();
    return outcomeOf(keeper, await keeper.status(), dryRun, dryRun ? keeper.due() : steps, { label: '', notes });
  };
  // Once set up, a sync under a wrong config still adds to history before it fails.
  if (dryRun || !(await keeper.inTurn(() => keeper.memory().configured))) keeper.checkConfig();
  const outcome = await (dryRun ? keeper.inTurn(work) : keeper.locked(work));
  return outcome.configured ? outcome : keeper.act(dryRun, (action) => planInit(action, {}));
}

export const commands: Handlers<'sync', Keeper> = {
  async 'sync.status'(keeper) {
    if (!keeper.live || !keeper.picture) await keeper.look();
    return keeper.status();
  },

  'sync.run': (keeper, { dryRun = false }) => run(keeper, dryRun),

  async 'sync.init'(keeper, input) {
    const { adopt } = input;
    const importing = adopt && (await import('../library/import'));
    return keeper.act(input.dryRun, async (action) => {
      if (action.configText === undefined) planInit(action, input);
      else if (input.harnesses)
        throw new UserError(`${keeper.places.config.path} exists already. Use "enable" and "disable".`);
      else if (input.library) planConfigure(action, keeper, input);
      else action.label = 'Already set up';
      action.syncs = adopt !== undefined;
      const { label } = action;
      if (adopt) importing!.planImport(action, await importing!.supposedPicture(keeper, action.configText!), adopt);
      action.label = label;
    });
  },

  'sync.switch': (keeper, input) => keeper.act(input.dryRun, (action) => planSwitch(action, input)),
  'sync.configure': (keeper, input) => keeper.act(input.dryRun, (action) => planConfigure(action, keeper, input)),
  'sync.target': (keeper, input) => keeper.act(input.dryRun, (action) => planTarget(action, keeper, input)),

  'sync.pause': (keeper, { paused }) =>
    keeper.locked(async () => {
      await keeper.pass({ mode: 'look' });
      keeper.workshop.state.remember({ paused });
      if (keeper.live && !paused) await sync(keeper, { mode: 'write', timing: 'quiet' });
      return keeper.status();
    }),
};
