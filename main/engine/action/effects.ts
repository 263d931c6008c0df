import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { Step } from '../../../shared/status';
import { nameKey } from '../../../shared/text';
import { LocalRule } from '../../core/local';
import type { SlotRecord } from '../../core/reconcile';
import { fitShape, foldersOf, sameShape, type Shaped } from '../../core/shape';
import {
  EMPTY_VERSION,
  type FileEntry,
  isBehind,
  type Manifest,
  type Shape,
  skillFileOf,
  type Tree,
  versionOf,
} from '../../core/tree';
import { type Change, stored, type StoredAction, type StoredContent, type Supplied } from '../../disk/actions';
import type { Present } from '../../disk/apply';
import { linkTarget, lstat, realPath } from '../../disk/files';
import { fileHistoryName, isSkillHistory, LIBRARY_ORIGIN, localHistoryName } from '../../disk/history';
import { isInside } from '../../disk/host';
import { innerTwins } from '../../disk/listing';
import { type Mirror, outlasts } from '../../disk/local-copies';
import { listLocal, readLocal } from '../../disk/local-files';
import { LocalRules } from '../../disk/local-rules';
import { type PathContent, readPath } from '../../disk/path-content';
import type { SkillRecord } from '../../disk/state';
import { isLibraryMove, type Supply, type Transfer } from '../../disk/transfer';
import type { Scan } from '../../disk/tree';
import { formerFolder, ruleForSlots } from '../pass/rules';
import type { PassRequest, Picture, Workshop } from '../pass/run';
import type { Draft, Put } from './draft';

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
  const files = content.version === EMPTY_VERSION ? new Map() : history.of(name).tree(content.version);
  if (!files) throw new UserError(`History no longer has what ${file} held, so it cannot be put back.`);
  return { ...content, files };
}

export interface Write {
  put: Put;
  change: Change;
  /** What tells the text at its path from local files. */
  rule: LocalRule;
  /** The mirror that stands there, with the copies of local files that it is to lose. */
  ends?: Mirror;
}

/** What an action comes to, given the disk as it is now. */
export interface Effects {
  writes: Write[];
  /** Everything that undo must know. */
  changes: Change[];
  transfers: NonNullable<StoredAction['transfers']>;
  /** The records that differ afterwards, by key. */
  records: Map<string, SkillRecord>;
  steps: Step[];
}

/** The files that a write changes behind links inside a skill, by their real paths. They may be shared with others. */
export function writesBehindLinks(folder: string, now: Scan, next: Manifest): string[] {
  const lost = [...now.files.keys()].filter((file) => !next.has(file));
  // A link goes rather than have a file deleted behind it, and those inside it go with it.
  const dropped = [...now.links.keys()].filter((link) => lost.some(isBehind(link)));
  const kept = [...now.links.keys()].filter((link) => !dropped.some((outer) => isBehind(outer)(link)));
  const differs = ([file, { digest, executable }]: [string, FileEntry]): boolean =>
    now.files.get(file)?.digest !== digest || now.files.get(file)!.executable !== executable;
  return [...next]
    .filter((entry) => kept.some((link) => isBehind(link)(entry[0])) && differs(entry))
    .map(([file]) => realPath(path.join(folder, file)));
}

/** The rule by which a path that an action writes is read. */
export function ruleOf(
  workshop: Workshop,
  picture: Picture,
  { path: file, name, library, slot }: Pick<Put, 'path' | 'name' | 'library' | 'slot'>,
): LocalRule {
  return slot ? ruleForSlots(workshop, picture, name, file) : new LocalRules(workshop.host).at(library ?? file, file);
}

/** A file and a link to it in the same skill are one, so a change to either is a change to both. */
function alongLinks(folder: string, now: Scan, tree: Tree): Tree {
  const twins = innerTwins(folder, now);
  const next = new Map(twins.size > 0 ? tree : []);
  const isChanged = (file: string): boolean => next.get(file)?.digest !== now.files.get(file)?.digest;
  for (const [link, real] of twins)
    if (next.has(link) && next.has(real) && !isChanged(real)) next.set(real, next.get(link)!);
  for (const [link, real] of twins)
    if (next.has(link) && next.has(real) && !isChanged(link)) next.set(link, next.get(real)!);
  return twins.size > 0 ? next : tree;
}

