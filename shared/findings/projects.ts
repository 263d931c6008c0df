import { listed, someSkills } from '../text';
import { type Finding, finding } from './finding';

/** A project's folder and the last name in its path. */
interface ProjectName {
  path: string;
  name: string;
}

export function projectMissing({ path, name }: ProjectName, code: string): Finding {
  const isGone = code === 'ENOENT' || code === 'ENOTDIR';
  return finding({
    kind: 'project-missing',
    cause: 'project',
    project: path,
    severity: 'warning',
    harnesses: [],
    paths: [path],
    title: `The project ${name} ${isGone ? 'is missing' : 'cannot be read'}`,
    message: `The registered project ${path} ${isGone ? 'is no longer a folder' : `cannot be read (${code})`}, so nothing is watched or written there. Put it back, or unregister it.`,
    choices: { unregister: 'Unregister it' },
  });
}

export function unknownChoices({ path, name }: ProjectName, skills: string[], sets: string[]): Finding {
  const names = listed([...skills, ...sets.map((set) => `the set ${set}`)]);
  return finding({
    kind: 'project-unknown-skill',
    cause: 'project',
    project: path,
    severity: 'warning',
    harnesses: [],
    paths: [path],
    title: `${name} asks for skills that the library lacks`,
    message: `The config gives ${names} to ${path}, but the library has nothing by that name. Correct the config, or take it off the project's list.`,
    choices: { drop: 'Take it off the list' },
    content: names,
  });
}

export function excludeFailed(file: string, reason: string): Finding {
  return finding({
    kind: 'project-exclude-failed',
    severity: 'warning',
    harnesses: [],
    paths: [file],
    title: 'Placed skills cannot be kept out of git status',
    message: `${file} could not be updated: ${reason}. Git may list Skillkeep's links and mirrors until the next sync can write it.`,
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

export function contextDrift({ project, shared, copy, harness, versions, writable }: ContextFiles): Finding {
  return finding({
    kind: 'context-drift',
    cause: 'context-file',
    copy: copy.path,
    original: shared.path,
    version: versions,
    severity: 'warning',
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
    comparable: true,
    content: versions.join(''),
  });
}

export function ownCopies(place: OwnPlace, versions: [original: string, copy: string], equal: boolean): Finding {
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
    content: version,
  });
}

/** One for all the skills that a cause keeps out of a folder, since an unwritable root stops them all. */
export function notShared(project: ProjectName, folder: string, skills: string[], reason: string): Finding {
  const what = someSkills(skills);
  return finding({
    kind: 'project-unshared',
    severity: 'warning',
    ...(skills.length === 1 && { skill: skills[0] }),
    harnesses: [],
    paths: [folder],
    title: `${what} cannot be shared in ${project.name}`,
    message: `${what} cannot be shared through ${folder}: ${reason}. The next sync tries again.`,
    content: reason,
  });
}
