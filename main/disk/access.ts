import realFs from 'node:fs';
import path from 'node:path';
import { errorCode } from '../../shared/errors';
import { isAbsence } from './files';

/** The code with which a write in this folder, or its creation, would fail. */
export function writeFailure(folder: string): string | undefined {
  try {
    realFs.accessSync(folder, realFs.constants.W_OK);
    return realFs.statSync(folder).isDirectory() ? undefined : 'ENOTDIR';
  } catch (error) {
    return isAbsence(error) && path.dirname(folder) !== folder ? writeFailure(path.dirname(folder)) : errorCode(error);
  }
}
