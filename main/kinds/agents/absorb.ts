// Carries an edit to a translated file back into the library's text. What the edit did not touch stays as it is.
import { distinct, filtered } from '../../../shared/collections';
import { UserError } from '../../../shared/errors';
import { NATIVE } from '../../harnesses/kinds/agents';
import {
  type Access,
  accessOf,
  allows,
  isPlanning,
  type Limiter,
  listedIn,
  overlap,
  partsOf,
  spelled,
  toolsIn,
} from './access';
import { ownOf, slugOf, standInFor, textOf } from './agent';
import { type Codec, fits } from './codec';
import { type Fields, isSame, mapOf, stated } from './fields';
import { type Native, trimmed } from './formats';
import { printFields, readMarkdown, styledLike, withFields } from './markdown';

const sameAccess = (a: Access, b: Access): boolean =>
  isSame([a.allowed?.toSorted(), a.denied.toSorted()], [b.allowed?.toSorted(), b.denied.toSorted()]);

/** What is left of `access` once the harness has put it in its own words. */
const viewIn = (limiter: Limiter, access: Access): Access => limiter.read(stated(limiter.write(access, {})));

/** In the form that the library has it now. An empty list has to be written as one. */
function listLike(now: unknown, entries: string[] | undefined): unknown {
  if (entries && now !== undefined && isSame(toolsIn(now), entries)) return now;
  return entries && (Array.isArray(now) || entries.length === 0 ? entries : entries.join(', '));
}

/** The library's fields that give `wanted` in this harness, and change least. Tools that it cannot name are kept. */
function fieldsGiving({ limiter, dialect }: Codec, library: Fields, before: Access, wanted: Access): Fields {
  const listed = listedIn(library);
  const refused = toolsIn(library.disallowedTools);
  const isCoarse = dialect.tools.by === 'switch';
  /** The harness's view of one entry, in the library's words. */
  const viewOf = (entry: string): string[] =>
    isCoarse ? [partsOf(entry).tool] : (viewIn(limiter, { allowed: [spelled(entry)], denied: [] }).allowed ?? []);
  const isWanted = (tool: string): boolean => allows(wanted, tool) || (isCoarse && !NATIVE.writing.includes(tool));
  const isGained = (tool: string): boolean => allows(wanted, tool) && !allows(before, tool);
  const known = [...NATIVE.reading, ...NATIVE.writing, ...NATIVE.others];
  const lost = distinct([...wanted.denied, ...(before.allowed ?? known)]).filter(
    (tool) => allows(before, tool) && !isWanted(tool),
  );
  const gained = (wanted.allowed ?? ['Edit', 'Write', 'Bash']).filter(isGained);

  const stillRefused = refused.filter((entry) => {
    const { tool } = partsOf(entry);
    return ![tool, ...viewOf(tool)].some(isGained) && !gained.some((one) => overlap(one, tool));
  });
  const kept = listed?.filter((entry) => viewOf(entry).every(isWanted));
  const stillPlanning = isPlanning(library) && !NATIVE.writing.some(isGained);
  const fieldsOf = (tools: string[] | undefined, denied: string[], plans = stillPlanning): Fields => ({
    tools: tools === listed ? library.tools : listLike(library.tools, tools),
    disallowedTools: denied.length > 0 ? listLike(library.disallowedTools, denied) : undefined,
    ...(!plans && library.permissionMode === 'plan' && { permissionMode: undefined }),
    ...(!plans && library.readonly === true && { readonly: undefined }),
  });
  const unseen = (entries: string[]): string[] => entries.filter((entry) => viewOf(entry).length === 0);
  const lists = wanted.allowed !== undefined || isCoarse;
  const plain = fieldsOf(
    wanted.allowed && [...wanted.allowed, ...unseen(listed ?? [])],
    wanted.allowed ? [] : wanted.denied,
    false,
  );
  const candidates = [
    ...(lists && kept ? [fieldsOf(distinct([...kept, ...gained]), stillRefused)] : []),
    ...(!wanted.allowed || (!listed && before.allowed)
      ? [fieldsOf(undefined, distinct([...stillRefused, ...lost.filter((tool) => viewOf(tool).length > 0)]))]
      : []),
  ];
  const works = (fields: Fields): boolean => {
    const access = accessOf({ ...library, ...fields });
    if (!isCoarse) return sameAccess(viewIn(limiter, access), wanted);
    return ['Edit', 'Bash'].every((tool) => allows(access, tool) === allows(wanted, tool));
  };
  return candidates.find(works) ?? plain;
}

