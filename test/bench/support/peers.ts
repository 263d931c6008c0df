import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { canGoOffline } from './processes';

/** Undefined when the program is not installed. */
export function versionOf(program) {
  if (!which.sync(program, { nothrow: true })) return undefined;
  return /\d+\.\d+(\.\d+)?/.exec(spawnSync(program, ['--version'], { encoding: 'utf8' }).stdout)?.[0];
}

/** A peer from npm as `{ version, command }`, or `{ missing }` with the reason that it cannot be run. */
export function npmPeer(name, { peers, peerNode }) {
  const folder = peers && path.join(peers, 'node_modules', name);
  if (!folder || !fs.existsSync(folder)) return { missing: `${name} is not installed under --peers` };
  if (!(Number.parseInt(versionOf(peerNode)) >= 22)) return { missing: `${name} needs a --peer-node of 22 or later` };
  if (!canGoOffline()) return { missing: `${name} is run only in a network namespace, and none can be made` };
  const { version, bin } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  return { version, command: [peerNode, path.join(folder, bin[name])] };
}
