import { isSure, known, type Facts, type Unknown } from '../../harnesses/harness';
import { isSkillFile, SKILL_FILE } from '../tree';
import type { Cause, Entry } from './view';

/** Records what one rule does to an entry. A rule that is unknown is guessed at, and leaves the entry uncertain. */
function rule(entry: Entry, fact: keyof Facts, answer: boolean | Unknown, cause: Cause, reason: string): void {
  if (entry.cause) return;
  const isCertain = answer !== 'unknown' && isSure(entry.view.facts, fact);
  if (answer === false || (answer === 'unknown' && cause === 'hidden')) {
    Object.assign(entry, { cause, reason, certain: isCertain });
  } else if (!isCertain) Object.assign(entry, { reason, certain: false });
}

/** Whether the harness's scan of the root gets as far as this file. */
export function applyReach(entry: Entry): void {
  const { view, root, found } = entry;
  const { facts } = view;
  const { parts } = found;
  const contained = (link: string): boolean => link === 'contained' && facts.containedLinks === true;

  if (parts.length === 0 && !isSkillFile(found.file)) {
    rule(entry, 'depth', root.spec.looseFiles ?? false, 'hidden', 'it is a loose file, not a skill folder');
  } else if (parts.length === 0) {
    const reads = facts.rootFile === 'unknown' ? 'unknown' : facts.rootFile !== 'ignored';
    rule(entry, 'rootFile', reads, 'hidden', `${SKILL_FILE} lies directly in the root, not in a folder of its own`);
  }
  if (root.spec.reserved?.includes(parts[0] ?? '')) {
    rule(entry, 'depth', false, 'hidden', 'the harness keeps that folder for itself');
  }
  if (found.within !== undefined) rule(entry, 'nested', facts.nested, 'hidden', 'it lies inside another skill');
  if (parts.some((part) => part.startsWith('.'))) {
    rule(entry, 'dotFolders', root.spec.dotFolders ?? facts.dotFolders, 'hidden', "a folder's name starts with a dot");
  }
  if (parts.includes('node_modules'))
    rule(entry, 'nodeModules', facts.nodeModules, 'hidden', 'it lies in node_modules');
  if (parts.length > root.depth) {
    const isKnown = known(root.spec.depth ?? facts.depth) !== undefined;
    const reason = root.depth === 1 ? 'it lies in a grouping folder' : `it lies over ${root.depth} folders deep`;
    rule(
      entry,
      'depth',
      isKnown ? false : 'unknown',
      isKnown && found.within === undefined ? 'depth' : 'hidden',
      reason,
    );
  }
  if (facts.rootFile === 'only' && root.survey.byEntry.has(SKILL_FILE)) {
    const isThatFile = parts.length === 0 && found.file === SKILL_FILE;
    rule(
      entry,
      'rootFile',
      isThatFile,
      'blocked',
      `a ${SKILL_FILE} directly in the root makes the whole root one skill`,
    );
  }
  if (found.ignored && facts.ignoreFiles === true) {
    rule(entry, 'ignoreFiles', false, 'blocked', 'an ignore file in the root names it');
  }
  if (found.link && !contained(found.link))
    rule(entry, 'followsLinks', root.followsLinks, 'link', 'its folder is a link');
  if (found.linkedFile && !contained(found.linkedFile)) {
    rule(entry, 'followsLinkedFile', root.followsLinkedFile, 'link', `its ${SKILL_FILE} is a link`);
  }
  if (found.hardLinked) rule(entry, 'hardLinks', facts.hardLinks, 'link', `its ${SKILL_FILE} is a hard link`);
  if (root.spec.needsTrust && root.trusted === false) {
    rule(entry, 'trust', false, 'untrusted', 'you told the harness not to trust this folder');
  }
}
