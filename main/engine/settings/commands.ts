import { UserError } from '../../../shared/errors';
import type { Outcome } from '../../../shared/status';
import { readConfigText } from '../../disk/config';
import { act, runOrPreview, stopIfCut, type WriteRequest } from '../action/act';
import type { Action } from '../action/action';
import { outcomeOf } from '../action/outcome';
import { sync } from '../action/sync';
import type { Engine } from '../instance';
import { type Handlers } from '../instance';
import { planInit } from './init';
import { planConfigure, planTarget } from './settings';
import { planSwitch } from './switch';

async function run(engine: Engine, request: WriteRequest): Promise<Outcome> {
  const isConfigured = await engine.inTurn(() => engine.memory().configured);
  if (!isConfigured && readConfigText(engine.places.config.path) === undefined)
    return act(engine, request, ensureSetUp);
  // Once set up, a sync under a wrong config still adds to history before it fails.
  if (!isConfigured) engine.checkConfig();
  const { signal } = request;
  return runOrPreview(engine, request, async (running, recovered, dryRun) => {
    const done = await sync(running, { mode: 'apply', signal });
    stopIfCut(signal);
    running.needConfig();
    return outcomeOf(running, recovered, done, dryRun);
  });
}

/** Another process may have set things up since it was asked. */
function ensureSetUp(action: Action): void {
  if (action.configText === undefined) planInit(action, {});
}

export const commands: Handlers<'sync'> = {
  async 'sync.status'(engine) {
    if (!engine.live) await engine.look({ asksDaemon: true });
    return engine.status();
  },
  'sync.run': run,
  'sync.init': (given, input) =>
    act(given, input, async (action, engine) => {
      const { adopt } = input;
      if (action.configText === undefined) planInit(action, input);
      else if (input.harnesses)
        throw new UserError(`${engine.places.config.path} exists already. Use "enable" and "disable".`);
      else if (input.library) planConfigure(action, input);
      else action.label = 'Already set up';
      const { label } = action;
      if (!adopt) action.syncs = 'nothing';
      else (await import('../library/import')).planImport(action, await engine.indexFor(action.configText!), adopt);
      action.label = label;
    }),
  'sync.switch': (engine, input) => act(engine, input, (action) => planSwitch(action, input), { about: input.skills }),
  'sync.configure': (engine, input) => act(engine, input, (action) => planConfigure(action, input)),
  'sync.target': (engine, input) => act(engine, input, (action) => planTarget(action, input)),
  'sync.cancel': async (engine) => ({ cancelled: engine.cancel() }),
  'sync.pause': (engine, { paused }) =>
    engine.locked(async () => {
      await engine.pass({ mode: 'plan' });
      engine.stores.state.remember({ paused });
      if (engine.live && !paused) await sync(engine, { mode: 'apply', timing: 'quiet' });
      const status = await engine.status();
      engine.live?.acted(status);
      return status;
    }),
};
