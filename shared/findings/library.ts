import { abridged, count, folderOf, listed, nameKey } from '../text';
import { type Finding, finding } from './finding';

export type Hold =
  | { cause: 'config'; reason: string }
  | { cause: 'unreadable'; reason: string }
  | { cause: 'git'; operation: string }
  | { cause: 'interrupted'; label: string }
  | { cause: 'missing' | 'empty' | 'vanished'; vanished: string[] };

function holdWords(hold: Hold, path: string): [title: string, message: string] {
  switch (hold.cause) {
    case 'config':
      return ['The config cannot be used', hold.reason];
    case 'unreadable':
      return ['The library cannot be read', `The library ${path} cannot be read: ${hold.reason}.`];
    case 'git':
      return [
        `Waiting for a git ${hold.operation}`,
        `A git ${hold.operation} is under way in ${path}. Finish or abort it.`,
      ];
    case 'interrupted':
      return ['An action was interrupted', `“${hold.label}” was interrupted half way. The next sync takes it back.`];
    case 'missing':
      return [
        'The library is missing',
        `The library ${path} is missing. Put it back, or set "library" in the config to where it is now.`,
      ];
    case 'empty':
      return ['The library is empty', `The library ${path} is now empty: ${abridged(hold.vanished)} went.`];
    case 'vanished':
      return [
        `${count(hold.vanished.length, 'skill')} left the library`,
        `Most of the library ${path} went at once: ${abridged(hold.vanished)}.`,
      ];
  }
}

function holdChoices({ cause }: Hold, vanished: readonly string[]): Record<string, string> {
  const gone = count(vanished.length, 'skill');
  if (vanished.length > 0) return { restore: `Restore ${gone} from history`, accept: `Remove ${gone} everywhere` };
  if (cause === 'missing') return { accept: 'Start an empty library there' };
  return cause === 'config' ? { restore: 'Restore the last working config' } : {};
}

export function held(hold: Hold, path: string): Finding {
  const [title, message] = holdWords(hold, path);
  const vanished = 'vanished' in hold ? hold.vanished : [];
  return finding({
    kind: 'held',
    cause: 'hold',
    severity: 'error',
    harnesses: [],
    paths: [path],
    title,
    message: `${message} Nothing is written to any harness until this is settled.`,
    choices: holdChoices(hold, vanished),
    lasting: true,
    passing: hold.cause === 'config',
    // Whoever is running git knows it, and most operations end within a second.
    ...(hold.cause === 'git' && { notify: false }),
    content: [hold.cause, ...vanished].join('\0'),
  });
}

export function damaged(skill: string, path: string, version: string, emptied = false): Finding {
  const cause = emptied ? 'has an empty SKILL.md' : 'has no SKILL.md any more';
  return finding({
    kind: 'damaged',
    cause: 'loss',
    item: nameKey(skill),
    folder: path,
    severity: 'error',
    skill,
    harnesses: [],
    paths: [path],
    title: emptied ? `The SKILL.md of ${skill} was emptied` : `${skill} lost its SKILL.md`,
    message: `${path} ${cause}, so harnesses cannot load it. Its mirrors are frozen. Restore it from history, or accept that it is no longer a skill.`,
    choices: { restore: 'Restore it', accept: 'Remove it from harnesses' },
    passing: emptied,
    alike: {
      key: String(emptied),
      title: emptied ? 'The SKILL.md files of % were emptied' : '% lost their SKILL.md',
      message: `Each of % ${cause}, so harnesses cannot load it. Their mirrors are frozen.`,
    },
    lasting: true,
    content: version,
  });
}

export function unmerged(skill: string, path: string, files: readonly string[]): Finding {
  return finding({
    kind: 'unmerged',
    severity: 'info',
    skill,
    harnesses: [],
    paths: [path],
    title: `${skill} has a git conflict`,
    message: `Git has left conflict markers in ${abridged(files)} in ${path}. Its mirrors keep their text until you have resolved that. A harness with a link sees the markers.`,
    lasting: true,
  });
}

export function cloneUnstored(skill: string, path: string): Finding {
  return finding({
    kind: 'clone-unstored',
    severity: 'info',
    skill,
    harnesses: [],
    paths: [path],
    title: `History leaves out the commits of ${skill}`,
    message: `The .git in ${path} is too large for history, which has only the skill's files. Push your commits to keep them safe.`,
  });
}

export function unreadable(skill: string | undefined, path: string, reason: string, harnesses: string[] = []): Finding {
  return finding({
    kind: 'unreadable',
    severity: skill === undefined ? 'warning' : 'error',
    choices: { retry: 'Check again' },
    skill,
    harnesses,
    paths: [path],
    title: `${skill ?? 'A folder'} cannot be read`,
    message: `${path} cannot be read: ${reason}. It is left as it is until that is fixed.`,
    alike: {
      key: folderOf(path) + reason.split(/[:,]/)[0],
      title: '% cannot be read',
      message: `% cannot be read, and are left as they are until that is fixed. For the first: ${reason}.`,
    },
    content: reason,
  });
}

export function tooLarge(skill: string, path: string, reason: string): Finding {
  return finding({
    kind: 'too-large',
    severity: 'error',
    skill,
    harnesses: [],
    paths: [path],
    title: `${skill} is too large to sync`,
    message: `${path} is not synced: ${reason}. Move what is not part of the skill out of it.`,
    content: reason,
  });
}