/** Its modes and empty folders are fitted to what is there. An undo takes back only what its action, or a slot's last write (`given`), did to them. */
function fitted(
  { path: folder, held: planned, slot, undoes }: Put,
  now: PathContent,
  present: Present,
  given?: Shape,
): PathContent {
  if (planned.kind !== 'tree') return planned;
  const files = present.kind === 'folder' && !slot ? alongLinks(folder, present.scan, planned.files) : planned.files;
  const held = files === planned.files ? planned : { ...planned, files, version: versionOf(files) };
  const actual = now.kind === 'tree' ? now : undefined;
  const after = undoes?.after;
  const base = undoes && (after?.kind === 'tree' ? after.shape : (given ?? actual?.shape));
  return { ...held, shape: fitShape(actual, held, base) };
}

function changesNothing(now: PathContent, next: PathContent): boolean {
  if (next.kind === 'absent') return now.kind === 'absent';
  if (now.kind !== 'tree' || next.kind !== 'tree') return isSame(now, next);
  const lacks = next.links?.some(([link]) => !now.links?.some(([there]) => there === link));
  return now.version === next.version && sameShape(now.shape, next.shape) && !lacks;
}

/** A slot keeps the copies of local files that its next record knows too, as the pass has left them. The rest go. */
function slotChange(
  workshop: Workshop,
  picture: Picture,
  { path: file, name, held, slot }: Put,
  current: SlotRecord | undefined,
): { ends?: Mirror; record?: SlotRecord } {
  const next = slot!.record;
  const known = new Set(held.kind === 'tree' && next?.method === 'mirror' ? next.local?.map(([entry]) => entry) : []);
  const kept = current?.local?.filter(([entry]) => known.has(entry));
  const record = next && { ...next, local: kept?.length ? kept : undefined };
  if (!current) return { record };
  const original = picture.library.skills.get(nameKey(name))?.real ?? formerFolder(workshop, picture, name);
  const copies = current.local?.filter(([entry, , , found]) => !found && !known.has(entry));
  return { ends: { path: file, original, copies }, record };
}

const STEP_KINDS = { absent: 'remove', link: 'link', tree: 'write', file: 'write' } as const;

/** With `secure`, the files that a supply replaces are made durable in history first. */
function suppliedOf({ host, history }: Workshop, supply: Supply, secure: boolean): Supplied {
  const { name, folder, expected, content } = supply;
  const old = [...expected.keys()].filter((file) => content.files.has(file));
  const { files, shape } = old.length > 0 ? readLocal(folder, listLocal(folder, old), host) : content;
  const replaced = old.length > 0 ? versionOf(files) : undefined;
  if (secure && replaced) history.secure(localHistoryName(name), { version: replaced, files, shape }, folder);
  return {
    op: 'supply',
    name,
    folder,
    files: [...content.files].map(([file, { digest }]) => [file, digest]),
    folders: [...foldersOf(content)].filter(
      (inner) => inner && (!lstat(folder)?.isDirectory() || !lstat(path.join(folder, inner))),
    ),
    replaced,
  };
}

function transferSteps(what: Transfer): Step[] {
  if (what.op === 'supply') return [{ kind: 'write', path: what.folder, skill: what.name, harnesses: [] }];
  const left: Step[] = isLibraryMove(what) ? [{ kind: 'remove', path: what.from, harnesses: [] }] : [];
  return [{ kind: 'write', path: what.to, skill: what.name, harnesses: [] }, ...left];
}