/** A file copied from Claude Code has fields that mean nothing to this harness, or that it refuses. They are the library's. */
function straysIn({ dialect, limiter }: Codec, fields: Fields, before: Fields): Fields {
  const own = ['name', 'description', ...limiter.keys];
  const shared = Object.values(dialect.counterparts).map(({ key }) => key);
  return filtered(fields, (value, key) => {
    if (!NATIVE.fields.includes(key) || own.includes(key) || isSame(before[key], value)) return false;
    if (key === 'model') return NATIVE.models.test(textOf(value)) || (value === 'inherit' && !dialect.defaults?.model);
    return key in dialect.shapes ? !fits(dialect.shapes[key], value) : !shared.includes(key);
  });
}

/** The library's fields after the harness's changed from `before` to `edited`. */
function absorbed(codec: Codec, was: Fields, before: Fields, edited: Fields, name: string): Fields {
  const { id, dialect, limiter } = codec;
  const isChanged = (key: string): boolean => !isSame(before[key], edited[key]);
  const library = { ...was };
  const own = filtered(ownOf(was, id), (_, key) => !isChanged(key));
  if (isChanged('name') && slugOf(textOf(edited.name)) !== slugOf(textOf(before.name)))
    library.name = slugOf(textOf(edited.name));
  if (isChanged('description')) library.description = edited.description;

  for (const [field, { key, values }] of Object.entries(dialect.counterparts)) {
    if (!isChanged(key)) continue;
    const value = values ? Object.keys(values).find((one) => values[one] === edited[key]) : edited[key];
    // A value that only this harness knows leaves the library's to the others.
    const isRemoved = edited[key] === undefined && codec.counterpart(field, library[field]) !== undefined;
    if (isRemoved || (value !== undefined && codec.counterpart(field, value) !== undefined)) library[field] = value;
  }

  const limits = [...limiter.keys, 'tools'];
  const [old, wanted] = [limiter.read(before), limiter.read(edited)];
  const soFar = codec.fieldsFor(library, name, own);
  if (limits.some((key) => isChanged(key) || !isSame(soFar[key], edited[key])) || !sameAccess(old, wanted)) {
    for (const key of limits) delete own[key];
    const now = dialect.tools.by === 'switch' ? old : viewIn(limiter, accessOf(library));
    if (!sameAccess(now, wanted)) Object.assign(library, fieldsGiving(codec, library, now, wanted));
  }
  const keys = distinct([...Object.keys(edited), ...Object.keys(before)]);
  // A field can bear on the tools, so those come last.
  for (const key of [...keys.filter((one) => !limits.includes(one)), ...distinct(limits)]) {
    const written = codec.fieldsFor(library, name, own);
    if (isSame(written[key], edited[key])) continue;
    own[key] = limiter.keys.includes(key) ? limiter.rest(key, edited, written) : (edited[key] ?? null);
  }
  const mine = filtered(own, (value) => value !== undefined);
  const harnesses = stated({ ...mapOf(was.harnesses), [id]: Object.keys(mine).length > 0 ? mine : undefined });
  if (!isSame(mine, ownOf(was, id))) library.harnesses = Object.keys(harnesses).length > 0 ? harnesses : undefined;
  return library;
}

const ORDER = [...NATIVE.fields, 'harnesses'];

export function absorb(codec: Codec, native: Native, source: string | undefined, name: string): string {
  const file = source === undefined ? undefined : readMarkdown(source);
  const standIn = { name: slugOf(name), description: standInFor(native.prompt, name) };
  const was: Fields = file?.fields ?? standIn;
  const before = codec.fieldsFor(was, name);
  const strays = straysIn(codec, stated(native.fields), before);
  const typed = filtered(native.fields, (_, key) => !Object.hasOwn(strays, key));
  const unreadable = codec.limiter.keys.find((key) => !codec.limiter.isReadable(typed[key] ?? undefined));
  if (unreadable) throw new UserError(`its ${unreadable} is not written in a way that ${codec.dialect.name} reads`);
  // The library cannot do without these two, so leaving one out changes nothing.
  const required = ['name', 'description'].map((key) => [key, textOf(typed[key]) || before[key]]);
  const implied = Object.keys(strays).length > 0 && codec.dialect.always;
  const edited = codec.normal({ ...implied, ...typed, ...Object.fromEntries(required) });
  const fields = { ...absorbed(codec, was, before, edited, name), ...strays };

  if (!file)
    return printFields(
      Object.fromEntries(ORDER.map((key) => [key, fields[key]])),
      native.prompt && `\n${native.prompt}\n`,
    );
  const changes = filtered(fields, (value, key) => !isSame(value, was[key]));
  const isReworded = native.prompt !== trimmed(file.body);
  if (!isReworded && Object.keys(changes).length === 0) return source!;
  const gap = /^\s*\n/.exec(file.body)?.[0] ?? '';
  return styledLike(withFields(file, changes, isReworded ? `${gap}${native.prompt}\n` : file.body), source!);
}
