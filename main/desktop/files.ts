import path from 'node:path';
import { app } from 'electron';

/** One of the app's own files, which in a package are inside its archive. */
export function appFile(...parts: string[]): string {
  return path.join(app.getAppPath(), ...parts);
}

/** One that a package keeps beside its archive, for code that runs with archives switched off. */
export function unpackedFile(...parts: string[]): string {
  return path.join(app.getAppPath().replace(/\.asar$/, '.asar.unpacked'), ...parts);
}
