import type { Handlers } from '../session';

// Each loads on demand, since the tray asks for the sets often and needs neither git nor the checks for that.
export const commands: Handlers<'sources'> = {
  'sources.add': async (session, input) => (await import('./add')).add(session, input),
  'sources.list': async (session) => (await import('./added')).list(session),
  'sources.update': async (session, input) => (await import('./update')).update(session, input),
  'sources.pin': async (session, input) => (await import('./added')).pin(session, input),
  'sources.remove': async (session, input) => (await import('./remove')).remove(session, input),
  'sources.lock': async (session, input) => (await import('./lock')).lock(session, input),
  'sources.install': async (session, input) => (await import('./install')).install(session, input),
  'sources.sets': async (session) => (await import('./sets')).listSets(session),
  'sources.defineSet': async (session, input) => (await import('./sets')).defineSet(session, input),
  'sources.switchSet': async (session, input) => (await import('./sets')).switchSet(session, input),
  'sources.assignSet': async (session, input) => (await import('./sets')).assignSet(session, input),
  'sources.remote': async (session) => (await import('./remote/commands')).status(session),
  'sources.configure': async (session, input) => (await import('./remote/commands')).configure(session, input),
  'sources.syncRemote': async (session, input) => (await import('./remote/commands')).sync(session, input),
};
