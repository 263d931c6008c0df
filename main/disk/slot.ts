import path from 'node:path';
import { errorCode, errorMessage } from '../../shared/errors';
import { LocalRule } from '../core/local';
import type { Slot } from '../core/reconcile';
import type { Present } from './apply';
import { isSystemError, linkTarget, lstat, realPath, stat } from './files';
import type { Host } from './host';
import { isSkillFolder } from './library';
import { UnreadableTree } from './listing';
import { type Known, type Scan, scanTree } from './tree';

function follow(
  link: string,
  host: Host,
  rule: LocalRule,
  library: string | undefined,
): Extract<Slot<Scan>, { kind: 'link' }>['leadsTo'] {
  try {
    if (!stat(link)) return 'nothing';
  } catch (error) {
    if (errorCode(error) === 'ELOOP') return 'nothing';
    throw error;
  }
  if (realPath(link) === library) return 'library';
  return isSkillFolder(link) ? scanTree(link, host, rule) : 'other';
}

/** What is in a slot now. `library` is the real path of the library's skill. */
export function readSlot(file: string, host: Host, rule: LocalRule, library?: string, known?: Known): Slot<Scan> {
  try {
    const stats = lstat(file);
    if (!stats) return { kind: 'absent' };
    if (stats.isSymbolicLink())
      return { kind: 'link', target: linkTarget(file), leadsTo: follow(file, host, rule, library) };
    if (!stats.isDirectory()) return { kind: 'other' };
    const content = scanTree(file, host, rule, known);
    return { kind: 'folder', content, hasLinks: content.links.size > 0, leftovers: content.leftovers };
  } catch (error) {
    if (error instanceof UnreadableTree) return { kind: 'unreadable', reason: error.reason };
    if (isSystemError(error)) return { kind: 'unreadable', reason: errorMessage(error) };
    throw error;
  }
}

/** The files that a harness finds in it, unless they are the library's own. */
export function contentOf(slot: Slot<Scan>): Scan | undefined {
  if (slot.kind === 'folder') return slot.content;
  return slot.kind === 'link' && typeof slot.leadsTo === 'object' ? slot.leadsTo : undefined;
}

export function presentOf(slot: Slot<Scan>): Present {
  if (slot.kind === 'folder') return { kind: 'folder', scan: slot.content };
  return slot.kind === 'link' ? { kind: 'link', target: slot.target } : { kind: 'absent' };
}

/** A plugin is installed and updated by its harness, even when it sits in a root or is linked from one. */
export function isPlugin(folder: string): boolean {
  const inHarnessCache = /[/\\]\.[\w-]+[/\\](plugins|extensions|plugin-skills)[/\\]/.test(realPath(folder));
  return inHarnessCache || (!isSkillFolder(folder) && lstat(path.join(folder, '.claude-plugin')) !== undefined);
}
