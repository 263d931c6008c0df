// Reads a harness's Markdown commands, which it lists among its skills.
import path from 'node:path';
import type { Command } from '../core/catalog/view';
import { namesIn, stat, unlessFailing } from './files';
import { headerIn } from './root-survey';

const MOST_DEPTH = 3;

/** One in a subfolder is named `folder:name`. */
export function commandsIn(folder: string, scope: Command['scope'], prefix = '', depth = 1): Command[] {
  return namesIn(folder).flatMap((entry) => {
    const file = path.join(folder, entry);
    const stats = unlessFailing(() => stat(file));
    if (stats?.isDirectory()) return depth < MOST_DEPTH ? commandsIn(file, scope, `${prefix}${entry}:`, depth + 1) : [];
    const header = stats?.isFile() && entry.endsWith('.md') && headerIn(file, stats.size);
    return header ? [{ name: prefix + entry.slice(0, -'.md'.length), path: file, scope, header }] : [];
  });
}
