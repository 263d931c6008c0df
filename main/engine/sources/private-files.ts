import fs from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { parentsOf, type Tree } from '../../core/tree';
import { unlessAbsent } from '../../disk/files';
import type { LibrarySkill, World } from '../world';
import { placeOf } from './library';

const RULES = '.gitignore';

/** Tells whether a `.gitignore` in the skill, its grouping folders or the library excludes a file of the skill. */
function excluder({ library }: World, place: string, tree: Tree): (file: string) => boolean {
  const above = ['', ...parentsOf(place).map((folder) => `${folder}/`)].map((prefix) => ({
    prefix,
    bytes: unlessAbsent(() => fs.readFileSync(path.join(library.real, prefix, RULES))),
  }));
  const within = [...tree]
    .filter(([file]) => path.posix.basename(file) === RULES)
    .map(([file, { bytes }]) => ({ prefix: `${place}/${file.slice(0, -RULES.length)}`, bytes }));
  const levels = [...above, ...within]
    .flatMap(({ prefix, bytes }) =>
      bytes ? [{ prefix, rules: ignore({ allowRelativePaths: true }).add(new TextDecoder().decode(bytes)) }] : [],
    )
    .sort((a, b) => b.prefix.length - a.prefix.length);
  return (file) => {
    const whole = `${place}/${file}`;
    // The nearest file that has a say decides.
    for (const { prefix, rules } of levels) {
      const verdict = whole.startsWith(prefix) ? rules.test(whole.slice(prefix.length)) : undefined;
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  };
}

/** Parts a skill as git would: what a `.gitignore` excludes is `kept` on this machine, unless the other side has it. */
export function splitPrivate(world: World, skill: LibrarySkill, tree: Tree, other?: Tree): { open: Tree; kept: Tree } {
  const isExcluded = excluder(world, placeOf(skill), tree);
  const kept = new Map([...tree].filter(([file]) => !other?.has(file) && isExcluded(file)));
  return { open: new Map([...tree].filter(([file]) => !kept.has(file))), kept };
}
