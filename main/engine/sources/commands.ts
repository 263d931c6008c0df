import type { Handlers } from '../instance';

// Each loads on demand, since the tray asks for the sets often and needs neither git nor the checks for that.
export const commands: Handlers<'sources'> = {
  'sources.add': async (engine, input) => (await import('./add')).add(engine, input),
  'sources.list': async (engine) => (await import('./added')).list(engine),
  'sources.update': async (engine, input) => (await import('./update')).update(engine, input),
  'sources.pin': async (engine, input) => (await import('./added')).pin(engine, input),
  'sources.remove': async (engine, input) => (await import('./remove')).remove(engine, input),
  'sources.lock': async (engine, input) => (await import('./lock')).lock(engine, input),
  'sources.install': async (engine, input) => (await import('./install')).install(engine, input),
  'sources.sets': async (engine) => (await import('./sets')).listSets(engine),
  'sources.defineSet': async (engine, input) => (await import('./sets')).defineSet(engine, input),
  'sources.switchSet': async (engine, input) => (await import('./sets')).switchSet(engine, input),
  'sources.assignSet': async (engine, input) => (await import('./sets')).assignSet(engine, input),
  'sources.remote': async (engine) => (await import('./remote/commands')).status(engine),
  'sources.configure': async (engine, input) => (await import('./remote/commands')).configure(engine, input),
  'sources.syncRemote': async (engine, input) => (await import('./remote/commands')).sync(engine, input),
};
