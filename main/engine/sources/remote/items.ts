// Exchanges the items of the kinds that are on. Each is one file in the remote, merged from the version last agreed on.
import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { bareName, INSTRUCTIONS, KIND_IDS, KIND_WORDS, kindsOn } from '../../../../shared/kinds';
import { abridged, listed, nameKey } from '../../../../shared/text';
import { LIMITS } from '../../../core/limits';
import { mergeExactly } from '../../../core/merge';
import { nameProblem } from '../../../core/names';
import { folderAt } from '../../../core/source-listing';
import { asSkill, sha256, type Tree } from '../../../core/tree';
import { realPath } from '../../../disk/files';
import { isInside } from '../../../disk/host';
import type { RemoteRepository } from '../../../disk/remote-repository';
import { ITEMS_FOLDER } from '../../../disk/remote-copy';
import { commitSnapshot, type Snapshot } from '../../../disk/snapshot';
import { type Agreed, readAllowed } from '../../../disk/source-records';
import type { Index } from '../../index';
import { problemWith, textOfTree, treeOfText } from '../../items/documents';
import { contentOfText, KindView } from '../../items/view';
import type { Agreement } from './agreement';
import { newRisk } from './incoming';
import { secretsLeaving, withheldFor } from './outgoing';
import type { Plan } from './plan';
import type { RemoteSide, RemoteSkill } from './sides';

/** Without a text, a removal. */
interface Move {
  key: string;
  name: string;
  text?: string;
}

export interface ItemPlan extends Pick<Plan, 'conflicts' | 'withheld' | 'waiting' | 'agreed' | 'notes'> {
  pulls: (Move & { view: KindView })[];
  /** `path` is its file in the remote. */
  pushes: (Move & { path: string })[];
}

/** One item, here, in the remote and when the two last agreed. */
interface Standing {
  view: KindView;
  key: string;
  name: string;
  remote?: RemoteSkill;
  base?: Agreed;
  ours?: string;
  theirs?: string;
  common?: string;
}

const extensionOf = ({ kind: { home } }: KindView): string => (home.at === 'entry' ? `.${home.syntax}` : '.md');

