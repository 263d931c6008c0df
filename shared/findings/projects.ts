import { distinct } from '../collections';
import { abridged, count, listed, someSkills } from '../text';
import { type Finding, finding } from './finding';

/** A project's folder and the last name in its path. */
interface ProjectName {
  path: string;
  name: string;
}

/** One for all the projects and followed folders that went together. */
export function projectsMissing(projects: readonly ProjectName[], code: string): Finding {
  const isGone = code === 'ENOENT' || code === 'ENOTDIR';
  const paths = distinct(projects.map(({ path }) => path));
  const [what, is, it] =
    paths.length > 1
      ? [count(paths.length, 'project'), 'are', 'them']
      : [`The project ${projects[0]!.name}`, 'is', 'it'];
  const state = isGone ? `${is} missing` : 'cannot be read';
  return finding({
    kind: 'project-missing',
    cause: 'project',
    project: paths[0]!,
    severity: 'warning',
    harnesses: [],
    paths,
    title: `${what} ${state}`,
    message: `${abridged(paths)} ${state}${isGone ? '' : ` (${code})`}, so nothing is watched or written there. Put ${it} back, or unregister ${it}.`,
    choices: { unregister: `Unregister ${it}` },
  });
}

/** Each project comes with the names in its lists that name nothing. */
export function unknownChoices(projects: readonly (ProjectName & { skills: string[]; sets: string[] })[]): Finding {
  const all = distinct(projects.flatMap(({ skills, sets }) => [...skills, ...sets.map((set) => `the set ${set}`)]));
  const paths = distinct(projects.map(({ path }) => path));
  const it = all.length > 1 ? 'them' : 'it';
  return finding({
    kind: 'project-unknown-skill',
    cause: 'project',
    project: paths[0]!,
    severity: 'warning',
    harnesses: [],
    paths,
    title: `${paths.length > 1 ? `${count(paths.length, 'project')} ask` : `${projects[0]!.name} asks`} for skills that the library lacks`,
    message: `The config gives ${abridged(all, 10)} to ${abridged(paths)}, but the library has nothing by that name. Correct the config, or take ${it} off the list.`,
    choices: { drop: `Take ${it} off the list` },
    content: listed(all),
  });
}

/** One for a repository and its worktrees, which share the setting that causes it. */
export function linkStubs(
  { path, name }: ProjectName,
  stubs: readonly { path: string; harnesses: string[] }[],
  { linkable, isChosen }: { linkable: boolean; isChosen: boolean },
): Finding {
  const paths = distinct(stubs.map((stub) => stub.path));
  const [what, it] = paths.length > 1 ? [count(paths.length, 'link'), 'them'] : ['a link', 'it'];
  const cure = linkable
    ? `Git sees no change if Skillkeep makes ${what} of ${it}.`
    : "Allow links on this disk (on Windows, with Developer Mode), set git's core.symlinks to true, and check out again.";
  return finding({
    kind: 'project-link-stub',
    cause: 'project',
    project: path,
    severity: linkable && isChosen ? 'warning' : 'info',
    harnesses: distinct(stubs.flatMap(({ harnesses }) => harnesses)),
    paths,
    title: `Git checked out ${what} as text in ${name}`,
    message: `Git checked out ${abridged(paths)} as text, in place of the committed ${paths.length > 1 ? 'links' : 'link'}, so no harness can follow ${it}. ${cure}`,
    ...(linkable && { choices: { link: paths.length > 1 ? 'Make the links' : 'Make the link' } }),
    ...(linkable && isChosen && { safe: 'link' }),
  });
}

const RETRY = { choices: { retry: 'Try again' }, safe: 'retry' };

export function excludeFailed(file: string, reason: string): Finding {
  return finding({
    kind: 'project-exclude-failed',
    severity: 'warning',
    harnesses: [],
    paths: [file],
    title: 'Placed skills cannot be kept out of git status',
    message: `${file} could not be updated: ${reason}. Git may list Skillkeep's links and mirrors until the next sync can write it.`,
    ...RETRY,
    alike: {
      key: reason,
      title: 'Placed skills cannot be kept out of git status',
      message: `% could not be updated: ${reason}. Git may list Skillkeep's links and mirrors.`,
    },
    content: reason,
  });
}

interface ContextFiles {
  project: ProjectName;
  shared: ProjectName;
  copy: ProjectName;
  harness: { id: string; name: string };
  versions: string;
  /** The shared file may be written. It may not when it links out of the project. */
  writable: boolean;
  /** A link to a file can be made, which on Windows takes a privilege. */
  linkable: boolean;
  /** The user has named the project, which was not only found in a followed folder. */
  isRegistered: boolean;
}

export function contextDuplicate({ project, shared, copy, harness, versions, linkable }: ContextFiles): Finding {
  return finding({
    kind: 'context-duplicate',
    cause: 'context-file',
    copy: copy.path,
    original: shared.path,
    version: versions,
    severity: 'info',
    harnesses: [harness.id],
    paths: [copy.path, shared.path],
    title: `${copy.name} repeats ${shared.name} in ${project.name}`,
    message: `${copy.path} says the same as ${shared.name}, and ${harness.name} reads the copy, so it will miss the next edit. Keep ${shared.name} as the one real file.`,
    choices: { ...(linkable && { link: `Link it to ${shared.name}` }), import: `Make it import ${shared.name}` },
    comparable: true,
    content: versions,
  });
}

