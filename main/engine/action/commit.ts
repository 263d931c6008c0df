import fs from 'node:fs';
import path from 'node:path';
import { UserError, errorMessage } from '../../../shared/errors';
import type { Step } from '../../../shared/status';
import { nameKey } from '../../../shared/text';
import type { SlotRecord } from '../../core/reconcile';
import { type Tree, differingPaths } from '../../core/tree';
import { type Change, type StoredContent, dropAction, storeAction } from '../../disk/actions';
import { isSystemError, linkTarget, realPath, unlessFailing } from '../../disk/files';
import { LIBRARY_ORIGIN } from '../../disk/history';
import { type Host, isInside } from '../../disk/host';
import { type PathContent, fileHistoryName, isFileHistory, readPath, writePath } from '../../disk/path-content';
import type { Memory, SkillRecord } from '../../disk/state';
import { readTree } from '../../disk/tree';
import type { PassRequest, Workshop } from '../pass/run';
import type { Draft, Put } from './draft';

export function stored(held: PathContent): StoredContent {
  return 'version' in held ? { kind: held.kind, version: held.version, links: held.links } : held;
}

function identityOf(content: StoredContent): string {
  if (content.kind === 'absent') return '';
  return content.kind === 'link' ? content.target : content.version;
}

export function isSame(a: StoredContent, b: StoredContent): boolean {
  return a.kind === b.kind && identityOf(a) === identityOf(b);
}

/** The content that a stored action names. */
export function recalled({ history }: Workshop, { name, path: file }: Change, content: StoredContent): PathContent {
  if (!('version' in content)) return content;
  const files = history.of(name).tree(content.version);
  if (!files) throw new UserError(`History no longer has what ${file} held, so it cannot be put back.`);
  return { ...content, files };
}

interface Write {
  put: Put;
  change: Change;
}

/** What an action comes to, given the disk as it is now. */
interface Effects {
  writes: Write[];
  /** Everything that undo must know. */
  changes: Change[];
  /** The records that differ afterwards, by key. */
  records: Map<string, SkillRecord>;
  steps: Step[];
}

/** A file that a skill links to may be shared with others, so a write to it is a step of its own. */
function writesBehindLinks({ path: folder, held, name }: Put, before: StoredContent, host: Host): Step[] {
  if (held.kind !== 'tree' || before.kind !== 'tree' || !before.links) return [];
  const now = readTree(folder, host);
  const lost = [...now.keys()].filter((file) => !held.files.has(file));
  const isBehind = (link: string) => (file: string) => file === link || file.startsWith(`${link}/`);
  const kept = before.links.map(([link]) => link).filter((link) => !lost.some(isBehind(link)));
  const written = differingPaths(now, held.files).filter((file) => kept.some((link) => isBehind(link)(file)));
  return written.map((file) => ({
    kind: 'write',
    path: realPath(path.join(folder, file)),
    skill: name,
    harnesses: [],
  }));
}

const STEP_KINDS = { absent: 'remove', link: 'link', tree: 'write', file: 'write' } as const;

