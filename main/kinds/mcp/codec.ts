// Between the library's entry and a harness's. What the shared fields cannot carry goes into the harness's section.
import { isDeepStrictEqual } from 'node:util';
import { filtered } from '../../../shared/collections';
import type { ServerFacts } from '../../harnesses/kinds/mcp';
import { read, tidy, write, type Written } from './dialect';
import { isToolList, limitFields, limitsOf } from './restrictions';
import { unfilled } from './filled';
import { type Contested, type Secret, withoutSecrets } from './secrets';
import {
  coreFields,
  type Fields,
  fieldsOf,
  isBlank,
  isSwitchedOff,
  LIBRARY_SHAPE,
  sectionsOf,
  type Server,
  serverIn,
  spellingIn,
  type Texts,
} from './server';
import { referenceTo } from './variables';

export interface Target {
  id: string;
  facts: ServerFacts;
  isContested?: Contested;
}

const keysOf = (...maps: Fields[]): string[] => [...new Set(maps.flatMap(Object.keys))];

/** The fields of a library's entry that only the harness of the same shape reads. */
export function unsharedFields(entry: Fields): Fields {
  const shared = [...coreFields(LIBRARY_SHAPE), 'harnesses', 'disabled', 'enabled'];
  return filtered(entry, (_, key) => !shared.includes(key) && !isToolList(key));
}

export const isOffIn = (fields: Fields, { off = [] }: ServerFacts): boolean =>
  off.some(([field, value]) => fields[field] === value);

/** It is switched off everywhere, and this harness has no field that says so. */
export const isHeldOff = (entry: Fields, { off }: ServerFacts): boolean => isSwitchedOff(entry) && !off;

export const lacksLimits = (entry: Fields, { id, facts }: Target): boolean =>
  !sectionsOf(entry)[id] && !limitFields(limitsOf(entry), facts);

/** In a section, a field replaces the shared one, and `null` leaves it out. */
export function rendered(entry: Fields, { id, facts }: Target): Written {
  const { fields, obstacles } = write(serverIn(entry, LIBRARY_SHAPE), facts);
  const section = sectionsOf(entry)[id];
  const all = {
    ...fields,
    ...(facts.isLibraryShape && unsharedFields(entry)),
    ...(isSwitchedOff(entry) && Object.fromEntries(facts.off?.slice(0, 1) ?? [])),
    ...(section ?? limitFields(limitsOf(entry), facts)),
  };
  return {
    fields: tidy(all, facts),
    obstacles: new Map([...obstacles].filter(([field]) => !(field in (section ?? {})))),
  };
}

/** `own`, with each part that differs between `before` and `after`. The rest keeps the library's wording. */
function patched(own: Server, before: Server, after: Server): Server {
  if ((before.transport === 'stdio') !== (after.transport === 'stdio')) return after;
  const pick = <T>(mine: T, old: T, now: T): T => (isDeepStrictEqual(old, now) ? mine : now);
  const map = (part: 'env' | 'headers'): Texts =>
    Object.fromEntries(
      Object.entries(after[part]).map(([key, now]) => [
        key,
        (before[part][key] === now ? own[part][key] : undefined) ?? now,
      ]),
    );
  return {
    transport: pick(own.transport, before.transport, after.transport),
    target: pick(own.target, before.target, after.target),
    args: after.args.map((now) => own.args[before.args.indexOf(now)] ?? now),
    env: map('env'),
    headers: map('headers'),
  };
}

/** The entry with the shared fields that the harness's text changes. */
function withShared(entry: Fields, wanted: Fields, { id, facts }: Target): Fields {
  const own = serverIn(entry, LIBRARY_SHAPE);
  const plain = write(own, facts).fields;
  const isSameKind = (spellingIn(wanted, facts)?.[0] === 'stdio') === (own.transport === 'stdio');
  // An edit to a field that the section replaces is for this harness alone.
  const replaced = isSameKind ? coreFields(facts).filter((field) => field in (sectionsOf(entry)[id] ?? {})) : [];
  const shared = { ...wanted, ...Object.fromEntries(replaced.map((field) => [field, plain[field]])) };
  const server = patched(own, read(plain, facts), read(spellingIn(shared, facts) ? shared : wanted, facts));
  const [before, after] = [fieldsOf(own, LIBRARY_SHAPE), fieldsOf(server, LIBRARY_SHAPE)];
  const changed = keysOf(before, after).filter((key) => !isDeepStrictEqual(before[key], after[key]));
  const fields = Object.fromEntries(
    [...changed, ...(changed.includes('url') ? ['type'] : [])].map((key) => [key, after[key]]),
  );
  return filtered({ ...entry, ...fields }, (value) => value !== undefined);
}

