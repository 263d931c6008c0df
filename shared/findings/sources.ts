import { abridged, count } from '../text';
import { finding, type Finding } from './finding';

export function sourceConflict(
  { skill, path, record, content }: { skill: string; path: string; record: string; content: string },
  kind: 'update' | 'remote',
  source: string,
): Finding {
  const theirs = kind === 'update' ? 'upstream' : 'remote';
  return finding({
    kind: 'conflict',
    cause: 'upstream',
    folder: path,
    record,
    severity: 'error',
    skill,
    harnesses: [],
    paths: [path, record],
    title: kind === 'update' ? `An update clashes with your edits to ${skill}` : `${skill} differs on another machine`,
    message: `${skill} in ${path} clashes with the version in ${source}. Yours stays in use and both are kept. Merge them, or choose one.`,
    choices: { merge: 'Merge', 'keep-library': 'Keep mine', adopt: `Take the ${theirs} one`, 'keep-both': 'Keep both' },
    comparable: true,
    content,
  });
}

export function updatesAvailable(skills: readonly string[], content: string): Finding {
  return finding({
    kind: 'update-available',
    severity: 'info',
    harnesses: [],
    paths: [],
    title: `${count(skills.length, 'skill')} can be updated`,
    message: `There is a newer version of ${abridged(skills)}. Nothing was changed. See what is new with "skillkeep update --dry-run".`,
    notify: true,
    content,
  });
}

export function secretWithheld(skill: string, path: string, where: string, version: string, canStay: boolean): Finding {
  return finding({
    kind: 'secret-withheld',
    cause: 'crossing',
    folder: path,
    severity: 'error',
    skill,
    harnesses: [],
    paths: [path],
    title: `${skill} was not pushed`,
    message: `${skill} was not pushed, because it holds what may be private: ${where}. Take that out of ${path}${canStay ? ', keep those files on this machine' : ''}, or allow it to be published.`,
    choices: { ...(canStay && { 'keep-local': 'Keep those files here' }), publish: 'Publish anyway' },
    content: version,
  });
}

/** `why` is a clause. */
export function pullWaiting(skill: string, path: string, why: string, content: string, comparable: boolean): Finding {
  return finding({
    kind: 'pull-waiting',
    cause: 'crossing',
    folder: path,
    severity: 'error',
    skill,
    harnesses: [],
    paths: [path],
    title: `A change to ${skill} was not pulled`,
    message: `The remote's change to ${skill} was not pulled, because ${why}. Nothing here has changed. Look at it, and allow it if you trust it.`,
    choices: { allow: 'Allow it' },
    comparable,
    content,
  });
}

/** Being offline is ordinary, so only a failure that needs a person is announced. */
export function remoteFailed(message: string, offline: boolean): Finding {
  return finding({
    kind: 'remote-failed',
    severity: offline ? 'info' : 'warning',
    harnesses: [],
    paths: [],
    title: 'Not in step with the remote',
    message: offline ? `${message} Your changes wait here for the next sync with the remote.` : message,
    content: String(offline),
  });
}
