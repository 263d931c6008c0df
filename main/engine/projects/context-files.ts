import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { Finding, FindingOf } from '../../../shared/findings/finding';
import { contextDrift, contextDuplicate } from '../../../shared/findings/projects';
import { nameKey } from '../../../shared/text';
import { type ContextText, importOf, relationOf } from '../../core/context-file';
import { sha256, treeFile } from '../../core/tree';
import { lstat, namesIn, readBytes, realPath, stat, unlessFailing } from '../../disk/files';
import { isInside } from '../../disk/host';
import type { Project } from '../../disk/projects';
import { CONTEXT_FILES, SHARED_CONTEXT_FILE } from '../../harnesses/context-files';
import { harnessById } from '../../harnesses/registry';
import type { Action } from '../action/action';
import type { Divergence } from '../action/settle';
import type { Index } from '../index';
import { boundsOf } from './own-skills';

/** Many times what any model would be given. A larger file is not compared. */
const MAX_BYTES = 8 * 2 ** 20;

interface ContextFile extends ContextText {
  path: string;
  real: string;
}

function read(file: string): ContextFile | undefined {
  return unlessFailing(() => {
    const stats = stat(file);
    if (!stats?.isFile() || stats.size > MAX_BYTES) return undefined;
    return { name: path.basename(file), path: file, real: realPath(file), bytes: readBytes(file) };
  });
}

export function contextFindings(index: Index, project: Project): Finding[] {
  const names = namesIn(project.path);
  const named = (wanted: string): ContextFile | undefined => {
    const name = names.includes(wanted) ? wanted : names.find((other) => nameKey(other) === nameKey(wanted));
    return name === undefined ? undefined : read(path.join(project.path, name));
  };
  const shared = named(SHARED_CONTEXT_FILE);
  if (!shared) return [];
  return CONTEXT_FILES.flatMap(({ name, harness }) => {
    const copy = named(name);
    const relation = !copy || copy.real === shared.real ? 'joined' : relationOf(shared, copy);
    if (!copy || relation === 'joined') return [];
    return (relation === 'duplicate' ? contextDuplicate : contextDrift)({
      project,
      shared,
      copy,
      harness: harnessById(harness)!,
      versions: sha256(shared.bytes) + sha256(copy.bytes),
      // A cloned repository could otherwise have its own text written to any file of the user's.
      writable: isInside(shared.real, boundsOf(index, project)),
      isRegistered: !project.pickedUp,
      linkable: index.host.platform !== 'win32',
    });
  });
}

/** With `imports`, the copy ends as a file that imports the original, and not as a link to it. */
export function contextDivergence(
  action: Action,
  { copy, original, version }: FindingOf<'context-file'>,
  imports = false,
): Divergence {
  const name = path.basename(original);
  const [ours, theirs] = [original, copy].map((file) => ({
    label: path.basename(file),
    path: file,
    tree: new Map([[name, treeFile(action.readFile(file) ?? Buffer.alloc(0))]]),
  }));
  if (ours!.tree.get(name)!.digest + theirs!.tree.get(name)!.digest !== version)
    throw new UserError(`${copy} or ${original} has changed since it was shown. Look at it again.`);
  return {
    ours: ours!,
    theirs: theirs!,
    take: (tree) => action.putFile(original, tree.get(name)!.bytes),
    conclude() {
      if (!imports && action.index.host.platform !== 'win32') action.putLink(copy, name);
      else if (!lstat(copy)?.isSymbolicLink()) action.putFile(copy, importOf(name));
      else
        throw new UserError(
          `${copy} is a link to ${realPath(copy)}, which would be overwritten. Remove the link first.`,
        );
      action.label = `Keep one ${name} in ${path.basename(path.dirname(original))}`;
    },
  };
}
