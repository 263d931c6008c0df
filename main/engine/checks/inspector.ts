import { nameKey } from '../../../shared/text';
import type { Inspector } from '../inspection';
import type { Engine } from '../instance';
import type { Background } from './background';
import { openFindings } from './open';
import { ResultFile } from '../../disk/check-results';
export function checkInspector(engine: Engine): Inspector {
  const stopper = new AbortController();
  let background: Background | undefined;
  return {
    async inspect({ index, changed }) {
      if (engine.live)
        return (background ??= new (await import('./background')).Background(engine, stopper.signal)).inspect(
          index,
          changed,
        );
      // The command line never waits for a check. It shows what is stored for the present versions.
      const stored = new ResultFile(engine.places, 'notable').read()?.results ?? [];
      return openFindings(
        index,
        stored.filter(({ name, version }) => index.summary(nameKey(name))?.version === version),
      );
    },
    start: () => () => stopper.abort(),
  };
}
