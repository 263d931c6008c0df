import type { Config } from '../../shared/config/config';
import { redact } from './source-address';

export interface Remote {
  url: string;
  branch: string;
  auto: boolean;
  /** Its address without credentials, and its branch unless that is the default. */
  shown: string;
}

export const DEFAULT_BRANCH = 'main';

export function remoteOf({ remote }: Config): Remote | undefined {
  if (!remote) return undefined;
  const { url, branch = DEFAULT_BRANCH, auto = false } = typeof remote === 'string' ? { url: remote } : remote;
  return { url, branch, auto, shown: redact(url) + (branch === DEFAULT_BRANCH ? '' : `#${branch}`) };
}