/** With `secure`, whatever would be displaced is made durable in history first. */
export function effectsOf(workshop: Workshop, draft: Draft, secure: boolean): Effects {
  const { host, state, history } = workshop;
  const { picture } = draft;
  // What a feature keeps there is no step that a user would want to read.
  const stateFolder = realPath(workshop.places.state.path);
  const effects: Effects = { writes: [], changes: [], transfers: [], records: new Map(), steps: [] };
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
  const observe = (
    file: string,
    given: string,
    rule?: LocalRule,
    library?: string,
  ): { change: Change } & ReturnType<typeof readPath> => {
    const { held, present } = readPath(file, host, rule);
    const name = held.kind === 'file' && isSkillHistory(given) ? fileHistoryName(file) : given;
    if (secure && 'version' in held && held.files.size > 0) history.secure(name, held, library ? LIBRARY_ORIGIN : file);
    return { change: { path: file, name, library, before: stored(held) }, held, present };
  };

  for (const planned of draft.puts.values()) {
    const { name, library } = planned;
    const rule = ruleOf(workshop, picture, planned);
    const { held: now, present, change: seen } = observe(planned.path, name, rule, library);
    const current = planned.slot && state.skills.get(nameKey(name))?.slots[planned.path];
    const put = { ...planned, held: fitted(planned, now, present, current?.shape) };
    const { held } = put;
    const last = library ? state.skills.get(nameKey(name))?.library : undefined;
    const change: Change = { ...seen, after: stored(held), ...(last && { known: true }) };
    const { ends, record } = put.slot ? slotChange(workshop, picture, put, current) : {};
    if (ends && held.kind === 'link' && present.kind === 'folder' && outlasts(ends, present.scan)) {
      draft.notes.push(`${put.path} stays a copy, since it has local files of its own.`);
      continue;
    }
    if (put.slot) {
      Object.assign(change, { slot: true, record: current });
      setSlot(name, put.path, record);
    }
    // A skill that the user removes has not vanished, however many go at once.
    const endsSkill = held.kind === 'absent' || (held.kind === 'tree' && !skillFileOf(held.files));
    if (last && last.path === library && endsSkill && !put.undoes?.known) {
      amend(name, (record) => delete record.library);
    }
    if (changesNothing(now, held) && !ends?.copies?.length) continue;
    if (library && picture.hold?.cause === 'git') {
      throw new UserError(
        `The library is in the middle of a git ${picture.hold.operation}. Finish or abort that first.`,
      );
    }
    effects.writes.push({ put, change, rule, ends });
    effects.changes.push(change);
    if (isInside(put.path, stateFolder)) continue;
    const isThrough = !put.slot && held.kind === 'tree' && present.kind === 'folder';
    for (const file of isThrough ? writesBehindLinks(put.path, present.scan, held.files) : []) {
      effects.steps.push({ kind: 'write', path: file, skill: name, harnesses: [] });
    }
    if (library && library !== put.path) draft.notes.push(`${library} leads to ${put.path}, so that is what changes.`);
    const skill = isSkillHistory(change.name) && { skill: name };
    effects.steps.push({ kind: STEP_KINDS[held.kind], path: put.path, ...skill, harnesses: [] });
  }

  const named = new Set(effects.steps.map((step) => step.path));
  for (const what of draft.transfers) {
    effects.transfers.push(what.op === 'carry' ? what : suppliedOf(workshop, what, secure));
    for (const step of transferSteps(what)) if (!named.has(step.path) && named.add(step.path)) effects.steps.push(step);
  }

  for (const [file, { name, version, hub, rule = ruleForSlots(workshop, picture, name, file) }] of draft.claims) {
    const record = state.skills.get(nameKey(name))?.slots[file];
    const { present, change: seen } = observe(file, name, rule);
    const change = { ...seen, record };
    const copies = new Set(record?.local?.map(([entry]) => entry));
    const own = present.kind === 'folder' ? present.scan.local.filter((entry) => !copies.has(entry)) : [];
    const { before } = change;
    if (before.kind === 'tree' && before.version !== version && !record?.modeless) {
      throw new UserError(`${file} has changed since it was shown. Look at it again.`);
    }
    const project = picture.layout.roots.get(path.dirname(file))?.project?.real ?? record?.project;
    const ours: SlotRecord =
      before.kind === 'link'
        ? { method: 'link', target: linkTarget(file) }
        : {
            method: 'mirror',
            base: version,
            shape: 'shape' in before ? before.shape : undefined,
            local: record?.local,
          };
    setSlot(name, file, {
      ...ours,
      own: own.length > 0 ? own : undefined,
      claimed: true,
      hub: hub || record?.hub,
      project,
      modeless: record?.modeless,
    });
    effects.changes.push(change);
  }

  // Undoing an accepted loss brings the skill back.
  for (const key of draft.releases) {
    const { name, library } = state.skills.get(key)!;
    const { before: after, ...change } = observe(library!.path, name).change;
    const { version } = library!.summary;
    const { shape, links } = history.of(name).entries.findLast((entry) => entry.version === version) ?? {};
    effects.changes.push({ ...change, library: library!.path, before: { kind: 'tree', version, shape, links }, after });
    amend(name, (record) => delete record.library);
  }
  return effects;
}

/** The world after the action, for a pass that only looks. */
export function supposing({ state }: Workshop, draft: Draft, effects: Effects): PassRequest['supposed'] {
  const library = new Map<string, Shaped | string | null>();
  const move = draft.transfers.find(isLibraryMove);
  for (const skill of move ? draft.picture.library.skills.values() : []) {
    library.set(path.join(move!.to, path.relative(move!.from, skill.path)), skill.real);
  }
  const written = new Map(effects.writes.map(({ put }) => [put.path, put.held]));
  for (const { library: file, path: place, held: planned } of draft.puts.values()) {
    const held = written.get(place) ?? planned;
    if (!file) continue;
    if (held.kind === 'link') library.set(file, path.resolve(path.dirname(file), held.target));
    else library.set(file, 'files' in held && skillFileOf(held.files) ? held : null);
  }
  const records = new Map([...state.skills, ...effects.records]);
  return { configText: draft.configText, library, records, memory: { ...state.memory, ...draft.memory } };
}
