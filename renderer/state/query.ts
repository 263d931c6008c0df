import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CommandName, Input, Output } from '../../shared/commands/index';
import { errorMessage } from '../../shared/errors';
import { bridge, runInBackground } from './bridge';
import { revision } from './status';

export interface Query<Data> {
  data?: Data;
  error?: string;
}

/** The answer for `key`. When `round` changes it asks again, one call at a time, and keeps the old answer meanwhile. */
export function useAnswer<Data>(ask: () => Promise<Data>, key: string | null, round: number | string = 0): Query<Data> {
  const [answer, setAnswer] = useState<Query<Data> & { key?: string }>({});
  const askAgain = useRef<() => void>(undefined);

  // Before the effect below, so that the first draw asks only once.
  useLayoutEffect(() => askAgain.current?.(), [round]);
  useLayoutEffect(() => {
    if (key === null) return;
    let wanted = true;
    let calls: 'none' | 'one' | 'queued' = 'none';
    const load = async (): Promise<void> => {
      if (calls !== 'none') return void (calls = 'queued');
      calls = 'one';
      const next = await ask().then(
        (data) => ({ data }),
        (error) => ({ error: errorMessage(error) }),
      );
      if (!wanted) return;
      setAnswer({ ...next, key });
      const queued = calls !== 'one';
      calls = 'none';
      if (queued) void load();
    };
    askAgain.current = () => void load();
    void load();
    return () => {
      wanted = false;
      askAgain.current = undefined;
    };
  }, [key]);

  return answer.key === key ? answer : {};
}

/** Asks once for each input. For what a person is deciding on, which must not change while they look. */
export function useSnapshot<Name extends CommandName>(name: Name, input: Input<Name> | null): Query<Output<Name>> {
  return useAnswer(() => bridge.run(name, input!), input && name + JSON.stringify(input));
}

/** Stays current. A null input asks nothing. */
export function useQuery<Name extends CommandName>(name: Name, input: Input<Name> | null): Query<Output<Name>> {
  return useAnswer(() => runInBackground(name, input!), input && name + JSON.stringify(input), revision.use());
}
