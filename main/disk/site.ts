import { UserError } from '../../shared/errors';
import { abridged, count } from '../../shared/text';
import { readHeader } from '../core/header';
import { Allowance, type Packed, type PackedEntry, type PackedSource, quoted, TooLarge } from '../core/packed';
import { INDEX_PATHS, type IndexedSkill, parseIndex, type SiteIndex } from '../core/site-index';
import { type Address, redact } from '../core/source-address';
import { siteOf } from '../core/source-kind';
import { isSkillFile, sha256 } from '../core/tree';
import { type Access, NoLogin, NotThere } from './bare-repository';
import { type Downloads, nextUrl, Refused, shownUrl } from './download';
import { formatOf, notAnArchive, unpack } from './unpack';

interface Visit extends Access {
  source: string;
  downloads: Downloads;
  allowance: Allowance;
}

/** Reason enough to distrust a site's other index, which may have no digests. */
class WrongDigest extends UserError {}

const MAX_INDEX_BYTES = 10 * 2 ** 20;
const AT_ONCE = 6;

function fileOf(bytes: Buffer): PackedEntry {
  return { kind: 'file', bytes, executable: false };
}

/** Runs at most `AT_ONCE` of the tasks that it is given at a time. */
function queue(): <T>(task: () => Promise<T>) => Promise<T> {
  const waiting: (() => void)[] = [];
  let free = AT_ONCE;
  return async (task) => {
    if (free-- <= 0) await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      free++;
      waiting.pop()?.();
    }
  };
}

/** Undefined when there is none. Storage hosts answer 403 for a file that they lack. */
async function fetchIndex({ downloads }: Visit, url: URL): Promise<SiteIndex | undefined> {
  const bytes = await downloads.get(url, { maxBytes: MAX_INDEX_BYTES }).catch((error: unknown) => {
    if (!(error instanceof Refused)) throw error;
    if (error.status >= 500 || error.status === 429) throw new NotThere(error.message, true);
  });
  try {
    return bytes ? parseIndex(bytes) : undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new NotThere(`The index ${shownUrl(url)} cannot be used: ${error.message}.`, true);
  }
}

async function fetchSkills(
  visit: Visit,
  indexUrl: URL,
  index: SiteIndex,
): Promise<Required<PackedSource> & { distrusted: boolean }> {
  const { downloads, allowance, signal, source } = visit;
  const inTurn = queue();
  const get = (url: URL): Promise<Buffer> => inTurn(() => downloads.get(url));
  const missing: string[] = [];
  const sizes = index.skills.map((skill) => (skill.type === 'files' ? skill.files.length : 1));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  allowance.take(total);
  let done = 0;
  const label = `Downloading ${count(index.skills.length, 'skill')} from ${source}`;
  const step = (): void => visit.progress?.({ label, done: ++done / total, total: 1 });

  const filesOf = async (skill: IndexedSkill): Promise<Packed> => {
    if (skill.type === 'invalid') throw new UserError(skill.problem);
    if (skill.type === 'files') {
      const fetched = skill.files.map(async (file): Promise<[string, PackedEntry][]> => {
        const url = new URL([skill.name, ...file.split('/')].map(encodeURIComponent).join('/'), indexUrl);
        try {
          return [[file, fileOf(await get(url).finally(step))]];
        } catch (error) {
          // Any other failure may pass, and an update must not take it for a deletion.
          if (!(error instanceof Refused) || error.status !== 404 || isSkillFile(file)) throw error;
          missing.push(`${skill.name}/${file}`);
          return [];
        }
      });
      return new Map((await Promise.all(fetched)).flat());
    }
    const url = nextUrl(indexUrl, skill.url);
    const bytes = await get(url).finally(step);
    if (`sha256:${sha256(bytes)}` !== skill.digest)
      throw new WrongDigest(`${shownUrl(url)} does not match its digest in the index`);
    if (skill.type === 'skill-md') return new Map([['SKILL.md', fileOf(bytes)]]);
    if (!formatOf(bytes)) throw new UserError(notAnArchive(shownUrl(url), bytes));
    return unpack(bytes, allowance, signal);
  };

  const content = { packed: new Map() as Packed, problems: new Map<string, string>(), distrusted: false };
  const fetchOne = async (skill: IndexedSkill): Promise<Packed | undefined> => {
    try {
      const files = await filesOf(skill);
      const main = [...files].find(([path]) => isSkillFile(path))?.[1];
      if (!main) throw new UserError('its archive has no SKILL.md at the top');
      if (main.kind === 'file' && !isSkillText(main.bytes))
        throw new UserError('what the site gives as its SKILL.md has no name and description');
      return files;
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof UserError) || error instanceof TooLarge) throw error;
      content.distrusted ||= error instanceof WrongDigest;
      content.problems.set(skill.name, error.message.replace(/^C(?=annot|ould)/, 'c').replace(/\.$/, ''));
      return undefined;
    }
  };
  for (const [at, files] of (await Promise.all(index.skills.map(fetchOne))).entries()) {
    for (const [path, entry] of files ?? []) content.packed.set(`${index.skills[at]!.name}/${path}`, entry);
  }
  const notes = [
    ...(index.skipped.length > 0 ? [`Passed over in the site's index: ${abridged(index.skipped, 20)}.`] : []),
    ...(missing.length > 0
      ? [`In the site's index, but not on the site: ${abridged(missing.sort().map(quoted), 20)}.`]
      : []),
  ];
  return { ...content, missing, notes };
}

/** Tells a `SKILL.md` from the page that a server gives in its place. */
export function isSkillText(bytes: Buffer): boolean {
  const { name, description } = readHeader(bytes);
  return name !== undefined && description !== undefined;
}

/** The skills of the first index that yields any, each in a folder of its name. */
export async function readSite(
  access: Access,
  downloads: Downloads,
  address: Address,
): Promise<Required<PackedSource>> {
  const source = redact(address.source);
  const visit: Visit = { ...access, source, downloads, allowance: new Allowance(source) };
  const { base, skill: only } = siteOf(source);
  let miss: NotThere | undefined;
  for (const path of INDEX_PATHS) {
    try {
      const url = new URL(`${base}/${path}`);
      const index = await fetchIndex(visit, url);
      if (!index) continue;
      const skills = index.skills.filter(({ name }) => only === undefined || name === only);
      const { distrusted, ...content } = await fetchSkills(visit, url, { skills, skipped: only ? [] : index.skipped });
      if (content.packed.size > 0) return content;
      const problems = [...content.problems].map(([name, problem]) => `${name} cannot be used: ${problem}.`);
      const none = `The index ${shownUrl(url)} lists no skill${only ? ` called ${only}` : ''}.`;
      const message = [...(problems.length > 0 ? problems.sort().slice(0, 5) : [none]), ...content.notes].join(' ');
      throw distrusted ? new UserError(message) : new NotThere(message, true);
    } catch (error) {
      if (!(error instanceof NotThere)) throw error;
      miss ??= error;
    }
  }
  if (miss) throw miss;

  // The whole site's index is never taken in place of a part's, which would add skills that nobody asked for.
  const { origin, pathname } = new URL(base);
  for (const path of pathname === '/' ? [] : INDEX_PATHS) {
    const whole = await fetchIndex(visit, new URL(path, origin)).catch((error: unknown) => {
      if (!(error instanceof NotThere || error instanceof NoLogin)) throw error;
    });
    if (whole)
      throw new NotThere(
        `${source} has no skill index of its own. For all of that site's skills, give ${origin}.`,
        true,
      );
  }
  throw new NotThere(`${source} has no skill index at ${INDEX_PATHS.join(' or ')}.`);
}