export function contextDrift({
  project,
  shared,
  copy,
  harness,
  versions,
  writable,
  isRegistered,
}: ContextFiles): Finding {
  return finding({
    kind: 'context-drift',
    cause: 'context-file',
    copy: copy.path,
    original: shared.path,
    version: versions,
    severity: isRegistered ? 'warning' : 'info',
    harnesses: [harness.id],
    paths: [copy.path, shared.path],
    title: `${copy.name} differs from ${shared.name} in ${project.name}`,
    message: `${copy.path} differs from ${shared.name}, so ${harness.name} follows other instructions than the rest. Choose the text to keep: it goes into ${shared.name}, and ${copy.name} leads there.`,
    choices: {
      ...(writable && { merge: 'Merge' }),
      'keep-agents': `Keep ${shared.name}`,
      ...(writable && { adopt: `Keep ${copy.name}` }),
    },
    comparable: true,
    content: versions,
  });
}

/** One of a project's own skills, and another place in that project that holds it or should. */
interface OwnPlace {
  project: ProjectName;
  item: string;
  skill: string;
  source: string;
  path: string;
  harnesses: string[];
}

function about({ skill, source, path, harnesses }: OwnPlace): Pick<Finding, 'skill' | 'harnesses' | 'paths'> {
  return { skill, harnesses, paths: [path, source] };
}

const MERGE = { merge: 'Merge' };
const ADOPT = { adopt: 'Keep this copy' };
const KEEP_SOURCE = { 'keep-source': 'Keep the original' };

export function ownDrift(
  place: OwnPlace,
  versions: [original: string, copy: string],
  both: boolean,
  whole: boolean,
): Finding {
  const { project, skill, source, path } = place;
  return finding({
    kind: 'project-drift',
    cause: 'slot',
    item: place.item,
    copy: path,
    version: versions[1],
    severity: 'error',
    ...about(place),
    title: `A copy of ${skill} was edited in ${project.name}`,
    message: `${path} stands in for ${source} and was edited${both ? ', and the original has changed too' : ''}. It stays as it is until you choose what to keep.`,
    choices: {
      ...(whole && (both ? { ...MERGE, ...ADOPT } : ADOPT)),
      ...KEEP_SOURCE,
      ...(whole && { 'keep-both': 'Keep both' }),
    },
    alike: {
      key: project.path + String(both) + String(whole),
      title: `Copies of % were edited in ${project.name}`,
      message: `Mirrors of % were edited in ${project.path}. They stay as they are until you choose what to keep.`,
    },
    comparable: true,
    content: versions.join(''),
  });
}

export function ownCopies(
  place: OwnPlace,
  versions: [original: string, copy: string],
  equal: boolean,
  isTracked: boolean,
): Finding {
  const { project, skill, source, path } = place;
  return finding({
    kind: 'project-copies',
    cause: 'second-copy',
    item: place.item,
    copy: path,
    original: source,
    version: versions[1],
    severity: equal ? 'info' : 'warning',
    ...about(place),
    title: `${project.name} has two ${equal ? 'copies' : 'versions'} of ${skill}`,
    message: equal
      ? `${path} is a second real copy of ${source}, and will miss the next edit. Replace it with a link.`
      : `${path} differs from ${source}, so harnesses load different versions of ${skill}. Both stay until you choose what to keep.`,
    choices: equal ? { 'keep-source': 'Replace it with a link' } : { ...MERGE, ...KEEP_SOURCE, ...ADOPT },
    // Replacing what git tracks is a change for the repository's authors to commit.
    safe: equal && !isTracked ? 'keep-source' : undefined,
    alike: {
      key: project.path,
      title: `${project.name} has two ${equal ? 'copies' : 'versions'} of %`,
      message: equal
        ? `% each have a second real copy in ${project.path}, which will miss the next edit. Replace those with links.`
        : `% each have two versions in ${project.path}, so harnesses load different ones. All stay until you choose what to keep.`,
    },
    comparable: true,
    content: versions.join(''),
  });
}

export function ownDamaged(
  { project, item, skill, source }: Omit<OwnPlace, 'path' | 'harnesses'>,
  version: string,
): Finding {
  return finding({
    kind: 'project-damaged',
    cause: 'loss',
    item,
    folder: source,
    severity: 'warning',
    skill,
    harnesses: [],
    paths: [source],
    title: `${skill} lost its SKILL.md in ${project.name}`,
    message: `${source} has no SKILL.md, so its links and mirrors are left as they are. Restore it, or delete the folder.`,
    choices: { restore: 'Restore it' },
    passing: true,
    alike: {
      key: project.path,
      title: `% lost their SKILL.md in ${project.name}`,
      message: `% have no SKILL.md in ${project.path}, so their links and mirrors are left as they are. Restore them, or delete the folders.`,
    },
    content: version,
  });
}

/**
 * One for all the skills that a cause keeps out of a folder, since an unwritable root stops them all. Where it is how the
 * project is laid out, and not a failure, another try is no cure.
 */
export function notShared(
  project: ProjectName,
  folder: string,
  skills: string[],
  reason: string,
  isFailure: boolean,
): Finding {
  const what = someSkills(skills);
  return finding({
    kind: 'project-unshared',
    severity: isFailure ? 'warning' : 'info',
    ...(skills.length === 1 && { skill: skills[0] }),
    harnesses: [],
    paths: [folder],
    title: `${what} cannot be shared in ${project.name}`,
    message: `${what} cannot be shared through ${folder}: ${reason}.`,
    ...(isFailure && RETRY),
    alike: {
      key: reason,
      title: "Some of the projects' own skills cannot be shared",
      message: `Sharing stops at %: ${reason}.`,
    },
    content: reason,
  });
}
