import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { SKILL_FILE } from '../../core/tree';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const pending = new Set<() => void>();

function cleanUp(): void {
  // Newest first, so a client ends before its folder is removed.
  for (const step of [...pending].reverse()) step();
  pending.clear();
  listen('off');
}

function interrupted(signal: NodeJS.Signals): void {
  cleanUp();
  // Listening replaced the default, which is to end.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

function listen(how: 'on' | 'off'): void {
  process[how]('exit', cleanUp);
  for (const signal of SIGNALS) process[how](signal, interrupted);
}

/** A client has its own process group, so Ctrl-C does not reach it. Returns what cancels the step. */
export function onInterrupt(step: () => void): () => void {
  if (pending.size === 0) listen('on');
  pending.add(step);
  return () => {
    pending.delete(step);
    if (pending.size === 0) listen('off');
  };
}

/** Lends an empty private folder, by its real path. */
export async function withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'skillkeep-verify-')));
  const remove = (): void => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  const forget = onInterrupt(remove);
  try {
    return await work(folder);
  } finally {
    forget();
    remove();
  }
}

/** An empty repository, so that a client which climbs to the git root reads nothing from the folders above. */
export function emptyProject(scratch: string): string {
  const project = path.join(scratch, 'project');
  for (const name of ['objects', 'refs']) fs.mkdirSync(path.join(project, '.git', name), { recursive: true });
  fs.writeFileSync(path.join(project, '.git', 'HEAD'), 'ref: refs/heads/main\n');
  return project;
}

/** A skill that does nothing. With `link`, also a link to it there. */
export function writeSkill(folder: string, description: string, link?: string): void {
  fs.mkdirSync(folder, { recursive: true });
  const text = `---\nname: ${path.basename(folder)}\ndescription: ${description}\n---\nDo nothing.\n`;
  fs.writeFileSync(path.join(folder, SKILL_FILE), text);
  if (link) fs.symlinkSync(folder, link, 'junction');
}
