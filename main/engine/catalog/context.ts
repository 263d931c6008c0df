import path from 'node:path';
import { getOrCreate } from '../../../shared/collections';
import { UserError } from '../../../shared/errors';
import { refusal } from '../../../shared/findings/catalog';
import type { Finding } from '../../../shared/findings/finding';
import { byText } from '../../../shared/text';
import { needsQuotes, repairSkill } from '../../core/repair';
import { quoting } from '../../checks/validate/file';
import { idOf } from '../../core/address';
import { type Context, slotOf } from '../../core/catalog/context';
import type { Refused } from '../../core/catalog/troubles';
import type { Entry } from '../../core/catalog/view';
import { parseFrontmatter } from '../../core/frontmatter';
import { SWITCHES } from '../../core/item-keys';
import type { SlotRecord } from '../../core/reconcile';
import { sha256, SKILL_FILE, type Tree, treeFile } from '../../core/tree';
import { isSystemError, readBytes, realPlace, stat, unlessFailing } from '../../disk/files';
import type { Host } from '../../disk/host';
import { readStart } from '../../disk/root-survey';
import { readTree } from '../../disk/tree';
import type { Index } from '../index';
import { passFindings } from '../index/findings';

/** A skill's folder, or a skill that is one loose file. */
export function readCopy(place: string, host: Host): Tree {
  return stat(place)?.isFile() ? new Map([[SKILL_FILE, treeFile(readBytes(place))]]) : readTree(place, host);
}

function digestOf(place: string, host: Host): string {
  try {
    const files = [...readCopy(place, host)].map(([file, { textDigest }]) => `${file}\0${textDigest}`);
    return sha256(files.sort(byText).join('\0'));
  } catch (error) {
    // What cannot be read is not known to equal anything.
    if (error instanceof UserError || isSystemError(error)) return place;
    throw error;
  }
}

/** The records of the switches that Skillkeep has written. */
function switchRecords({ state }: Index): [id: string, record: SlotRecord][] {
  return [...state.others].flatMap(([key, { slots }]) => (key.startsWith(SWITCHES) ? Object.entries(slots) : []));
}

/** Dismissing a finding changes nothing here, since a cell says what is true. */
export function contextOf(index: Index, project?: string): Context {
  const findings = passFindings(index);
  const onSlots = findings.filter(({ kind }) => ['drift', 'conflict', 'collision'].includes(kind));
  const reported = new Map(onSlots.flatMap(({ kind, paths: [slot] }) => (slot ? [[realPlace(slot), kind]] : [])));
  const digests = new Map<string, string>();
  const ours = new Set(switchRecords(index).flatMap(([id, { found }]) => (found ? [] : id)));
  const switching = index.reports.notable().flatMap(([key, report]) => (key.startsWith(SWITCHES) ? report : []));
  const awaited = new Set(switching.flatMap(({ due }) => due.flatMap(({ harnesses }) => harnesses)));
  const disputed = new Set(
    switching.flatMap((report) =>
      report.findings.flatMap(({ harnesses, skill }) => harnesses.map((id) => `${id}/${skill}`)),
    ),
  );
  return {
    project,
    skill: (key) => index.skills.get(key),
    ruling: (key, harness, dir) => index.ruling(index.skills.get(key)!, harness, dir),
    hasMark: (key, mark) => index.slots(key).some((slot) => !slot.project && slot.marks?.includes(mark)),
    isOurs: ({ address }) => address !== undefined && ours.has(idOf(address)),
    isUnderWay: (entry, skill) =>
      isLeaving(index, entry) || awaited.has(entry.view.id) || disputed.has(`${entry.view.id}/${skill}`),
    reported: (place) => (reported.size > 0 ? reported.get(place) : undefined),
    digest: (place) => getOrCreate(digests, place, () => digestOf(place, index.host)),
  };
}

/** Whether the slot that holds an entry is about to be removed or written again. */
export function isLeaving({ reports }: Index, entry: Entry): boolean {
  return reports.get(entry.found.library?.key ?? '')?.due.some((step) => step.path === slotOf(entry)) ?? false;
}

/** Reads the file again, for the line at fault and the repairs on offer. */
export function explainRefusal({ skill, copy, entries }: Refused): Finding {
  const { file, realFile, header } = entries[0]!.found;
  const bytes = unlessFailing(() => readStart(realFile, header?.size ?? 0)) ?? Buffer.alloc(0);
  const frontmatter = parseFrontmatter(bytes);
  const unquoted = frontmatter.fields.find((field) => needsQuotes(field, frontmatter));
  const [problem] = frontmatter.problems;
  const tree = new Map([[file, treeFile(bytes)]]);
  return refusal({
    skill,
    copy,
    refusers: entries.map(({ view, reason }) => ({ id: view.id, name: view.name, reason: reason! })),
    line: unquoted?.line ?? problem?.line,
    advice: unquoted ? quoting(unquoted) : problem && `YAML says that ${problem.cause}.`,
    repairs: repairSkill(tree, path.basename(copy.path))?.repairs ?? [],
    // The frontmatter alone, so that a dismissed finding does not return with each edit of the body.
    content: frontmatter.text.slice(0, frontmatter.bodyOffset),
  });
}
