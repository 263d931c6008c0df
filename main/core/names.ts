import { UserError } from '../../shared/errors';
import { type Tree, skillFileOf, treeFile } from './tree';
import { isVariantSkillFile } from './variants';

const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|$)|[<>:"|?*\\]|[. ]$/i;

/** Why this cannot be the name of one file or folder here, if it cannot. */
export function nameProblem(name: string, platform: string): string | undefined {
  if (name === '' || name === '.' || name === '..' || /[/\0]/.test(name))
    return 'it is not the name of one file or folder';
  if (Buffer.byteLength(name) > 255) return 'it is too long';
  return platform === 'win32' && RESERVED_ON_WINDOWS.test(name) ? 'Windows does not allow it' : undefined;
}

/** Throws unless a new skill can be given this name. */
export function checkSkillName(name: string, platform: string): void {
  const problem = name.startsWith('.') ? 'a name that starts with a dot is hidden' : nameProblem(name, platform);
  if (problem) throw new UserError(`"${name}" cannot name a skill: ${problem}.`);
}

/** Throws unless every harness takes this for a skill's name, as the specification has it. */
export function checkNewName(name: string, platform: string): void {
  const words =
    name
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const plain = words.join('-').slice(0, 64).replace(/-$/, '');
  if (name !== plain || !name) {
    const such = plain ? `, as in "${plain}"` : '';
    throw new UserError(
      `"${name}" cannot name a skill. Use up to 64 lowercase letters and digits, joined by single hyphens${such}.`,
    );
  }
  checkSkillName(name, platform);
}

/** The skill under another name. Most harnesses go by the frontmatter's `name`, so that changes, and nothing else. */
export function renamed(tree: Tree, name: string): Tree {
  const paths = [skillFileOf(tree) ?? [], [...tree.keys()].filter(isVariantSkillFile)].flat();
  return paths.reduce((next, path) => renamedIn(next, path, name), tree);
}

function renamedIn(tree: Tree, path: string, name: string): Tree {
  const file = tree.get(path)!;
  // Latin-1 maps bytes one to one, so the rest of the file survives whatever its encoding.
  const text = file.bytes.toString('latin1');
  const end = text.search(/\n---\s*(\n|$)/);
  if (!/^(\xef\xbb\xbf)?\s*---/.test(text) || end < 0) return tree;
  const value = Buffer.from(/^\p{L}[\p{L}\p{N}-]*$/u.test(name) ? name : JSON.stringify(name)).toString('latin1');
  const head = text
    .slice(0, end)
    .replace(/^["']?name["']?[ \t]*:[^\r\n]*(\r?\n[ \t]+[^\r\n]*)*/m, () => `name: ${value}`);
  const bytes = Buffer.from(head + text.slice(end), 'latin1');
  return new Map(tree).set(path, { ...treeFile(bytes, file.executable), secret: file.secret });
}
