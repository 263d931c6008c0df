// Subagents. The library holds each as Claude Code would, and every other harness gets a translation.
import path from 'node:path';
import { distinct } from '../../../shared/collections';
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import { parseJson5 } from '../../core/parts/json';
import type { Dialect } from '../../harnesses/kinds/agent-dialect';
import { DIALECTS, NATIVE } from '../../harnesses/kinds/agents';
import type { Kind, Surroundings, Translation } from '../kind';
import { absorb } from './absorb';
import { type Access, accessOf, allows } from './access';
import { nameOf, problemIn, runsIn, textOf } from './agent';
import { Codec } from './codec';
import { lookUp, mapOf } from './fields';
import { type Native, printNative, readNative, trimmed } from './formats';
import { readMarkdown } from './markdown';
import { absorbNative, renderNative } from './native';
import { flawIn, flawInNative } from './refusals';
import { review, reviewNative } from './review';
import { adviceOnUnreadable, fileWithoutSecrets, withReferences } from './secrets';

function nativeTranslation(): Translation {
  return {
    home: { at: 'folder', paths: NATIVE.folders, extension: '.md', subfolders: NATIVE.subfolders },
    render: renderNative,
    absorb: (edited, source, name) => absorbNative(fileWithoutSecrets(edited, name, source), source, name),
    secretsIn(text, name, source) {
      const { fields, problem } = readMarkdown(text);
      return problem ? adviceOnUnreadable(text) : withReferences(fields, name, source).advice;
    },
    review: (source, name) => reviewNative(readMarkdown(source), name),
    nameIn: (text, stem) => nameOf(readMarkdown(text).fields) ?? nameOf({ name: stem }),
    flawIn: flawInNative,
    isNote: (text) => !readMarkdown(text).present,
  };
}

function usersRulesIn({ tools }: Dialect, { read, locate }: Surroundings): unknown[] {
  return (tools.by === 'rules' ? tools.settings : []).flatMap((file) => {
    try {
      return [mapOf(parseJson5(read(locate(file)) ?? '{}')).permission];
    } catch {
      // The client does not start on such a file, so it has no rules to go by.
      return [];
    }
  });
}

function translationTo(id: string, dialect: Dialect, around: Surroundings): Translation {
  const codec = new Codec(id, dialect);
  const nativeOf = (text: string): Native | undefined => {
    try {
      return readNative(dialect, text);
    } catch (error) {
      if (error instanceof UserError) return undefined;
      throw error;
    }
  };
  const flawOf = (text: string): string | undefined => {
    const native = nativeOf(text);
    return native ? flawIn(codec, native, text) : 'Its file cannot be read.';
  };
  const extension = dialect.promptKey ? '.toml' : '.md';
  let usersRules: unknown[] | undefined;
  const isLinked = (name: string): boolean => {
    const folder = around.real(around.locate(dialect.folders[0]!));
    return nameKey(path.dirname(around.real(path.join(folder, name + extension)))) !== nameKey(folder);
  };
  return {
    home: { at: 'folder', paths: dialect.folders, extension, subfolders: dialect.subfolders },
    isFromDocs: !dialect.evidence.some(({ how }) => how === 'executed'),
    render(source, name) {
      const { fields, body } = readMarkdown(source);
      return printNative(dialect, { fields: codec.fieldsFor(fields, name), prompt: trimmed(body) });
    },
    absorb(edited, source, name) {
      const { fields, prompt } = readNative(dialect, edited);
      return absorb(codec, { fields: withReferences(fields, name, source).fields, prompt }, source, name);
    },
    secretsIn(text, name, source) {
      const fields = nativeOf(text)?.fields;
      return fields ? withReferences(fields, name, source).advice : adviceOnUnreadable(text);
    },
    review: (source, name) =>
      review(codec, readMarkdown(source), name, {
        isLinked: dialect.refusesLinks === true && isLinked(name),
        usersRules: (usersRules ??= usersRulesIn(dialect, around)),
      }),
    nameIn: (text, stem) => nameOf(nativeOf(text)?.fields ?? {}) ?? nameOf({ name: stem }),
    flawIn: flawOf,
    isNote: (text) => !dialect.promptKey && !readMarkdown(text).present && flawOf(text) !== undefined,
  };
}

export const agentsKind: Kind = {
  id: 'agents',
  home: { at: 'folder', paths: ['agents'], extension: '.md', subfolders: false },
  problemIn,
  describe(source) {
    const { fields } = readMarkdown(source);
    return { name: nameOf(fields), description: textOf(fields.description) };
  },
  runs: (source) => distinct(runsIn(readMarkdown(source).fields)),
  widens(before, after) {
    const [old, next] = [before, after].map((text) => accessOf(readMarkdown(text).fields)) as [Access, Access];
    if (next.allowed) return next.allowed.some((tool) => !allows(old, tool));
    return old.allowed !== undefined || old.denied.some((tool) => allows(next, tool));
  },
  translationFor(harness, around) {
    const dialect = lookUp(DIALECTS, harness);
    return harness === NATIVE.id ? nativeTranslation() : dialect && translationTo(harness, dialect, around);
  },
};
