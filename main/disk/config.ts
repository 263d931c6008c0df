import { errorMessage, UserError } from '../../shared/errors';
import { LIMITS } from '../core/limits';
import { isSystemError, stat } from './files';
import { fs } from './fs';

/** Undefined when there is none. */
export function readConfigText(file: string): string | undefined {
  try {
    const stats = stat(file);
    if (!stats) return undefined;
    if (!stats.isFile()) throw new UserError(`${file} is not a file.`);
    if (stats.size > LIMITS.configBytes) throw new UserError(`${file} is over ${LIMITS.configBytes / 2 ** 20} MB.`);
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    throw isSystemError(error) ? new UserError(`${file} cannot be read: ${errorMessage(error)}.`) : error;
  }
}
