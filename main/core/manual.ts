// What a mirror is given so that a harness keeps the skill from its model, and how that is taken out again. Each mark
// says in the file that it is Skillkeep's, so a copy can be cleaned wherever it comes from.
import { parse } from 'yaml';
import type { Codec } from './content';
import { LIMITS } from './limits';
import { isContainer, newlineOf } from './parts/change';
import { SKILL_FILE, type Tree, treeFile } from './tree';
import { absorbBuild, buildFor } from './variants';

/** `flag` is `disable-model-invocation` in the frontmatter. `sidecar` is Codex's policy in a file of its own. */
export type ManualMark = 'flag' | 'sidecar';
/** What makes a mirror differ from its skill. With `build:ID`, it holds that harness's build. */
export type Mark = ManualMark | `build:${string}`;

export const buildMark = (id: string): Mark => `build:${id}`;
export const isManualMark = (mark: Mark): mark is ManualMark => !mark.startsWith('build:');
const buildIn = (marks: readonly Mark[]): string | undefined =>
  marks.find((mark) => !isManualMark(mark))?.slice('build:'.length);

export const SIDECAR = 'agents/openai.yaml';

const ADDED = '# Skillkeep added the next line to this copy, so that only you can start the skill.';
const SET_ASIDE = '#skillkeep# ';
/** Files are edited as Latin-1, which maps bytes one to one. This is a byte order mark, and an opening `---`. */
const OPENING = /^(?:\xef\xbb\xbf)?(?:---[ \t]*\r?\n)?/;

function policyIn(bytes: Buffer | undefined): Record<string, unknown> | undefined {
  try {
    const text = bytes && bytes.length <= LIMITS.frontmatterBytes ? new TextDecoder().decode(bytes) : '';
    const { policy } = Object(parse(text, { logLevel: 'error' }));
    return isContainer(policy) ? policy : {};
  } catch {
    return undefined;
  }
}

/** Whether a sidecar says that only the user may start its skill. */
export function isExplicitOnly(sidecar: Buffer): boolean {
  return sidecar.includes('allow_implicit_invocation') && policyIn(sidecar)?.allow_implicit_invocation === false;
}

/** Puts a line first in a YAML map, and comments out the lines that `replaced` matches. */
function withLine(tree: Tree, file: string, line: string, replaced: RegExp): Tree {
  const old = tree.get(file);
  const text = old?.bytes.toString('latin1') ?? '';
  const [opening] = OPENING.exec(text)!;
  const rest = text.slice(opening.length).replace(replaced, (lines) => lines.replace(/^(?=.)/gm, SET_ASIDE));
  const added = Buffer.from([ADDED, line, ''].join(newlineOf(text))).toString('latin1');
  const marked = treeFile(Buffer.from(opening + added + rest, 'latin1'), old?.executable);
  return new Map(tree).set(file, { ...marked, secret: old?.secret });
}

const MARKS: Record<ManualMark, (tree: Tree) => Tree> = {
  flag(tree) {
    const text = tree.get(SKILL_FILE)?.bytes.toString('latin1') ?? '';
    const [opening] = OPENING.exec(text)!;
    if (!opening.endsWith('\n')) return tree;
    const isSet = /^disable-model-invocation *:/m.test(text.slice(opening.length).split(/^---/m, 1)[0]!);
    return withLine(
      tree,
      SKILL_FILE,
      'disable-model-invocation: true',
      isSet ? /^disable-model-invocation *:.*/m : /$^/,
    );
  },
  sidecar(tree) {
    const bytes = tree.get(SIDECAR)?.bytes;
    const policy = policyIn(bytes);
    const line = `policy: ${JSON.stringify({ ...policy, allow_implicit_invocation: false })}`;
    const isBlock = policy && !/^[{[]/m.test(new TextDecoder().decode(bytes));
    return withLine(tree, SIDECAR, line, isBlock ? /^policy *:.*(?:\r?\n(?:[ \t#].*)?$)*/m : /[^]+/);
  },
};

/** A skill as it was before any mark. */
export function withoutMarks(tree: Tree): Tree {
  const marked = [SKILL_FILE, SIDECAR].filter((file) => tree.get(file)?.bytes.includes(ADDED));
  if (marked.length === 0) return tree;
  const clean = new Map(tree);
  for (const file of marked) {
    const { bytes, executable, secret } = tree.get(file)!;
    const text = bytes
      .toString('latin1')
      .replace(new RegExp(`${ADDED}\\r?\\n(?:(?:policy|disable-model-invocation):.*(?:\\r?\\n|$))?`), '')
      .replaceAll(SET_ASIDE, '');
    if (text === '') clean.delete(file);
    else clean.set(file, { ...treeFile(Buffer.from(text, 'latin1'), executable), secret });
  }
  return clean;
}

export function marking(marks: readonly Mark[]): Required<Codec> {
  const id = buildIn(marks);
  return {
    render: (source) =>
      marks.filter(isManualMark).reduce((tree, mark) => MARKS[mark](tree), id ? buildFor(source, id) : source),
    absorb: (edited, source) => (id ? absorbBuild(withoutMarks(edited), source, id) : withoutMarks(edited)),
  };
}
