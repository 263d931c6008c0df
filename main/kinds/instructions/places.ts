// Which file a harness gets its instructions in, so that it reads them once.
import path from 'node:path';
import { valueAt } from '../../../shared/collections';
import { parseJson5 } from '../../core/parts/json';
import { INSTRUCTION_FACTS, type InstructionFacts } from '../../harnesses/kinds/instructions';
import type { Surroundings } from '../kind';
import { withoutBom } from './blocks';

export const LIBRARY_FILE = 'instructions.md';

/** A setting that is one text or a list of them. A file that does not parse sets nothing. */
export function textsSetIn(file: string, key: string[], around: Surroundings): string[] {
  const text = around.read(around.locate(file));
  if (!text?.includes(key.at(-1)!)) return [];
  try {
    const values = [valueAt(parseJson5(withoutBom(text)), key)].flat();
    return values.flatMap((value) => (typeof value === 'string' && value.trim()) || []);
  } catch {
    return [];
  }
}

/** Every file that the harness sends from its folder, spelled from `~`. */
export function filesOf({ folder, names, namedBy }: InstructionFacts, around: Surroundings): string[] {
  const set = namedBy ? textsSetIn(namedBy.file, namedBy.key, around) : [];
  const named = set.filter((name) => !name.split(/[/\\]/).includes('..') && !path.isAbsolute(name));
  const usual = named.length > 0 && namedBy!.effect === 'replaces' ? [] : names;
  return [...new Set([...named, ...usual])].map((name) => `${folder}/${name}`);
}

export const realOf = (spelled: string, around: Surroundings): string => around.real(around.locate(spelled));
const libraryFile = (around: Surroundings): string => around.real(path.join(around.library, LIBRARY_FILE));

/**
 * Of several files, one that leads to the library or to another harness's file has the text anyway. Next comes one that
 * is there. A link counts while it leads nowhere too, or writing its target would change the answer.
 */
export function homeOf(facts: InstructionFacts, around: Surroundings): string {
  const files = filesOf(facts, around);
  if (files.length === 1) return files[0]!;
  const others = Object.values(INSTRUCTION_FACTS).filter((other) => other !== facts);
  const filled = [libraryFile(around), ...others.map(({ folder, names }) => realOf(`${folder}/${names[0]}`, around))];
  const isThere = (spelled: string): boolean => {
    const file = around.locate(spelled);
    const place = path.join(around.real(path.dirname(file)), path.basename(file));
    return around.read(file) !== undefined || around.real(file) !== place;
  };
  return files.find((file) => filled.includes(realOf(file, around))) ?? files.find(isThere) ?? files[0]!;
}

/** The real paths of the files that hold these instructions: the library's, and each harness's. */
export function holdersOf(around: Surroundings): Set<string> {
  const homes = Object.values(INSTRUCTION_FACTS).map((facts) => realOf(homeOf(facts, around), around));
  return new Set([libraryFile(around), ...homes]);
}

/** Its file and another harness's are one, through a link. */
export function sharesFile(facts: InstructionFacts, around: Surroundings): boolean {
  const fileOf = (one: InstructionFacts): string => realOf(homeOf(one, around), around);
  return Object.values(INSTRUCTION_FACTS).some((other) => other !== facts && fileOf(other) === fileOf(facts));
}

/** A file of settings or of logins, in a harness's folder or named after it, as `~/.claude.json` is. */
export function isSettings(real: string, around: Surroundings): boolean {
  const name = path.basename(real);
  if (!/\.(?:jsonc?|toml|env)$|^\.env/i.test(name)) return false;
  const places = Object.values(INSTRUCTION_FACTS).flatMap(({ folder }) => [`${folder}/${name}`, `${folder}.json`]);
  return places.some((spelled) => realOf(spelled, around) === real);
}
