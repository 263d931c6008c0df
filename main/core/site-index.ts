// The index that a site publishes below `/.well-known`, as version 1.7.4 of the `skills` tool reads it.
import { UserError } from '../../shared/errors';
import { innerPath, quoted } from './packed';
import { isSkillFile } from './tree';

/** In the order that they are tried. Either may hold either version. */
export const INDEX_PATHS = ['.well-known/agent-skills/index.json', '.well-known/skills/index.json'];

/** Version 0.1 lists a skill's files, which lie beside the index. Version 0.2 names one download and its digest. */
export type IndexedSkill = { name: string } & (
  | { type: 'files'; files: string[] }
  | { type: 'skill-md' | 'archive'; url: string; digest: string }
  | { type: 'invalid'; problem: string }
);

export interface SiteIndex {
  skills: IndexedSkill[];
  /** Entries that are passed over, each with the reason. */
  skipped: string[];
}

type Fields = Record<string, unknown>;

const VERSION_2 = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';
/** It becomes a folder and a part of a URL. */
const NAME = /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/;

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

function isName(value: unknown): value is string {
  return isText(value) && NAME.test(value);
}

function label({ name }: Fields): string {
  return isText(name) ? quoted(name) : 'an entry';
}

function withFiles(entry: Fields): IndexedSkill {
  const { name, description, files } = entry;
  if (!isName(name)) throw new UserError(`${label(entry)} has no valid name`);
  if (!isText(description)) throw new UserError(`${name} has no description`);
  if (!Array.isArray(files) || !files.every(isText) || !files.some(isSkillFile))
    throw new UserError(`${name} has no list of files with a SKILL.md`);
  const paths = files.map((file) => {
    const path = !file.includes('..') && innerPath(file);
    if (!path) throw new UserError(`the path ${quoted(file)} leads outside ${name}`);
    return isSkillFile(path) ? 'SKILL.md' : path;
  });
  return { name, type: 'files', files: [...new Set(paths)] };
}

/** A reason, for an entry that cannot be told by its name or is of a later kind. */
function withDigest(entry: Fields): IndexedSkill | string {
  const { name, description, type, url, digest } = entry;
  if (!isName(name)) return `${label(entry)} (no valid name)`;
  if (type !== 'skill-md' && type !== 'archive') return `${name} (an unknown type)`;
  const lacks = (what: string): IndexedSkill => ({ name, type: 'invalid', problem: `the index gives it no ${what}` });
  if (!isText(description) || description.length > 1024) return lacks('description of at most 1,024 characters');
  if (!isText(url)) return lacks('address');
  if (!isText(digest) || !/^sha256:[a-f0-9]{64}$/.test(digest)) return lacks('SHA-256 digest');
  return { name, type, url, digest };
}

/** Undefined for what is no index at all, such as the page that a site gives for any address. Errors are clauses. */
export function parseIndex(bytes: Buffer): SiteIndex | undefined {
  const text = bytes.toString().trim();
  if (!text.startsWith('{')) return undefined;
  let index: Fields;
  try {
    index = JSON.parse(text) as Fields;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new UserError('it is not valid JSON');
  }
  if (!Array.isArray(index.skills)) return undefined;
  if (index.$schema !== undefined && index.$schema !== VERSION_2)
    throw new UserError(`its version ${quoted(isText(index.$schema) ? index.$schema : '')} is unknown`);
  const skills = new Map<string, IndexedSkill>();
  const skipped: string[] = [];
  for (const raw of index.skills) {
    const skill = (index.$schema ? withDigest : withFiles)(Object(raw) as Fields);
    if (typeof skill === 'string') skipped.push(skill);
    else {
      const { name } = skill;
      const isAmbiguous = skills.has(name) && JSON.stringify(skills.get(name)) !== JSON.stringify(skill);
      skills.set(
        name,
        isAmbiguous ? { name, type: 'invalid', problem: 'the index lists two skills of that name' } : skill,
      );
    }
  }
  return { skills: [...skills.values()], skipped };
}
