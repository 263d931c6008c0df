// What may leave this machine. Local files are in no tree, so they never get this far.
import { findSecrets, masked } from '../../../checks/secrets';
import { IgnoreRules, isIgnoreFile } from '../../../core/local';
import { isBehind, isSkillFile, SKILL_FILE, type Tree, type TreeFile } from '../../../core/tree';
import type { FoundSkill } from '../../../disk/library';
import { innerTwins } from '../../../disk/listing';
import { LocalRules, readIgnoreFile } from '../../../disk/local-rules';
import type { Withheld } from '../../../disk/source-records';
import type { Scan } from '../../../disk/tree';
import type { Index } from '../../index';

/** Whether a `.gitignore` in the library, a grouping folder or the skill itself takes in the whole skill. */
export function isKeptHere({ host, library }: Index, skill: FoundSkill): boolean {
  const own = readIgnoreFile(skill.path);
  const { ignored, unignored } = own ? new IgnoreRules(own).all.test(SKILL_FILE) : {};
  return ignored || (!unignored && new LocalRules(host).excludes(skill.path, library.real));
}

interface Leaving {
  key: string;
  skill: FoundSkill;
  scan: Scan;
  tree: Tree;
  /** The library's version once the exchange is over. */
  version: string;
  /** What the remote has of it now. */
  before?: Tree;
}

export interface Objection {
  /** A phrase that names the file. */
  where: string;
  /** What the user's consent is recorded as. */
  permit: string;
  /** The file or link that could stay here in the skill's place. */
  entry: string;
}

/** Consent to a secret is for one version. A secret that the remote has already is not published by this push. */
export function secretsLeaving(
  files: [string, TreeFile][],
  { version, before }: Pick<Leaving, 'version' | 'before'>,
): Objection[] {
  return findSecrets(new Map(files), before).map(({ file, what, line }) => ({
    where: `${what} in ${masked(file)}${line ? `, line ${line}` : ''}`,
    permit: version,
    entry: file,
  }));
}

/** Consent to a private or linked file lasts, or every later edit of it would ask again. */
function privateFiles(files: [string, TreeFile][], { key, skill, scan }: Leaving): Objection[] {
  // Only a link to the skill's own text is harmless. Any other leads outside it, or to a local file.
  const harmless = innerTwins(skill.real, scan);
  return files.flatMap(([file]): Objection[] => {
    const [link, target] = harmless.has(file) ? [] : ([...scan.links].find(([one]) => isBehind(one)(file)) ?? []);
    if (link) return [{ where: `${link}, which links to ${target}`, permit: `${key}/${file} ${target}`, entry: link }];
    const isPrivate = scan.files.get(file)?.secret;
    return isPrivate ? [{ where: `${file}, which only you may read`, permit: `${key}/${file}`, entry: file }] : [];
  });
}

export function objectionsTo(leaving: Leaving): Objection[] {
  const files = [...leaving.tree].filter(([file, { digest }]) => leaving.before?.get(file)?.digest !== digest);
  return [...secretsLeaving(files, leaving), ...privateFiles(files, leaving)];
}

/** Undefined when it may be pushed. */
export function withheldFor(
  key: string,
  version: string,
  all: readonly Objection[],
  allowed: ReadonlySet<string>,
): Withheld | undefined {
  const objections = all.filter(({ permit }) => !allowed.has(permit));
  if (objections.length === 0) return undefined;
  const [places, entries] = [objections.map(({ where }) => where), objections.map(({ entry }) => entry)].map((all) => [
    ...new Set(all),
  ]);
  const more = places!.length > 10 ? `; and ${places!.length - 10} more` : '';
  return {
    key,
    version,
    where: places!.slice(0, 10).join('; ') + more,
    permits: [...new Set(objections.map(({ permit }) => permit))],
    files: entries!.some((entry) => isSkillFile(entry) || isIgnoreFile(entry)) ? [] : entries,
  };
}