const SKIPPED = {
  loop: 'a link that leads back to itself',
  'dead-link': 'a link to nothing',
  special: 'a pipe, socket or device',
  'conflict-copy': "a file-sync tool's conflict copy",
};

export function leftOut(
  skill: string | undefined,
  path: string,
  files: readonly { path: string; reason: keyof typeof SKIPPED }[],
): Finding {
  const what = abridged(files.map((file) => `${file.path} (${SKIPPED[file.reason]})`));
  return finding({
    kind: 'left-out',
    severity: 'info',
    skill,
    harnesses: [],
    paths: [path],
    title: `Part of ${skill ?? 'the library'} is left out`,
    message: `Mirrors and history leave out ${what} in ${path}. Remove or replace it; the rest is synced.`,
    content: what,
  });
}

export function notASkill(path: string): Finding {
  return finding({
    kind: 'not-a-skill',
    severity: 'info',
    harnesses: [],
    paths: [path],
    title: 'A library folder holds no skill',
    message: `${path} is not a skill: it has no SKILL.md, and no folder in it has one. It is not synced.`,
  });
}

export function sameName(skill: string, used: string, unused: string, versions: [string, string]): Finding {
  const identical = versions[0] === versions[1];
  return finding({
    kind: identical ? 'duplicate' : 'collision',
    cause: 'second-copy',
    item: nameKey(skill),
    copy: unused,
    original: used,
    version: versions[1],
    severity: identical ? 'info' : 'error',
    skill,
    harnesses: [],
    paths: [unused, used],
    title: `The library has two skills named ${skill}`,
    message: `${used} and ${unused} have the same name${identical ? ' and content' : ''}, and a root has one slot for it. Harnesses get the first. Rename or remove one.`,
    choices: {
      ...(!identical && { 'keep-both': 'Rename the second' }),
      'keep-library': 'Remove the second',
    },
    passing: true,
    safe: identical ? 'keep-library' : undefined,
    alike: {
      key: [used, unused].map(folderOf).join(),
      title: 'The library has % twice',
      message: `${folderOf(used)} and ${folderOf(unused)} both have %${identical ? ', with the same content' : ''}, and a root has one slot for each name. Harnesses get the first.`,
    },
    comparable: !identical,
    content: versions.join(),
  });
}

export function nestedRoot(root: string, other: string, harnesses: string[]): Finding {
  return finding({
    kind: 'nested-root',
    severity: 'error',
    harnesses,
    paths: [root, other],
    title: 'A root is nested with another folder',
    message: `The root ${root} and ${other} lie one inside the other, so skills would be copied into themselves. Nothing is written to that root. Move one of them.`,
  });
}

export function rootMoved(harness: { id: string; name: string }, variables: string[], now: string[]): Finding {
  return finding({
    kind: 'root-moved',
    cause: 'moved-root',
    harness: harness.id,
    severity: 'warning',
    harnesses: [harness.id],
    paths: now,
    title: `${harness.name} may read another folder`,
    message: `${listed(variables)} changed since ${harness.name} was set up, so from this environment it reads ${listed(now)}. Skills stay where they are unless you move them.`,
    choices: { follow: 'Move the skills there' },
  });
}

export function stateDamaged(path: string, at: number): Finding {
  return finding({
    kind: 'state-damaged',
    severity: 'info',
    harnesses: [],
    paths: [path],
    title: 'The state file was damaged',
    message: `${path} could not be read and is rebuilt from the disk. No skill or history was lost. A mirror that differs from the library may show as a collision.`,
    content: String(at),
  });
}

export function watchLimit(path: string, code: string): Finding {
  return finding({
    kind: 'watch-limit',
    severity: 'info',
    harnesses: [],
    paths: [path],
    title: 'Changes are noticed late',
    message: `The system refused to watch more folders (${code}), so Skillkeep rescans every few seconds instead. On Linux, raise fs.inotify.max_user_watches and max_user_instances.`,
  });
}

export function renameUnfollowed(skills: readonly string[], config: string, reason: string): Finding {
  return finding({
    kind: 'write-failed',
    cause: 'unwritten',
    severity: 'error',
    harnesses: [],
    paths: [config],
    title: `The switches of ${abridged(skills)} could not follow a rename`,
    message: `${reason} No harness gets ${abridged(skills)} until the config has the new name. Let it be written, or change the name there yourself.`,
    choices: { retry: 'Try again' },
    lasting: true,
  });
}

/** `isStored` means that history has the skill which it led to. */
export function deadLibraryLink(name: string, path: string, target: string, isStored: boolean): Finding {
  return finding({
    kind: 'unreadable',
    cause: 'library-link',
    severity: 'warning',
    skill: name,
    harnesses: [],
    paths: [path],
    title: `The library's link to ${name} is dead`,
    message: `${path} links to ${target}, which is missing. Mirrors keep what they have until it is back.`,
    choices: {
      retry: 'Check again',
      ...(isStored && { restore: 'Restore it from history' }),
      remove: 'Remove the link',
    },
    alike: {
      key: folderOf(target),
      title: "The library's links to % are dead",
      message: `The library links to % in ${folderOf(target)}, where they are missing. Mirrors keep what they have until they are back.`,
    },
    content: target,
  });
}
