// A harness runs some of `SKILL.md` by itself. No model reads the words around that, so they excuse nothing.
import type { Subject } from '../skill';
import { Source } from '../source';

/** Claude Code runs these as it loads a skill, wherever they stand: in a comment or another fence too. */
const ON_LOADING = /```!((?:[^`]|`(?!``)){1,20000})```|(?<!\S)!`([^`]{1,20000})`/g;

/** Most skills have none, and their YAML need not be parsed to know that. An escape could spell the key another way. */
function mayHaveHooks({ raw }: Source): boolean {
  const end = raw.search(/\n---[ \t]*\r?\n/);
  return /hooks|\\(?:[xuU]|$)/m.test(end < 0 ? raw : raw.slice(0, end));
}

/** Its hooks and the commands that run as it loads, as a script whose lines have the numbers of the file's. */
export function automaticIn(subject: Subject): Source[] {
  const { main } = subject;
  if (!main) return [];
  const lines: string[] = [];
  const put = (first: number, code: string): void =>
    code.split('\n').forEach((text, index) => {
      const at = first - 1 + index;
      lines[at] = lines[at] ? `${lines[at]}; ${text}` : text;
    });

  const hooks = mayHaveHooks(main) ? subject.field('hooks') : undefined;
  if (hooks) {
    const { frontmatter } = subject;
    const end = frontmatter.fields.find(({ line }) => line > hooks.line)?.line ?? frontmatter.bodyLine - 1;
    put(hooks.line, main.text.slice(main.startOf(hooks.line), main.startOf(end)));
  }
  const mayRun = main.text.includes('!`') || main.text.includes('```!');
  for (const { 1: block, 2: inline = '', index } of mayRun ? main.text.matchAll(ON_LOADING) : []) {
    // A comment in one command must not hide the next one on its line.
    put(main.lineNumber(index), block ?? inline.replace(/(?<!\S)#/g, ' '));
  }
  return lines.length > 0 ? [new Source(main.path, lines.join('\n'), 'code')] : [];
}
