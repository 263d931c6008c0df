import fs from 'node:fs';
import path from 'node:path';
import { getOrCreate } from '../../shared/collections';
import { LIMITS } from '../core/limits';
import { IGNORE_FILE, IgnoreRules, LocalRule, type OuterRules } from '../core/local';
import { lstat, realPath, stat, unlessFailing } from './files';
import { type Host, relativePath } from './host';

/** Reads the `.gitignore` files above skills, each once. Make a new one to see later changes. */
export class LocalRules {
  private readonly byFolder = new Map<string, { folder: string; rules: IgnoreRules }[]>();

  constructor(private readonly host: Host) {}

  /** The rule for a skill that is reached by each of these paths. Its own `.gitignore` files are read as it is listed. */
  at(...spellings: string[]): LocalRule {
    return new LocalRule([...new Set(spellings)].flatMap((skill) => this.above(skill)));
  }

  /** Nearest first, up to the top of the repository, or to the home folder where there is none. */
  above(skill: string): OuterRules[] {
    return this.from(path.dirname(skill)).map(({ folder, rules }) => ({
      lead: `${relativePath(folder, skill)}/`,
      rules,
    }));
  }

  private from(folder: string): { folder: string; rules: IgnoreRules }[] {
    return getOrCreate(this.byFolder, folder, () => {
      const isTop = unlessFailing(() => lstat(path.join(folder, '.git'))) !== undefined;
      const isLast =
        folder === path.dirname(folder) || folder === this.host.home || folder === realPath(this.host.home);
      const bytes = isLast && !isTop ? undefined : readIgnoreFile(folder);
      const own = bytes ? [{ folder, rules: new IgnoreRules(bytes) }] : [];
      return isTop || isLast ? own : [...own, ...this.from(path.dirname(folder))];
    });
  }
}

export function readIgnoreFile(folder: string): Buffer | undefined {
  const file = folder + path.sep + IGNORE_FILE;
  const stats = unlessFailing(() => stat(file));
  return stats?.isFile() && stats.size <= LIMITS.configBytes ? fs.readFileSync(file) : undefined;
}

/** For one look at one skill. */
export function localRuleAt(folder: string, host: Host): LocalRule {
  return new LocalRules(host).at(folder, realPath(folder));
}
