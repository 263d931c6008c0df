// A skill may hold a build of its own for a harness. Only what differs is kept, under `.variants/ID/`. The common files
// that builds replace are kept as they then were under `.variants/.base/`, so that a later edit to one reaches them too.
import { byText } from '../../shared/text';
import { mergeTrees } from './merge';
import { isSkillFile, sameFile, SKILL_FILE, skillFileOf, type Tree, treeFile, type TreeFile, treeWhere } from './tree';

const FOLDER = '.variants/';
/** Under its real name, a harness that searches folders would take it for a second skill. */
const STAND_IN = 'SKILL.variant.md';

const BASE = '.base';

const storedAs = (id: string, file: string): string => `${FOLDER}${id}/${isSkillFile(file) ? STAND_IN : file}`;
/** Lists the common files that a build lacks, one a line. */
const omissionsOf = (id: string): string => `${FOLDER}${id}.omit`;

export const isOfVariant = (file: string): boolean => file.startsWith(FOLDER);
export const isVariantSkillFile = (file: string): boolean => isOfVariant(file) && file.split('/')[2] === STAND_IN;

/** The ids of the harnesses that have a build. */
export function variantsIn(files: Iterable<string>): string[] {
  const ids = [...files].flatMap((file) => /^\.variants\/([^./][^/]*)(?:\/|\.omit$)/.exec(file)?.[1] ?? []);
  return [...new Set(ids)].sort(byText);
}

/** Where the build and the edit have changed the same lines, the build's stay. */
function withCommonEdits(skill: Tree, file: string, own: TreeFile): TreeFile {
  const [base, common] = [skill.get(storedAs(BASE, file)), skill.get(file)];
  if (!base || !common || sameFile(base, common)) return own;
  const [ours, theirs, before] = [own, common, base].map((content) => new Map([[file, content]]));
  return mergeTrees(ours!, theirs!, before, { '*': 'library' }).tree!.get(file)!;
}

/** What one harness gets. */
export function buildFor(skill: Tree, id: string): Tree {
  const omitted = new Set(
    skill
      .get(omissionsOf(id))
      ?.bytes.toString()
      .split('\n')
      .map((line) => line.trim()),
  );
  const build = new Map(treeWhere(skill, (file) => !isOfVariant(file) && (isSkillFile(file) || !omitted.has(file))));
  const prefix = storedAs(id, '');
  for (const [file, content] of treeWhere(skill, (one) => one.startsWith(prefix))) {
    const inner = file.slice(prefix.length);
    const name = inner === STAND_IN ? (skillFileOf(skill) ?? SKILL_FILE) : inner;
    build.set(name, withCommonEdits(skill, name, content));
  }
  return build;
}

/** The skill with this as the harness's build. One that equals the common files leaves no trace. */
export function withVariant(skill: Tree, id: string, build: Tree): Tree {
  const next = new Map(treeWhere(skill, (file) => file !== omissionsOf(id) && !file.startsWith(storedAs(id, ''))));
  const before = buildFor(skill, id);
  for (const [file, content] of build) {
    const [common, own] = [skill.get(file), skill.get(storedAs(id, file))];
    if (own && sameFile(before.get(file), content)) next.set(storedAs(id, file), own);
    else if (!sameFile(common, content)) next.set(storedAs(id, file), content);
    if (common && next.has(storedAs(id, file)) && !next.has(storedAs(BASE, file)))
      next.set(storedAs(BASE, file), common);
  }
  const omitted = [...skill.keys()].filter((file) => !isOfVariant(file) && !build.has(file)).sort(byText);
  if (omitted.length > 0) next.set(omissionsOf(id), treeFile(Buffer.from(`${omitted.join('\n')}\n`)));
  return next;
}

/** Carries an edit of a build back. A file that the build has of its own changes for it alone, and any other for all. */
export function absorbBuild(edited: Tree, skill: Tree, id: string): Tree {
  const before = buildFor(skill, id);
  const common = new Map<string, TreeFile>(skill);
  for (const file of new Set([...before.keys(), ...edited.keys()])) {
    const isShared = before.has(file) ? !skill.has(storedAs(id, file)) : !skill.has(file);
    if (!isShared || sameFile(before.get(file), edited.get(file))) continue;
    if (edited.has(file)) common.set(file, edited.get(file)!);
    else common.delete(file);
  }
  return withVariant(common, id, edited);
}
