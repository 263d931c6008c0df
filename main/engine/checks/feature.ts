import { getOrCreate } from '../../../shared/collections';
import { nameKey } from '../../../shared/text';
import type { Feature } from '../feature';
import type { Session } from '../session';
import type { Background } from './background';
import { openFindings } from './open';
import { ResultFile } from './stored';

interface Running {
  stopper: AbortController;
  background?: Background;
}

const daemons = new WeakMap<Session, Running>();

function runningIn(session: Session): Running {
  return getOrCreate(daemons, session, () => ({ stopper: new AbortController() }));
}

export const feature: Feature = {
  async inspect({ session, world, changed, daemon }) {
    if (daemon) {
      const { Background } = await import('./background');
      const running = runningIn(session);
      return (running.background ??= new Background(session, running.stopper.signal)).inspect(world, changed);
    }
    // The command line never waits for a check. It shows what is stored for the present versions.
    const stored = new ResultFile(session.places, 'notable').read()?.results ?? [];
    return openFindings(
      world,
      stored.filter(({ name, version }) => world.summary(nameKey(name))?.version === version),
    );
  },

  background: (session) => () => runningIn(session).stopper.abort(),
};
