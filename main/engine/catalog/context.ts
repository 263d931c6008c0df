import { getOrCreate } from '../../../shared/collections';
import { UserError } from '../../../shared/errors';
import { refusal } from '../../../shared/findings/catalog';
import type { Finding } from '../../../shared/findings/finding';
import { byText } from '../../../shared/text';
import { needsQuotes, repairSkill } from '../../checks/repair';
import { quoting } from '../../checks/validate/file';
import type { Context } from '../../core/catalog/context';
import type { Refused } from '../../core/catalog/troubles';
import { parseFrontmatter } from '../../core/frontmatter';
import { sha256, SKILL_FILE, type Tree, treeFile } from '../../core/tree';
import { isSystemError, readBytes, realPlace, stat, unlessFailing } from '../../disk/files';
import type { Host } from '../../disk/host';
import { readStart } from '../../disk/root-survey';
import { readTree } from '../../disk/tree';
import type { Index } from '../index';

/** A skill's folder, or a skill that is one loose file. */
export function readCopy(place: string, host: Host): Tree {
  return stat(place)?.isFile() ? new Map([[SKILL_FILE, treeFile(readBytes(place))]]) : readTree(place, host);
}

function digestOf(place: string, host: Host): string {
  try {
    const files = [...readCopy(place, host)].map(([file, { textDigest }]) => `${file}\0${textDigest}`);
    return sha256(files.sort(byText).join('\0'));
  } catch (error) {
    // What cannot be read is not known to equal anything.
    if (error instanceof UserError || isSystemError(error)) return place;
    throw error;
  }
}

export function contextOf(index: Index, findings: readonly Finding[]): Context {
  const onSlots = findings.filter(
    ({ kind, cause }) => cause !== 'catalog' && ['drift', 'conflict', 'collision'].includes(kind),
  );
  const reported = new Map(onSlots.flatMap(({ kind, paths: [slot] }) => (slot ? [[realPlace(slot), kind]] : [])));
  const digests = new Map<string, string>();
  return {
    skill: (key) => index.skills.get(key),
    wants: (key, harness) => index.skills.has(key) && index.wants(index.skills.get(key)!, harness),
    reported: (place) => (reported.size > 0 ? reported.get(place) : undefined),
    digest: (place) => getOrCreate(digests, place, () => digestOf(place, index.host)),
  };
}

/** Reads the file again, for the line at fault and the repairs on offer. */
export function explainRefusal({ skill, copy, entries }: Refused): Finding {
  const { file, realFile, header } = entries[0]!.found;
  const bytes = unlessFailing(() => readStart(realFile, header?.size ?? 0)) ?? Buffer.alloc(0);
  const frontmatter = parseFrontmatter(bytes);
  const unquoted = frontmatter.fields.find((field) => needsQuotes(field, frontmatter));
  const [problem] = frontmatter.problems;
  const tree = new Map([[file, treeFile(bytes)]]);
  return refusal({
    skill,
    copy,
    refusers: entries.map(({ view, reason }) => ({ id: view.id, name: view.name, reason: reason! })),
    line: unquoted?.line ?? problem?.line,
    advice: unquoted ? quoting(unquoted) : problem && `YAML says that ${problem.cause}.`,
    repairs: repairSkill(tree)?.repairs ?? [],
    // The frontmatter alone, so that a dismissed finding does not return with each edit of the body.
    content: frontmatter.text.slice(0, frontmatter.bodyOffset),
  });
}
