import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { verifyAgain } from '../../../shared/findings/harnesses';
import { type Tree, treeFile } from '../../core/tree';
import { unlessFailing } from '../../disk/files';
import { NewerFormat } from '../../disk/store';
import type { Feature } from '../feature';
import type { World } from '../world';
import { indexesOf, indexFindings, keepIndexes, setupLine, wantedText } from './indexes';
import { isStale, openRecords, type VerifyRecord } from './records';
import { subjectOf } from './subjects';

/** A hint is not worth failing a pass for. `verify` itself says what is wrong with the file. */
function readableRecords(world: World): VerifyRecord[] {
  try {
    return unlessFailing(() => openRecords(world.places).data.records) ?? [];
  } catch (error) {
    if (error instanceof NewerFormat) return [];
    throw error;
  }
}

function staleFindings(world: World): Finding[] {
  return readableRecords(world).flatMap((record) => {
    const target = world.targets.find(({ id, enabled }) => enabled && id === record.id);
    const stale = target && record.verdict === 'verified' && isStale(subjectOf(target, world.host), record);
    return stale ? [verifyAgain(target, record.program, record.version, record.at)] : [];
  });
}

function editedIndex(world: World, finding: Finding): { file: string; wanted: string | null } {
  const index = indexesOf(world).find((candidate) => candidate.path === finding.paths[0]);
  if (!index) throw new UserError(`${finding.paths[0]} is no longer there.`);
  return { file: index.path, wanted: wantedText(world, index) };
}

export const feature: Feature = {
  inspect: ({ world }) => [...indexFindings(world), ...staleFindings(world)],

  upkeep: (world, { changed, dryRun }) => keepIndexes(world, changed, dryRun),

  notes: (world, steps) =>
    indexesOf(world)
      .filter((index) => steps.some((step) => step.kind === 'write' && step.path === index.path))
      .flatMap(({ id }) => world.targets.filter((target) => target.enabled && target.id === id))
      .map((target) => `${target.name} has no skills folder. Start it with: ${setupLine(world, target)}`),

  resolve(action, finding) {
    const { file, wanted } = editedIndex(action.world, finding);
    action.label = `${wanted === null ? 'Remove' : 'Generate'} ${path.basename(file)}`;
    action.putFile(file, wanted);
  },

  compare(world, finding) {
    const { file, wanted } = editedIndex(world, finding);
    const treeOf = (bytes: Buffer): Tree => new Map([[path.basename(file), treeFile(bytes)]]);
    return {
      left: { label: 'Generated', path: file, tree: wanted === null ? new Map() : treeOf(Buffer.from(wanted)) },
      right: { label: 'Edited', path: file, tree: treeOf(fs.readFileSync(file)) },
    };
  },

  watched: (world) => indexesOf(world).map((index) => index.path),
};