/** A server's name may hold anything, a slash included. */
const escaped = (name: string): string =>
  name.replace(/^\.|[%/\\:*?"<>|\p{Cc}]/gu, (one) => `%${one.charCodeAt(0).toString(16).padStart(2, '0')}`);
const unescaped = (name: string): string =>
  name.replace(/%([\da-f]{2})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

/** By key. */
function remoteItems(
  view: KindView,
  { listing, commit }: Snapshot,
): Map<string, RemoteSkill & { name: string; size: number }> {
  const folder = `${ITEMS_FOLDER}/${view.kind.id}`;
  const found = [...(folderAt(listing, folder) ?? [])].flatMap(([file, entry]) => {
    if (entry.kind !== 'file' || !file.endsWith(extensionOf(view))) return [];
    const name = `${view.kind.id}/${unescaped(path.posix.basename(file, extensionOf(view)))}`;
    return [
      [
        nameKey(name),
        { name, path: `${folder}/${file}`, signature: entry.id, commit: commit!, size: entry.size },
      ] as const,
    ];
  });
  return new Map(found);
}

async function textIn(snapshot: Snapshot, { signature }: RemoteSkill): Promise<string | undefined> {
  const [bytes] = await snapshot.read([signature]);
  return isUtf8(bytes!) ? bytes!.toString() : undefined;
}

const versionOfText = (text: string | undefined): string | undefined =>
  text === undefined ? text : contentOfText(text).version;

/** A clause, if the remote's item cannot be written here. */
function unfitName({ kind, index }: KindView, name: string): string | undefined {
  const bare = bareName(name);
  if (kind.home.at === 'file') return name === INSTRUCTIONS ? undefined : 'there can be only one such file';
  const isUnfit = /^\.|[/\\]/.test(bare) || nameProblem(bare, index.host.platform);
  return !bare || (kind.home.at === 'folder' && isUnfit) ? 'this system does not allow its name' : undefined;
}

/** A clause, if the remote's change has to be asked about first. */
function reasonToWait(
  { view, name, ours, theirs }: Standing,
  merged: string | undefined,
  allowRisky?: boolean,
): string | undefined {
  const { kind, index } = view;
  const known = new Set(ours === undefined ? [] : kind.runs(ours));
  const fresh = [...new Set([theirs, merged].flatMap((text) => (text ? kind.runs(text) : [])))].filter(
    (one) => !known.has(one),
  );
  const file = realPath(view.addressOf(name).path);
  const reasons = [
    fresh.length > 0 && `it would newly use ${abridged(fresh, 10)}`,
    theirs && !allowRisky && newRisk(bareName(name), asSkill(theirs), [ours === undefined ? undefined : asSkill(ours)]),
    !isInside(file, realPath(index.places.folder)) && `it would change ${file}, outside the library`,
  ];
  return listed(reasons.filter((reason) => typeof reason === 'string')) || undefined;
}

/** What both sides should hold. Null where they clash. An edit beats a removal. */
function mergedText({ view, name, ours, theirs, common, base }: Standing): string | undefined | null {
  if (ours === theirs || (base && versionOfText(ours) === base.version)) return theirs;
  if (theirs === undefined || theirs === common) return ours;
  if (ours === undefined) return theirs;
  const [left, right, ancestor] = [ours, theirs, common].map((text) => treeOfText(view, name, text));
  const text = textOfTree(mergeExactly(left!, right!, common === undefined ? undefined : ancestor).tree);
  return text === undefined || problemWith(view, name, text) ? null : text;
}

function decideItem(
  plan: ItemPlan,
  standing: Standing,
  pull: number,
  allowed: ReadonlySet<string>,
  allowRisky?: boolean,
): void {
  const { view, key, name, remote, base, ours, theirs, common } = standing;
  const tree = (text: string | undefined): Tree | undefined =>
    text === undefined ? undefined : treeOfText(view, name, text);
  const merged = mergedText(standing);
  const why = merged === ours ? undefined : reasonToWait(standing, merged ?? undefined, allowRisky);
  // Consent is to this content and these reasons.
  const permit = why && sha256([key, remote?.signature, why].join('\0')).slice(0, 20);
  if (permit && !allowed.has(permit))
    return void plan.waiting.push({ key, name, place: name, why: why!, permit, tree: tree(theirs) });

  const agreed = remote && { ...remote, version: versionOfText(theirs)!, pull: base?.pull };
  if (merged === null)
    return void plan.conflicts.push({ key, name, other: tree(theirs)!, base: tree(common), to: agreed! });
  if (merged !== ours) plan.pulls.push({ view, key, name, text: merged });
  if (agreed) plan.agreed.set(key, { ...agreed, ...(merged !== ours && { pull }) });
  else plan.agreed.delete(key);
  if (merged === theirs) return;
  const version = versionOfText(merged)!;
  const objections = merged === undefined ? [] : secretsLeaving([...tree(merged)!], { version, before: tree(theirs) });
  const withheld = withheldFor(key, version, objections, allowed);
  const file = remote?.path ?? `${ITEMS_FOLDER}/${view.kind.id}/${escaped(bareName(name))}${extensionOf(view)}`;
  if (withheld) plan.withheld.push({ ...withheld, files: [], name });
  else plan.pushes.push({ key, name, text: merged, path: file });
}

export async function planItems(
  index: Index,
  repository: RemoteRepository,
  { snapshot }: RemoteSide,
  agreement: Agreement,
  allowRisky?: boolean,
): Promise<ItemPlan> {
  const plan: ItemPlan = {
    pulls: [],
    pushes: [],
    conflicts: [],
    withheld: [],
    waiting: [],
    agreed: new Map(agreement.items),
    notes: [],
  };
  const allowed = new Set(readAllowed(index.places));
  for (const view of KIND_IDS.map((id) => new KindView(index, id))) {
    const { kind, items, library, isOn } = view;
    const remotes = remoteItems(view, snapshot);
    if (!isOn) {
      if (remotes.size > 0)
        plan.notes.push(`The remote also has ${KIND_WORDS[kind.id].many}, which are not kept in step here.`);
      continue;
    }
    const bases = [...agreement.items.keys()].filter((key) => key.startsWith(`${kind.id}/`));
    for (const key of new Set([...items.keys(), ...remotes.keys(), ...bases])) {
      const [item, { name = item?.name ?? key, size = 0, ...there } = {}] = [items.get(key), remotes.get(key)];
      const remote = remotes.has(key) ? (there as RemoteSkill) : undefined;
      // A folder or a file of many items that is gone as a whole was lost, and not emptied.
      const base = library.exists || kind.home.at === 'file' ? agreement.items.get(key) : undefined;
      const isAsAgreed = base && remote?.signature === base.signature;
      if (isAsAgreed && versionOfText(item?.text) === base.version) continue;
      const theirs = remote && size <= LIMITS.documentBytes ? await textIn(snapshot, remote) : undefined;
      const obstacle =
        library.fault ??
        item?.fault ??
        (remote &&
          (unfitName(view, name) ??
            (theirs === undefined ? 'it is not text of at most 4 MB' : problemWith(view, name, theirs))));
      if (obstacle) {
        plan.notes.push(`${name} was left out: ${obstacle}.`);
        continue;
      }
      const common = isAsAgreed
        ? theirs
        : base && (await textIn(await commitSnapshot(repository.local, base.commit), base));
      const standing = { view, key, name: item?.name ?? name, remote, base, ours: item?.text, theirs, common };
      decideItem(plan, standing, agreement.pull + 1, allowed, allowRisky);
    }
  }
  return plan;
}

/** Once the pushes are in this commit, they are what the two agree on. */
export function agreeOnPushes(index: Index, { pushes, agreed }: ItemPlan, snapshot: Snapshot): void {
  const remotes = new Map(kindsOn(index.config).flatMap((id) => [...remoteItems(new KindView(index, id), snapshot)]));
  for (const { key, text } of pushes) {
    const { path: file, signature, commit } = remotes.get(key) ?? {};
    if (text === undefined) agreed.delete(key);
    else
      agreed.set(key, {
        path: file!,
        signature: signature!,
        commit: commit!,
        version: versionOfText(text)!,
        pull: agreed.get(key)?.pull,
      });
  }
}
