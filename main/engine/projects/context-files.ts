import fs from 'node:fs';
import path from 'node:path';
import type { Input } from '../../../shared/commands/index';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { contextDrift, contextDuplicate } from '../../../shared/findings/projects';
import { nameKey } from '../../../shared/text';
import { importOf, relationOf, type ContextText } from '../../core/context-file';
import { sha256, treeFile } from '../../core/tree';
import { lstat, realPath, stat, unlessFailing } from '../../disk/files';
import { isInside } from '../../disk/host';
import type { Project } from '../../disk/projects';
import { CONTEXT_FILES, SHARED_CONTEXT_FILE } from '../../harnesses/context-files';
import { harnessById } from '../../harnesses/registry';
import type { Feature, Sides } from '../feature';
import type { Action } from '../session';
import type { World } from '../world';
import { merged } from './merged';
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
    return { name: path.basename(file), path: file, real: realPath(file), bytes: fs.readFileSync(file) };
  });
}

export function contextFindings(world: World, project: Project): Finding[] {
  const names = unlessFailing(() => fs.readdirSync(project.path)) ?? [];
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
      writable: isInside(shared.real, boundsOf(world, project)),
      linkable: world.host.platform !== 'win32',
    });
  });
}

function filesOf({ paths }: Finding): [copy: ContextFile, shared: ContextFile] {
  const [copy, shared] = paths.map(read);
  if (!copy || !shared)
    throw new UserError(`${paths[copy ? 1 : 0]} can no longer be read. Look at the findings again.`);
  return [copy, shared];
}

function compare(_world: World, finding: Finding): Sides {
  const [copy, shared] = filesOf(finding);
  const side = (file: ContextFile): Sides['left'] => ({
    label: file.name,
    path: file.path,
    tree: new Map([[shared.name, treeFile(file.bytes)]]),
  });
  return { left: side(shared), right: side(copy) };
}

async function resolve(action: Action, finding: Finding, { choice, picks }: Input<'library.resolve'>): Promise<void> {
  const [copy, shared] = filesOf(finding);
  if (choice === 'adopt') action.putFile(shared.path, copy.bytes);
  if (choice === 'merge') {
    const tree = await merged(compare(action.world, finding), picks);
    action.putFile(shared.path, tree.get(shared.name)!.bytes);
  }
  if (choice !== 'import' && action.world.host.platform !== 'win32') action.putLink(copy.path, shared.name);
  else if (!lstat(copy.path)?.isSymbolicLink()) action.putFile(copy.path, importOf(shared.name));
  else
    throw new UserError(`${copy.path} is a link to ${copy.real}, which would be overwritten. Remove the link first.`);
  action.label = `Keep one ${shared.name} in ${path.basename(path.dirname(shared.path))}`;
}

export const contextChoices = { compare, resolve } satisfies Feature;
