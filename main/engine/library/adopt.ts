// `onNew: adopt`: imports the low-risk skills that appear in the roots, as when an agent writes one.
import path from 'node:path';
import { kindOf } from '../../../shared/kinds';
import { readHeader } from '../../core/header';
import { skillBytes } from '../../core/tree';
import { UnreadableTree } from '../../disk/listing';
import { scanTree } from '../../disk/tree';
import type { Action } from '../action/action';
import { withDismissed } from '../index/findings';
import type { Report } from '../index/report';
import type { Engine } from '../instance';
import { planImport } from './import';
import { riskAt } from './offers';

/** An agent writes a skill file by file, and all of it must be scanned. It is shorter than a notification's pause. */
const LEFT_ALONE_MS = 3000;

async function isReady(engine: Engine, report: Report, folder: string, waits: boolean): Promise<boolean> {
  try {
    const scan = scanTree(folder, engine.host);
    const readyAt = [...scan.stats.values()].reduce((last, { ctimeMs }) => Math.max(last, ctimeMs), 0) + LEFT_ALONE_MS;
    if (waits && readyAt > Date.now()) report.revisitAt = readyAt;
    if (waits && readyAt > Date.now()) return false;
    const { risk } = await riskAt(engine, folder, scan);
    const { name, description } = readHeader(skillBytes(scan.files));
    // A backup, or an installer's staging folder, declares another name than its own.
    return (risk === 'none' || risk === 'low') && Boolean(description) && name === path.basename(folder);
  } catch (error) {
    if (error instanceof UnreadableTree) return false;
    throw error;
  }
}

/** Says whether there is any. With `waits`, a skill that has only just changed is looked at again later. */
export async function planAdoption(action: Action, engine: Engine, waits: boolean): Promise<boolean> {
  const { index } = action;
  const dismissed = new Set(index.state.memory.dismissed);
  const ready = new Map<string, string[]>();
  for (const [, report] of index.reports.notable()) {
    const offers = report.findings.filter((one) => one.cause === 'unmanaged').filter(({ skill }) => !kindOf(skill!));
    const copies = offers.filter(({ skill }) => skill === offers[0]!.skill);
    const isOpen =
      copies.length > 0 && copies.every(({ id, version }) => !dismissed.has(id) && version === copies[0]!.version);
    if (isOpen && (await isReady(engine, report, copies[0]!.copy, waits)))
      ready.set(
        copies[0]!.copy,
        copies.map(({ id }) => id),
      );
  }
  if (ready.size === 0) return false;
  const { imported } = await planImport(action, engine, index, { paths: [...ready.keys()] });
  // Outside the action, so that a skill whose import is undone is not imported again.
  const ids = [...ready].flatMap(([folder, some]) => (imported.includes(path.basename(folder)) ? some : []));
  index.state.remember({ dismissed: withDismissed(index.state.memory, ids) });
  return imported.length > 0;
}
