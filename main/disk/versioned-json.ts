import * as z from 'zod/mini';
import { errorCode, errorMessage, UserError } from '../../shared/errors';
import { fs } from './fs';

/** Room for 50,000 skills, several times over. */
const MAX_BYTES = 64 * 2 ** 20;

export interface JsonFormat<Data> {
  /** The newest version that this program knows. */
  version: number;
  schema: z.ZodMiniType<Data>;
  /** What to do about a broken file. */
  advice: string;
}

/** Opens JSON that people, git and other machines may have touched. `where` names it in errors. */
export function parseVersioned<Data>(bytes: Buffer, where: string, format: JsonFormat<Data>): Data {
  const broken = (cause: string): UserError => new UserError(`${where} is not valid: ${cause}. ${format.advice}`);
  if (bytes.includes(0)) throw broken('it is not saved as UTF-8 text');
  const text = new TextDecoder().decode(bytes);
  let data: { version?: unknown } | null;
  try {
    data = JSON.parse(text) as typeof data;
  } catch (error) {
    throw broken(/^<{7} /m.test(text) ? 'it holds git conflict markers' : errorMessage(error));
  }
  if (typeof data?.version !== 'number') throw broken('it has no version');
  if (data.version > format.version) {
    throw new UserError(`${where} has version ${data.version}, which is newer than this Skillkeep. Update Skillkeep.`);
  }
  const result = z.safeParse(format.schema, data);
  if (!result.success) throw broken(`${result.error.issues[0]?.path.join('.')} is missing or wrong`);
  return result.data;
}

/** Undefined when the file is not there. */
export function readVersioned<Data>(file: string, format: JsonFormat<Data>): Data | undefined {
  let bytes: Buffer;
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile() || stats.size > MAX_BYTES) throw new UserError(`${file} is not a file of at most 64 MB.`);
    bytes = fs.readFileSync(file);
  } catch (error) {
    if (!errorCode(error)) throw error;
    throw new UserError(`Cannot read ${file} (${errorCode(error)}). Check its permissions.`);
  }
  return parseVersioned(bytes, file, format);
}

export function jsonText(data: unknown): string {
  return `${JSON.stringify(data, null, 2)}\n`;
}
