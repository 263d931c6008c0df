import path from 'node:path';
import { getOrCreate } from '../../shared/collections';
import { LIMITS } from '../core/limits';
import { IGNORE_FILE, IgnoreRules, LocalRule, type OuterRules } from '../core/local';
import { SKILL_FILE } from '../core/tree';
import { lstat, realPath, stat, unlessFailing } from './files';
import { fs } from './fs';
import { type Host, relativePath } from './host';

/** Reads the `.gitignore` files above skills, each once. Make a new one to see later changes. */
export class LocalRules {
  private readonly byFolder = new Map<string, { folder: string; rules: IgnoreRules }[]>();
  private realHome?: string;

  constructor(private readonly host: Host) {}

  /** The rule for a skill that is reached by each of these paths. Its own `.gitignore` files are read as it is listed. */
  at(...spellings: string[]): LocalRule {
    const own = readExcludes(spellings[0]!);
    return new LocalRule([...(own ? [{ lead: '', rules: new IgnoreRules(own) }] : []), ...this.around(spellings)]);
  }

  /** All the rules from outside a skill that is reached by each of these paths. */
  around(spellings: readonly string[]): OuterRules[] {
    return [...new Set(spellings)].flatMap((skill) => this.above(skill));
  }

  /** Nearest first, up to the top of the repository, or to the home folder where there is none. */
  above(skill: string): OuterRules[] {
    return this.from(path.dirname(skill)).map(({ folder, rules }) => ({
      lead: `${relativePath(folder, skill)}/`,
      rules,
    }));
  }

  /** Whether a `.gitignore` between `top` and a skill takes in the whole skill. */
  excludes(skill: string, top: string): boolean {
    const inside = this.above(skill).filter(({ lead }) => lead.length <= relativePath(top, skill).length + 1);
    const verdicts = inside.map(({ lead, rules }) => rules.all.test(lead + SKILL_FILE));
    return verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  }

  private from(folder: string): { folder: string; rules: IgnoreRules }[] {
    return getOrCreate(this.byFolder, folder, () => {
      const isTop = unlessFailing(() => lstat(path.join(folder, '.git'))) !== undefined;
      this.realHome ??= realPath(this.host.home);
      const isLast = folder === path.dirname(folder) || folder === this.host.home || folder === this.realHome;
      const files = isTop ? [readIgnoreFile(folder), readExcludes(folder)] : isLast ? [] : [readIgnoreFile(folder)];
      const own = files.flatMap((bytes) => (bytes ? { folder, rules: new IgnoreRules(bytes) } : []));
      return isTop || isLast ? own : [...own, ...this.from(path.dirname(folder))];
    });
  }
}

export function readIgnoreFile(folder: string, name = IGNORE_FILE): Buffer | undefined {
  const file = folder + path.sep + name;
  const stats = unlessFailing(() => stat(file));
  return stats?.isFile() && stats.size <= LIMITS.configBytes ? fs.readFileSync(file) : undefined;
}

/** Where people name their own files in a clone of someone else's repository. */
function readExcludes(top: string): Buffer | undefined {
  return readIgnoreFile(top, '.git/info/exclude');
}

/** For one look at one skill. */
export function localRuleAt(folder: string, host: Host): LocalRule {
  return new LocalRules(host).at(folder, realPath(folder));
}