/** With `secure`, whatever would be displaced is made durable in history first. */
export function effectsOf(workshop: Workshop, draft: Draft, secure: boolean): Effects {
  const { host, state, history } = workshop;
  // What a feature keeps there is no step that a user would want to read.
  const stateFolder = realPath(workshop.places.state.path);
  const effects: Effects = { writes: [], changes: [], records: new Map(), steps: [] };
  const amend = (name: string, edit: (record: SkillRecord) => void): void => {
    const key = nameKey(name);
    const record = effects.records.get(key) ?? state.skills.get(key) ?? { name, slots: {} };
    const copy = { ...record, slots: { ...record.slots } };
    edit(copy);
    effects.records.set(key, copy);
  };
  const setSlot = (name: string, file: string, slot?: SlotRecord): void =>
    amend(name, ({ slots }) => {
      if (slot) slots[file] = slot;
      else delete slots[file];
    });
  const observe = (file: string, given: string, library?: string): Change => {
    const { held } = readPath(file, host);
    const name = held.kind === 'file' && !isFileHistory(given) ? fileHistoryName(file) : given;
    if (secure && 'version' in held) history.secure(name, held, library ? LIBRARY_ORIGIN : file);
    return { path: file, name, library, before: stored(held) };
  };

  for (const put of draft.puts.values()) {
    const { name, held, library } = put;
    const change = { ...observe(put.path, name, library), after: stored(held) };
    if (put.slot) setSlot(name, put.path, put.slot.record);
    // A skill that the user removes has not vanished, however many go at once.
    if (library && held.kind === 'absent' && state.skills.get(nameKey(name))?.library?.path === library) {
      amend(name, (record) => delete record.library);
    }
    const lacksLinks = 'links' in held && held.links !== undefined;
    if (isSame(change.before, change.after) && !lacksLinks) continue;
    if (library && draft.picture.hold?.cause === 'git') {
      throw new UserError(
        `The library is in the middle of a git ${draft.picture.hold.operation}. Finish or abort that first.`,
      );
    }
    if (!put.slot) effects.steps.push(...writesBehindLinks(put, change.before, host));
    effects.writes.push({ put, change });
    effects.changes.push(change);
    if (isInside(put.path, stateFolder)) continue;
    effects.steps.push({
      kind: STEP_KINDS[held.kind],
      path: library ?? put.path,
      ...(!isFileHistory(change.name) && { skill: name }),
      harnesses: [],
    });
  }

  for (const [file, { name, version, hub }] of draft.claims) {
    const record = state.skills.get(nameKey(name))?.slots[file];
    const change = { ...observe(file, name), record };
    const { before } = change;
    if (before.kind === 'tree' && before.version !== version && !record?.modeless) {
      throw new UserError(`${file} has changed since it was shown. Look at it again.`);
    }
    const project = draft.picture.layout.roots.get(path.dirname(file))?.project?.real ?? record?.project;
    const ours: SlotRecord =
      before.kind === 'link' ? { method: 'link', target: linkTarget(file) } : { method: 'mirror', base: version };
    setSlot(name, file, { ...ours, claimed: true, hub: hub || record?.hub, project, modeless: record?.modeless });
    effects.changes.push(change);
  }

  // Undoing an accepted loss brings the skill back.
  for (const key of draft.releases) {
    const { name, library } = state.skills.get(key)!;
    const { before: after, ...change } = observe(library!.path, name);
    effects.changes.push({
      ...change,
      library: library!.path,
      before: { kind: 'tree', version: library!.summary.version },
      after,
    });
    amend(name, (record) => delete record.library);
  }
  return effects;
}

/** The world after the action, for a pass that only looks. */
export function supposing({ state }: Workshop, draft: Draft, effects: Effects): PassRequest['supposed'] {
  const library = new Map<string, Tree | string | null>();
  for (const { library: file, held } of draft.puts.values()) {
    if (!file) continue;
    if (held.kind === 'absent') library.set(file, null);
    else library.set(file, held.kind === 'link' ? held.target : held.files);
  }
  const records = new Map([...state.skills, ...effects.records]);
  return { configText: draft.configText, library, records, memory: { ...state.memory, ...draft.memory } };
}

/** Takes back one write of an action that failed. Says whether it could. */
function putBack(workshop: Workshop, { put, change }: Write): boolean {
  const isBack = unlessFailing(() => {
    const { held, present } = readPath(put.path, workshop.host);
    // Someone may have saved there in the meantime.
    if ('version' in held) workshop.history.secure(change.name, held, put.path);
    if (!isSame(stored(held), change.before))
      writePath(workshop, put.path, recalled(workshop, change, change.before), present, !put.slot);
    return true;
  });
  return isBack ?? false;
}

/** Writes all of it or none. It is stored first, so that even half an action, left by a crash, can be undone. */
export function commit(workshop: Workshop, draft: Draft, { writes, changes, records }: Effects): boolean {
  const { host, state, staging, places } = workshop;
  const keys = Object.keys(draft.memory) as (keyof Memory)[];
  const memory = keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, state.memory[key]])) : undefined;
  const isUndoable = !draft.undoes && (changes.length > 0 || memory !== undefined);
  const file = isUndoable
    ? storeAction(places.state.path, { label: draft.label, at: Date.now(), changes, memory })
    : undefined;
  const begun: Write[] = [];
  try {
    if (draft.createsLibrary) fs.mkdirSync(draft.library, { recursive: true });
    for (const write of writes) {
      const { put, change } = write;
      const { held, present } = readPath(put.path, host);
      if (!isSame(stored(held), change.before)) throw new UserError(`${put.path} has just changed. Try again.`);
      begun.push(write);
      writePath(workshop, put.path, put.held, present, !put.slot);
    }
  } catch (error) {
    const undone = begun
      .reverse()
      .map((write) => putBack(workshop, write))
      .every(Boolean);
    if (file && undone) dropAction(file);
    if (!isSystemError(error)) throw error;
    throw new UserError(
      `${draft.label} failed: ${errorMessage(error)}. ${undone ? 'Nothing was changed.' : 'What it replaced is in history.'}`,
    );
  } finally {
    staging.close();
  }
  for (const record of records.values()) state.put(record);
  state.remember(draft.memory);
  if (draft.undoes) dropAction(draft.undoes);
  return isUndoable;
}
