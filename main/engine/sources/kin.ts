// Tells a skill that has moved from a different one that only has its name.
import { parseFrontmatter } from '../../core/frontmatter';
import { readHeader } from '../../core/header';
import { resemblance } from '../../core/resemblance';
import { asSkill, skillBytes, type Tree } from '../../core/tree';

/** A version of a skill, and its folder in the source. */
export interface Placed {
  path: string;
  tree: Tree;
}

/** Less than a rename needs, since the name speaks for it too. */
const BODY_KEPT = 0.25;

export function bodyOf(tree: Tree): string {
  const { text, bodyOffset } = parseFrontmatter(skillBytes(tree));
  return text.slice(bodyOffset);
}

export const nameIn = (tree: Tree): string | undefined => readHeader(skillBytes(tree)).name;

function keepsBody(was: Tree, now: Tree): boolean {
  const alone = (tree: Tree): Tree => asSkill(bodyOf(tree));
  return bodyOf(was).trim() === bodyOf(now).trim() || resemblance(alone(was), alone(now)) >= BODY_KEPT;
}

/** It keeps a good part of its body, or else its description. Plugins copy each other's descriptions, so there only the body counts. */
export function mayBeSame(was: Placed, now: Placed): boolean {
  if (keepsBody(was.tree, now.tree)) return true;
  const [from, to] = [was, now].map(({ path }) => /^(.+)\/skills\//.exec(path)?.[1]);
  const [before, after] = [was, now].map(({ tree }) => readHeader(skillBytes(tree)).description);
  return before === after && (!from || !to || from === to);
}
