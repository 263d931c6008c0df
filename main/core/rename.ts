import { stringify } from 'yaml';
import { parseFrontmatter } from './frontmatter';
import { skillFileOf, type Tree, treeFile } from './tree';

/** The same skill under another `name`, since some harnesses skip one whose folder differs from it. Other bytes stay. */
export function renamed(tree: Tree, name: string): Tree {
  const path = skillFileOf(tree);
  const file = path === undefined ? undefined : tree.get(path);
  const field = file && parseFrontmatter(file.bytes).fields.find(({ key }) => key === 'name');
  if (!path || !file || !field || field.value === name) return tree;
  // Latin-1 maps bytes to characters one to one, so text in any encoding comes through.
  const line = Buffer.from(`name: ${stringify(name, { lineWidth: 0 }).trimEnd()}`).toString('latin1');
  const text = file.bytes.toString('latin1').replace(/^["']?name["']? *:.*(?:\r?\n[ \t]+[^\s#].*)*/m, () => line);
  return new Map(tree).set(path, { ...file, ...treeFile(Buffer.from(text, 'latin1'), file.executable) });
}
