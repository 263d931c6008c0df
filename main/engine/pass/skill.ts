import path from 'node:path';
import type { Finding } from '../../../shared/findings/finding';
import { damaged, leftOut, sameName, tooLarge, unmerged, unreadable } from '../../../shared/findings/library';
import type { FoundSkill } from '../../disk/library';
import { UnreadableTree } from '../../disk/listing';
import { captureHeldBack, captureText } from './capture';
import { placed, reconcileSlots } from './reconcile-slots';
import { emptyReport, type Report, reportingFailure, type Run } from './run';
import { strangers } from './strangers';
import { isEmptiedSkill, mayBeMidSave, type Reading, readSkill, scanOf, unmergedIn } from './subject';
import { respell } from './write';

/** A skill that cannot be read keeps its slots as they are. */
function frozen(run: Run, key: string, findings: Report['findings']): Report {
  const record = run.records.get(key);
  const slots = Object.entries(record?.slots ?? {}).map(([file, slot]) =>
    placed({ path: file, root: run.picture.layout.roots.get(path.dirname(file)), heard: false }, slot, false),
  );
  const report = { ...emptyReport(), slots, findings };
  if (record && run.mode !== 'look') reportingFailure(run, report, record.name, () => captureHeldBack(run, record));
  return report;
}

/** A state of a library skill that must not reach its mirrors. */
function harmTo(run: Run, library: Reading): Finding | undefined {
  const { name, path: folder } = library.skill;
  if (isEmptiedSkill(run, library)) return damaged(name, folder, library.scan.version, true);
  // A hold for git says as much already.
  const files = run.picture.hold ? [] : unmergedIn(run, library);
  return files.length > 0 ? unmerged(name, folder, files) : undefined;
}

function passLibrarySkill(run: Run, skill: FoundSkill, reading?: Reading): Report | undefined {
  const { key, name } = skill;
  try {
    const library = reading ?? readSkill(run, skill);
    const { scan, summary } = library;
    if (run.request.timing === 'eager' && mayBeMidSave(run, skill, scan.files)) return emptyReport();
    const harm = harmTo(run, library);
    if (harm) {
      const kept = frozen(run, key, [harm]);
      if (run.mode !== 'look') reportingFailure(run, kept, name, () => captureText(run, kept, library));
      return kept;
    }
    const report: Report = { ...emptyReport(), summary };
    if (summary.skipped) report.findings.push(leftOut(name, skill.path, summary.skipped));
    for (const rival of run.picture.library.rivals.get(key) ?? []) {
      report.findings.push(sameName(name, skill.path, rival.path, [scan.version, scanOf(run, rival).version]));
    }
    const record = run.records.get(key);
    if (record && record.name !== name && run.mode === 'write')
      reportingFailure(run, report, name, () => respell(run, record, name));
    return reconcileSlots(run, key, { name, library }, report);
  } catch (error) {
    if (!(error instanceof UnreadableTree)) throw error;
    if (error.why === 'changing') return undefined;
    return frozen(run, key, [(error.why === 'limit' ? tooLarge : unreadable)(name, error.folder, error.reason)]);
  }
}

function passOnce(run: Run, key: string, reading?: Reading): Report | undefined {
  const { library, hold } = run.picture;
  const { timing } = run.request;
  const skill = library.skills.get(key);
  if (skill) return passLibrarySkill(run, skill, reading);

  const record = run.records.get(key);
  if (!record) return timing === 'eager' ? emptyReport() : { ...emptyReport(), findings: strangers(run, key) };
  const { name, library: last } = record;
  if (last && library.frozen.get(key) === 'damaged')
    return frozen(run, key, [damaged(name, last.path, last.summary.version)]);
  // A skill that has left the library keeps its slots under a hold, and until the library has been quiet.
  const mayReturn = timing === 'eager' || (last !== undefined && (hold !== undefined || timing === 'settled'));
  if (library.frozen.has(key) || mayReturn) return frozen(run, key, []);
  return reconcileSlots(run, key, { name }, emptyReport());
}

/** Brings one name into step, or says why not. */
export function passSkill(run: Run, key: string, reading?: Reading): Report {
  // Enough for each root to turn out not to take links, and for a save to land in the middle.
  for (let tries = 0; tries < 4; tries++) {
    const report = passOnce(run, key, tries === 0 ? reading : undefined);
    if (report) return report;
  }
  const skill = run.picture.library.skills.get(key);
  const reason = 'its files keep changing, or one has a name that is not valid UTF-8';
  return frozen(run, key, [unreadable(skill?.name ?? key, skill?.path ?? run.picture.layout.library.real, reason)]);
}
