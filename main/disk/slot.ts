import path from 'node:path';
import { errorCode, errorMessage, UserError } from '../../shared/errors';
import { type Address, isPart } from '../core/address';
import type { LocalRule } from '../core/local';
import type { Observed } from '../core/reconcile';
import { PartReader } from './containers/part';
import { type Present, readFile } from './containers/present';
import { isSystemError, linkTarget, lstat, realPath, stat } from './files';
import type { Host } from './host';
import { isSkillFolder } from './library';
import { UnreadableTree } from './listing';
import { type Known, type Scan, scanTree } from './tree';

/** What is in a slot. Any kind but `other` and `unreadable` is also what a write there expects. */
export type ObservedSlot = Exclude<Observed<Scan>, { kind: 'file' }> | Extract<Present, { kind: 'file' }>;

function follow(
  link: string,
  host: Host,
  rule: LocalRule,
  library: string | undefined,
): Extract<ObservedSlot, { kind: 'link' }>['leadsTo'] {
  try {
    if (!stat(link)) return 'nothing';
  } catch (error) {
    if (errorCode(error) === 'ELOOP') return 'nothing';
    throw error;
  }
  if (realPath(link) === library) return 'library';
  return isSkillFolder(link) ? scanTree(link, host, rule) : 'other';
}

interface AtHand {
  /** The real path of the library's skill. */
  library?: string;
  known?: Known;
  parts?: PartReader;
}

/** What is in a slot now. */
export function readSlot(address: Address, host: Host, rule: LocalRule, atHand: AtHand = {}): ObservedSlot {
  const { library, known, parts } = atHand;
  const { path: file } = address;
  try {
    if (isPart(address)) return (parts ?? new PartReader()).read(address) as ObservedSlot;
    const stats = lstat(file);
    if (!stats) return { kind: 'absent' };
    if (address.at === 'file') return stats.isFile() ? (readFile(file, stats) as ObservedSlot) : { kind: 'other' };
    if (stats.isSymbolicLink())
      return { kind: 'link', target: linkTarget(file), leadsTo: follow(file, host, rule, library) };
    if (!stats.isDirectory()) return { kind: 'other' };
    const content = scanTree(file, host, rule, known);
    return { kind: 'folder', content, hasLinks: content.links.size > 0, leftovers: content.leftovers };
  } catch (error) {
    if (error instanceof UnreadableTree) return { kind: 'unreadable', reason: error.reason };
    if (isSystemError(error) || error instanceof UserError) return { kind: 'unreadable', reason: errorMessage(error) };
    throw error;
  }
}

/** The files that a harness finds in it, unless they are the library's own. */
export function contentOf(slot: ObservedSlot): Scan | undefined {
  if (slot.kind === 'folder') return slot.content;
  return slot.kind === 'link' && typeof slot.leadsTo === 'object' ? slot.leadsTo : undefined;
}

/** A plugin is installed and updated by its harness, even when it sits in a root or is linked from one. */
export function isPlugin(folder: string): boolean {
  const inHarnessCache = /[/\\]\.[\w-]+[/\\](plugins|extensions|plugin-skills)[/\\]/.test(realPath(folder));
  return inHarnessCache || (!isSkillFolder(folder) && lstat(path.join(folder, '.claude-plugin')) !== undefined);
}
