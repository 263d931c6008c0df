// Tells, from its text, whether a skill depends on where it lies. A wrong yes costs little: it is linked in place.
import { highestClimb } from './assembly/climbs';
import { parentsOf, type Tree } from './tree';

const SCRIPT =
  /\.(sh|bash|zsh|fish|ps1|bat|cmd|py|[cm]?[jt]sx?|rb|pl|php|lua|r)$|(^|\/)(Makefile|justfile|package\.json)$/i;
/** Past this a script is a bundle, which has what it needs inside. */
const MOST_BYTES = 2 ** 20;

/** Ways to name a folder above a script's own, each with how many levels a match climbs. */
const CLIMBS: [RegExp, (match: string) => number][] = [
  [/(?<![.\w])\.\.(?!\.)(?:[/\\'", ]{1,6}\.\.(?![.\w])){0,40}(?=[/\\'"\s])/g, (match) => match.split('..').length - 1],
  [/\bparents\[\d+\]/g, (match) => Number(match.slice(8, -1))],
  [/(?:\.parent\b){2,40}/g, (match) => match.split('.').length - 2],
  [/(?:dirname[\s("'$]{1,5}(?:[\w.]{1,12}\.)?){2,40}/g, (match) => match.split('dirname').length - 2],
];

interface Script {
  text: string;
  /** How many folders deep in the skill it lies, and the most that it climbs. */
  depth: number;
  climbs: number;
}

function scriptsOf(tree: Tree): Script[] {
  return [...tree].flatMap(([file, { bytes, executable }]) => {
    if (!(executable || SCRIPT.test(file) || bytes.toString('latin1', 0, 2) === '#!') || bytes.length > MOST_BYTES)
      return [];
    const text = bytes.toString('latin1');
    const levels = CLIMBS.flatMap(([pattern, levelsOf]) => [...new Set(text.match(pattern))].map(levelsOf));
    return { text, depth: parentsOf(file).length, climbs: Math.max(0, highestClimb(text) - 1, ...levels) };
  });
}

export class Dependence {
  private readonly scripts: Script[];
  private readonly prose: string;

  constructor(private readonly tree: Tree) {
    this.scripts = scriptsOf(tree);
    const documents = [...tree].filter(([file, { size }]) => /\.(md|txt)$/i.test(file) && size <= MOST_BYTES);
    this.prose = documents.map(([, { bytes }]) => bytes.toString('latin1')).join('\n');
  }

  /** A script names a path above the skill's folder. */
  climbsOut(): boolean {
    return this.scripts.some(({ depth, climbs }) => climbs > depth);
  }

  /**
   * Those of the entries beside it that it refers to. A script may get there in steps, so the name is enough. Most skills
   * refer to nothing, and a folder of thousands is then not listed for each.
   */
  uses(neighbours: () => readonly string[]): string[] {
    const named = new Set([...this.prose.matchAll(/\.\.\/([\w-][\w.-]*\w|\w)/g)].map(([, name]) => name));
    const climbing = this.scripts.filter(({ climbs }) => climbs > 0);
    const words = new Set(climbing.flatMap(({ text }) => text.match(/[\w-]+/g) ?? []));
    if (this.scripts.some(({ text }) => /dotenv|\.env\b/.test(text))) named.add('.env');
    if (named.size + words.size === 0) return [];
    const own = new Set([...this.tree.keys()].flatMap((file) => file.split('/').map(stemOf)));
    return neighbours().filter((name) => named.has(name) || (words.has(stemOf(name)) && !own.has(stemOf(name))));
  }

  /** Node looks for packages in every folder above a script. */
  importsPackages(): boolean {
    return this.scripts.some(({ text }) => /(?:\brequire\(|\bfrom |\bimport[ (])\s*['"](?!\.|node:)/.test(text));
  }

  /** Whether it spells out this path, as in `~/.codex/skills/notes/run.sh`. */
  names(fragment: string): boolean {
    return this.prose.includes(fragment) || this.scripts.some(({ text }) => text.includes(fragment));
  }
}

function stemOf(name: string): string {
  return name.replace(/(?<=.)\.\w+$/, '');
}
