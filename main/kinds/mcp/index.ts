// MCP servers: entries in the library's `mcp.json`, given to each harness as entries in its own settings.
import { isRecord } from '../../../shared/collections';
import { UserError } from '../../../shared/errors';
import { listed } from '../../../shared/text';
import { entryText } from '../../core/parts/entry';
import { SERVER_FACTS } from '../../harnesses/kinds/mcp';
import { harnessById } from '../../harnesses/registry';
import type { Kind, Surroundings, Translation } from '../kind';
import { absorbed, cleaned, rendered, type Target } from './codec';
import { reviewOf } from './review';
import { commandLine, runsOf } from './runs';
import { type Secret, withoutSecrets } from './secrets';
import { type Fields, LIBRARY_SHAPE, parseFields, sectionsOf, serverIn } from './server';
import { contestsIn, fileOf } from './settings';
import { referenceTo } from './variables';

/** A sentence on how to do without a secret, in the harness's own terms. */
function adviceOn({ field, place, variable }: Secret, { facts }: Target): string {
  const { opens, forwards, env, headers, name } = facts;
  const lead = `A value in ${place} looks like a secret.`;
  const set = `${lead} Put it in the environment variable ${variable}`;
  if (opens) return `${set}, and write ${referenceTo(variable, facts)} in its place.`;
  if (forwards && field === env) return `${set}, and list that name in "${forwards.env}" instead.`;
  if (forwards && field === headers)
    return `${set}, and name that in "${/ authorization$/i.test(place) ? forwards.bearer : forwards.headers}" instead.`;
  return `${lead} ${name} fills in no variable there, so it stays unless the server can take it from its environment or a header.`;
}

function adviceOnFilled(references: string[]): string[] {
  if (references.length === 0) return [];
  return [`Where the library has ${listed([...new Set(references)])}, it has a value.`];
}

function translation(target: Target, around: Surroundings): Translation {
  const { facts } = target;
  return {
    home: {
      at: 'entry',
      path: fileOf(facts, around),
      syntax: facts.syntax,
      key: [facts.key],
      isStrict: facts.isStrict,
    },
    isFromDocs: facts.evidence.how !== 'executed',
    fillsIn: facts.savesValues,
    render: (source) => entryText(rendered(parseFields(source), target).fields),
    absorb(edited, source, name) {
      const before = source === undefined ? undefined : parseFields(source);
      const after = entryText(absorbed(parseFields(edited), before, name, target));
      return source !== undefined && after === entryText(before) ? source : after;
    },
    review: (source, name) => reviewOf(parseFields(source), name, target, around),
    secretsIn(text, name, source) {
      const value: unknown = JSON.parse(text);
      const own = source === undefined ? undefined : parseFields(source);
      const { secrets, filled } = cleaned(isRecord(value) ? value : { value }, own, name, target);
      return [...new Set(secrets.map((secret) => adviceOn(secret, target))), ...adviceOnFilled(filled)];
    },
  };
}

/** Throws a `UserError` with a clause. */
function check(entry: Fields, name: string): void {
  if (entry.command !== undefined && entry.url !== undefined)
    throw new UserError('it has both a command and an address');
  serverIn(entry, LIBRARY_SHAPE);
  if (!isRecord(sectionsOf(entry)) || !Object.values(sectionsOf(entry)).every(isRecord))
    throw new UserError('its "harnesses" is not a map of fields for each harness');
  const unknown = Object.keys(sectionsOf(entry)).find((id) => !harnessById(id));
  if (unknown) throw new UserError(`its "harnesses" names "${unknown}", which is not the id of a harness`);
  // What only might be a secret is its writer's to judge.
  const secret = [{ ...entry, harnesses: {} }, ...Object.values(sectionsOf(entry))]
    .flatMap((fields) => withoutSecrets(fields, name, String).secrets)
    .find(({ isCertain }) => isCertain);
  if (secret)
    throw new UserError(
      `${secret.place} holds a secret, where the library takes only a reference such as \${${secret.variable}}`,
    );
}

export const mcpKind: Kind = {
  id: 'mcp',
  home: { at: 'entry', path: 'mcp.json', syntax: 'json', key: ['mcpServers'] },
  problemIn(source, name) {
    try {
      check(parseFields(source), name);
      return undefined;
    } catch (error) {
      if (error instanceof UserError) return error.message;
      throw error;
    }
  },
  describe(source) {
    const entry = parseFields(source);
    return { description: typeof entry.description === 'string' ? entry.description : commandLine(entry) };
  },
  runs: (source) => runsOf(parseFields(source)),
  translationFor: (id, around) =>
    Object.hasOwn(SERVER_FACTS, id)
      ? translation({ id, facts: SERVER_FACTS[id]!, isContested: contestsIn(around) }, around)
      : undefined,
};
