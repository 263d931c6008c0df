// The `skillkeep` command of a desktop install: a small script that runs the command line on the app's own runtime.
import fs from 'node:fs';
import path from 'node:path';
import type { LauncherStatus } from '../../shared/bridge';
import type { Input } from '../../shared/commands';
import { UserError } from '../../shared/errors';
import { batchText, batchWord, shellWord } from '../../shared/quoting';
import type { Host } from './host';

const MARK = 'Written by the Skillkeep app.';

export interface Program {
  /** Electron's executable. */
  runtime: string;
  script: string;
}

/** Neither place needs an administrator. Windows has the first on every user's PATH. */
function launcherFile({ home, env, platform }: Host): string {
  return platform === 'win32'
    ? path.join(env.LOCALAPPDATA || path.join(home, 'AppData/Local'), 'Microsoft/WindowsApps/skillkeep.cmd')
    : path.join(home, '.local/bin/skillkeep');
}

function isOurs(file: string): boolean {
  const isFile = fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  return isFile && fs.readFileSync(file, 'utf8').includes(MARK);
}

function launcherText({ runtime, script }: Program, platform: NodeJS.Platform): string {
  if (platform === 'win32') {
    const variables = ['set ELECTRON_RUN_AS_NODE=1', 'set ELECTRON_NO_ASAR=1'];
    return batchText([`rem ${MARK}`, 'setlocal', ...variables, `${batchWord(runtime)} ${batchWord(script)} %*`]);
  }
  return `#!/bin/sh
# ${MARK}
ELECTRON_RUN_AS_NODE=1 ELECTRON_NO_ASAR=1 exec ${shellWord(runtime)} ${shellWord(script)} "$@"
`;
}

export function launcherStatus(host: Host): LauncherStatus {
  const file = launcherFile(host);
  const folder = path.dirname(file);
  const on = isOurs(file);
  const found = host.platform === 'win32' || host.env.PATH?.split(':').includes(folder);
  // An app started from the desktop cannot see what a shell's start-up files add.
  const note = `If your shell does not find skillkeep, add ${folder} to its PATH.`;
  return { on, path: file, ...(on && !found && { note }) };
}

/** What writes the launcher, or with null removes it. Another program's file of that name is left alone. */
export function launcherChange(host: Host, program: Program | null): Input<'system.install'> {
  const file = launcherFile(host);
  if (!program) return { label: 'Remove the skillkeep command', files: isOurs(file) ? [{ path: file }] : [] };
  if (/[/\\](\.mount_|AppTranslocation[/\\])/.test(program.runtime)) {
    throw new UserError(
      host.platform === 'darwin'
        ? 'Skillkeep is running from a temporary place. Move it to Applications, open it there and try again.'
        : 'An AppImage has no fixed place for the command to point to. Install the deb, tar.gz or npm package.',
    );
  }
  if (fs.lstatSync(file, { throwIfNoEntry: false }) && !isOurs(file)) {
    throw new UserError(`${file} already exists and was not written by this app. Remove it, or keep using it.`);
  }
  return {
    label: 'Install the skillkeep command',
    files: [{ path: file, text: launcherText(program, host.platform), mode: 0o755 }],
  };
}
