import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export function skillText(name, body = `Steps for ${name}.\n`) {
  return `---\nname: ${name}\ndescription: Works with ${name}. Use when asked about ${name}.\n---\n${body}`;
}

/** Removed when the test ends. */
export function tempFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'skillkeep-test-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Writes `{ 'a/b.md': 'text', c: { 'd.md': bytes } }` below a folder. */
export function writeFiles(folder, files) {
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    const file = path.resolve(folder, name);
    if (typeof content === 'string' || Buffer.isBuffer(content)) {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, content);
    } else writeFiles(file, content);
  }
}

/** Every entry below a folder with its inode and times. Two equal snapshots mean that nothing was written. */
export function snapshot(folder, into = {}) {
  for (const name of fs.readdirSync(folder)) {
    const entry = path.join(folder, name);
    const stats = fs.lstatSync(entry);
    into[entry] = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    if (stats.isDirectory()) snapshot(entry, into);
  }
  return into;
}