function withSection(entry: Fields, id: string, section: Fields | undefined): Fields {
  const harnesses = filtered({ ...sectionsOf(entry), [id]: section }, (value) => value !== undefined);
  return filtered({ ...entry, harnesses }, (value, key) => key !== 'harnesses' || !isBlank(value));
}

/** The harness's entry with a reference in place of each secret. `filled` are the references that it had values for. */
export function cleaned(
  edited: Fields,
  source: Fields | undefined,
  name: string,
  target: Target,
): { fields: Fields; secrets: Secret[]; filled: string[] } {
  const { facts, isContested } = target;
  const known = source && { source, fields: rendered(source, target).fields };
  const filled: string[] = [];
  const own =
    known && facts.savesValues ? unfilled(edited, known.fields, (reference) => filled.push(reference)) : edited;
  return { ...withoutSecrets(own, name, (variable) => referenceTo(variable, facts), known, isContested), filled };
}

/** The library's entry after it has taken in the harness's. It is `source` itself if that changes nothing. */
export function absorbed(edited: Fields, source: Fields | undefined, name: string, target: Target): Fields {
  const { id, facts } = target;
  const current = source && rendered(source, target).fields;
  // A harness that has a server which a restriction would keep from it does not say what the library says.
  const isBarred = source !== undefined && (isHeldOff(source, facts) || lacksLimits(source, target));
  const isUnchanged = (some: Fields): boolean => !isBarred && isDeepStrictEqual(some, current);
  if (isUnchanged(tidy(edited, facts))) return source!;
  const { fields, secrets } = cleaned(edited, source, name, target);
  const wanted = tidy(fields, facts);
  if (isUnchanged(wanted)) return source!;
  const server = read(wanted, facts);

  // A server that was off when it was imported stays off everywhere, until it is switched on somewhere.
  const isOff = isOffIn(wanted, facts);
  let entry = source
    ? withShared(source, wanted, target)
    : { ...fieldsOf(server, LIBRARY_SHAPE), ...(isOff && { disabled: true }) };
  if (!isOff && isSwitchedOff(entry) && (!facts.off || isOffIn(current!, facts)))
    entry = filtered(entry, (_, key) => key !== 'disabled' && key !== 'enabled');
  const had = sectionsOf(entry)[id];
  if (facts.isLibraryShape) {
    const shared = unsharedFields(entry);
    const isShared = (key: string): boolean => !(key in (had ?? {})) && (key in shared || key in facts.fields);
    entry = {
      ...filtered(entry, (_, key) => !(key in shared) || !isShared(key)),
      ...filtered(wanted, (_, key) => isShared(key)),
    };
  }

  const plain = rendered(withSection(entry, id, {}), target);
  // Where the harness fills in no variable, a reference that stands for a secret is no text of its own to keep.
  const isLeft = (key: string): boolean =>
    secrets.length > 0 && !facts.opens && coreFields(facts).includes(key) && !(key in (had ?? {}));
  const isOwn = (key: string): boolean =>
    !isDeepStrictEqual(plain.fields[key], wanted[key]) ||
    (plain.obstacles.has(key) && (key in (had ?? {}) || !isDeepStrictEqual(current?.[key], wanted[key])));
  const section = Object.fromEntries(
    keysOf(plain.fields, wanted)
      .filter((key) => !isLeft(key) && isOwn(key))
      .map((key) => [key, wanted[key] ?? null]),
  );
  // A section, even an empty one, frees the harness from the limits of the others. So none is made without need.
  const without = withSection(entry, id, undefined);
  const next = withSection(entry, id, section);
  const isLimited = limitsOf(without).origins.length > 0;
  const isSame = isDeepStrictEqual(rendered(without, target), rendered(next, target));
  return isSame && !(had && isLimited) && !lacksLimits(without, target) ? without : next;
}
