// Whether a harness can be given a server, and what it would do otherwise than the library says.
import { isRecord, stringsIn, valueAt } from '../../../shared/collections';
import { errorMessage } from '../../../shared/errors';
import { listed } from '../../../shared/text';
import { type FieldType, SERVER_FACTS, type ServerFacts, type ValueKind } from '../../harnesses/kinds/mcp';
import type { Review, Surroundings } from '../kind';
import { isHeldOff, isOffIn, lacksLimits, rendered, type Target, unsharedFields } from './codec';
import { limitsOf } from './restrictions';
import { coreFields, type Fields, isTexts, sectionsOf, serverIn } from './server';
import { filesNamedIn, rivalOf, switchAgainst } from './settings';
import { hasReference } from './variables';

type Test = [words: string, fits: (value: unknown) => boolean];

const TYPES: Record<ValueKind, Test> = {
  text: ['a text', (value) => typeof value === 'string'],
  texts: ['a list of texts', isTexts],
  textMap: ['a map of texts', (value) => isRecord(value) && isTexts(Object.values(value))],
  flag: ['true or false', (value) => typeof value === 'boolean'],
  number: ['a number', (value) => typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER],
  count: ['a whole number above 0', (value) => Number.isSafeInteger(value) && Number(value) > 0],
  names: [
    'a list of names',
    (value) => Array.isArray(value) && isTexts(value.map((one) => (isRecord(one) ? one.name : one))),
  ],
  maps: ['a map of maps', (value) => isRecord(value) && Object.values(value).every(isRecord)],
  absent: ['allowed', () => false],
  map: ['a map', isRecord],
  mapOrFalse: ['a map or false', (value) => value === false || isRecord(value)],
};

const testOf = (type: FieldType): Test =>
  Array.isArray(type) ? [`one of ${listed(type)}`, (value) => type.includes(value as string)] : TYPES[type];

/** Fields without which a server may not start, or not be let in. */
const NEEDED = /^(?:cwd|envFile|o?auth.*|.*helper)$/i;

const holdsNull = (value: unknown): boolean =>
  value === null || (typeof value === 'object' && Object.values(value).some(holdsNull));

/** A clause, if the harness would refuse its settings with this entry in them. */
function faultIn(fields: Fields, facts: ServerFacts): string | undefined {
  let isLocal: boolean;
  try {
    isLocal = serverIn(fields, facts).transport === 'stdio';
  } catch (error) {
    return errorMessage(error);
  }
  if ('command' in fields && 'url' in fields) return 'it has both a command and an address';
  for (const [key, [type, only]] of Object.entries(facts.fields)) {
    const [value, [words, fits]] = [valueAt(fields, key.split('.')), testOf(type)];
    if (value === undefined) continue;
    if (!fits(value)) return `its "${key}" is not ${words}`;
    if (only && (only === 'local') !== isLocal) return `its "${key}" is only for a ${only} server`;
  }
  for (const [key, value] of Object.entries(fields)) {
    if (facts.syntax === 'toml' && holdsNull(value)) return `its "${key}" holds a null`;
    if (!facts.opens && !coreFields(facts).includes(key) && stringsIn(value).some(hasReference))
      return `its "${key}" refers to a variable`;
  }
  return undefined;
}

function reasonToWithhold(entry: Fields, name: string, target: Target, around: Surroundings): string | undefined {
  const { id, facts } = target;
  const { fields, obstacles } = rendered(entry, target);
  const limits = limitsOf(entry);
  if (isHeldOff(entry, facts)) return "The library's entry is marked as disabled.";
  if (facts.names && !facts.names.valid.test(name))
    return `${facts.name} takes only ${facts.names.rule} in a server's name.`;
  if (lacksLimits(entry, target))
    return (
      `Its tools are limited in ${listed(limits.origins)}, and ${facts.name} cannot be told that limit. ` +
      `To give it every tool there, add "${id}": {} to the entry's "harnesses".`
    );
  if (obstacles.size > 0) return [...obstacles.values()][0];
  const fault = faultIn(fields, facts);
  if (fault) return `${facts.name} would not accept the entry, since ${fault}.`;
  const missing = filesNamedIn({ [name]: fields }, facts, around).find((file) => around.read(file) === undefined);
  return missing && `${facts.name} would not start, since the entry names the file ${missing}, which cannot be read.`;
}

function caveatsOf(entry: Fields, fields: Fields, { id, facts }: Target): string[] {
  const caveats: string[] = [];
  const sections = sectionsOf(entry);
  const unshared = facts.isLibraryShape
    ? []
    : Object.keys(unsharedFields(entry)).filter((key) => !(key in fields) && key !== 'description');
  const quoted = (keys: string[]): string => listed(keys.map((key) => `"${key}"`));
  if (unshared.length > 0) caveats.push(`${facts.name} is not given ${quoted(unshared)}.`);
  const others = limitsOf({ ...entry, harnesses: { ...sections, [id]: {} } }).origins;
  if (sections[id] && others.length > 0)
    caveats.push(
      `The limit on its tools in ${listed(others)} does not apply, since ${facts.name} has a section of its own.`,
    );
  for (const [other, section] of Object.entries(sections)) {
    const theirs = Object.hasOwn(SERVER_FACTS, other) && other !== id && SERVER_FACTS[other];
    if (!theirs) continue;
    if (isOffIn(section, theirs) && !isOffIn(fields, facts))
      caveats.push(`It is switched off in ${theirs.name}, but not here.`);
    const needed = Object.keys(section).filter((key) => NEEDED.test(key) && section[key] && !(key in fields));
    if (needed.length > 0) caveats.push(`Only ${theirs.name} is given ${quoted(needed)}, which the server may need.`);
  }
  return caveats;
}

export function reviewOf(entry: Fields, name: string, target: Target, around: Surroundings): Review {
  const withheld = reasonToWithhold(entry, name, target, around);
  if (withheld) return { withheld, caveats: [] };
  const { facts } = target;
  const { fields } = rendered(entry, target);
  const switched = switchAgainst(name, facts, around);
  const ignored = isOffIn(fields, facts) ? 'It is switched off in its entry.' : switched;
  const rival = rivalOf(name, facts, around);
  const caveats = caveatsOf(entry, fields, target);
  if (rival) caveats.push(`${rival} has a server of this name too, and ${facts.name} merges the two.`);
  return { ...(ignored && { ignored }), ...(switched && { isOff: true }), caveats };
}
