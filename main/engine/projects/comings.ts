// How the daemon notices the projects that come and go by themselves.
import { isDeepStrictEqual } from 'node:util';
import { signature, stat, unlessFailing } from '../../disk/files';
import type { Sign } from '../../disk/pick-up';
import type { Engine } from '../instance';

const TICK_MS = 1000;
/** A large folder is gone through a part at a time, which keeps an idle daemon idle. */
const SIGNS_AT_ONCE = 200;
/** A second change within the tick of a coarse clock would leave the folder's time as it is. */
const COARSE_MS = 2000;

/**
 * Asks for a full pass when a repository or a worktree has come, gone or been checked out. Watchers would need a handle
 * for every folder that is searched, and would wake for every file in them. Returns what stops it.
 */
export function noticeComings(engine: Engine): () => void {
  const stamps = new WeakMap<Sign, string>();
  const hasChanged = (sign: Sign): boolean => {
    const stats = sign.folder === undefined ? undefined : unlessFailing(() => stat(sign.folder!));
    if (stats && stamps.get(sign) === signature(stats)) return false;
    if (stats && Date.now() - stats.mtimeMs > COARSE_MS) stamps.set(sign, signature(stats));
    const [was, now] = [sign.was, sign.read()];
    sign.was = now;
    return !isDeepStrictEqual(was, now);
  };
  let ticks = 0;
  const timer = setInterval(() => {
    const { signs } = engine.index.layout.pickings;
    const parts = Math.ceil(signs.length / SIGNS_AT_ONCE);
    const turn = ticks++ % parts;
    if (signs.some((sign, at) => at % parts === turn && hasChanged(sign))) engine.live?.rescan();
  }, TICK_MS).unref();
  return () => clearInterval(timer);
}
