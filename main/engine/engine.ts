import type { Run } from '../../shared/commands/index';
import { UserError } from '../../shared/errors';
import type { Progress } from '../../shared/status';
import { isSystemError } from '../disk/files';
import { type Host, currentHost } from '../disk/host';
import { Keeper } from './keeper';

type Handler = (keeper: Keeper, input: unknown) => Promise<never>;

/** Loaded on demand, so that a command pays only for its own area. */
const AREAS: Record<string, () => Promise<{ commands: object }>> = {
  catalog: () => import('./catalog/commands'),
  checks: () => import('./checks/commands'),
  harnesses: () => import('./harnesses/commands'),
  library: () => import('./library/commands'),
  projects: () => import('./projects/commands'),
  sources: () => import('./sources/commands'),
  sync: () => import('./sync/commands'),
  system: () => import('./system/commands'),
};

export function runnerOf(keeper: Keeper): Run {
  return async (name, input) => {
    const { commands } = await AREAS[name.split('.')[0]!]!();
    try {
      return await (commands as Record<string, Handler>)[name]!(keeper, input);
    } catch (error) {
      throw isSystemError(error) ? new UserError(`${error.message}.`, { cause: error }) : error;
    }
  };
}

interface Options {
  host?: Host;
  onProgress?: (progress: Progress) => void;
  /** The bundled `disk/build-thread.ts`, with which a large first sync uses a second core. */
  buildThread?: string;
}

export function createEngine({ host = currentHost(), onProgress, buildThread }: Options = {}): { run: Run } {
  return { run: runnerOf(new Keeper(host, onProgress, buildThread)) };
}
