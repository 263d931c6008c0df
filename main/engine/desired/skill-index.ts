// The index file of a harness that has no skills folder. Its first line seals the rest, so it needs no record to tell an edit.
import path from 'node:path';
import { indexBlocked, indexEdited } from '../../../shared/findings/harnesses';
import { generated, onlyFile } from '../../core/content';
import { asSaved, authorOf, indexLine, indexText } from '../../core/skill-index';
import { isSkillFile } from '../../core/tree';
import { lstat, namesIn, realPath } from '../../disk/files';
import { portablePath } from '../../disk/host';
import { INDEX_READERS } from '../../harnesses/index-readers';
import type { Index } from '../index';
import type { Target } from '../index/layout';
import { emptyReport } from '../index/report';
import type { Item, Producer, SlotPlan } from '../sync/context';
import { findingOn, placeOf } from '../sync/slot-findings';

// Not beside the config: that folder is often in git, where a generated file would conflict between machines.
function folderOf({ places }: Index): string {
  return path.join(places.state.path, 'indexes');
}

export function indexFileOf(index: Index, id: string): string {
  return path.join(folderOf(index), `${encodeURIComponent(id)}.md`);
}

/** The command that starts a converted harness with its index. */
export function setupLine(index: Index, { id, facts }: Pick<Target, 'id' | 'facts'>): string | undefined {
  const start = INDEX_READERS.get(facts.id)?.start;
  const file = portablePath(indexFileOf(index, id), index.host);
  return start && `${start} ${/^[\w~./-]+$/.test(file) ? file : `"${file}"`}`;
}

function linesFor(index: Index, id: string): string[] {
  return [...index.skills.values()].flatMap((skill) => {
    const [file, header] = index.summary(skill.key)?.headers.find(([name]) => isSkillFile(name)) ?? [];
    const { wanted, treatment } = index.ruling(skill, id);
    if (!file || !header || !wanted || treatment.as !== 'plain') return [];
    const at = portablePath(path.join(skill.path, file), index.host);
    return indexLine({ name: skill.name, description: header.description ?? '', path: at });
  });
}

function judge(item: Item, harness: { id: string; name: string }, plan: SlotPlan): SlotPlan {
  const { observed, method, desired, address, record } = plan;
  const blockedBy = (cause: 'newer' | 'not-a-file'): SlotPlan => ({
    ...plan,
    decision: 'forget',
    finding: method && indexBlocked(harness, address.path, cause),
  });
  if (observed.kind === 'other') return blockedBy('not-a-file');
  if (observed.kind !== 'file') return { ...plan, finding: findingOn(item, plan) };
  const text = asSaved(onlyFile(observed.content.files).bytes);
  const author = authorOf(text);
  if (author === 'newer') return blockedBy(author);
  if (author === 'edited' && !(record?.claimed && record.base === observed.content.version)) {
    const finding = indexEdited(harness, placeOf(item, plan), method !== undefined, observed.content.version);
    return { ...plan, decision: 'drift', finding };
  }
  if (!method) return { ...plan, decision: 'remove' };
  return {
    ...plan,
    record: record ?? { method },
    decision: text === onlyFile(desired!.files).bytes.toString() ? 'record' : 'update',
  };
}

export const skillIndexes: Producer = {
  name: 'index',
  produce({ index }) {
    const converted = new Map(
      index.targets
        .filter(({ facts }) => facts.support === 'converted')
        .map((target) => [indexFileOf(index, target.id), target]),
    );
    const present = namesIn(folderOf(index)).flatMap((name) =>
      name.endsWith('.md') ? path.join(folderOf(index), name) : [],
    );
    const files = [...new Set([...converted.keys(), ...present])];
    const items = files.map((file) => {
      const target = converted.get(file);
      const harness = {
        id: target?.id ?? path.basename(file, '.md'),
        name: target?.name ?? path.basename(file, '.md'),
      };
      const load = target?.enabled ? INDEX_READERS.get(target.facts.id)?.load : undefined;
      const wanted = load !== undefined && {
        method: 'mirror' as const,
        codec: generated(indexText(linesFor(index, harness.id), load)),
      };
      const item: Item = {
        key: `index/${path.basename(file)}`,
        name: path.basename(file),
        slots: [
          {
            address: { at: 'file', path: lstat(file)?.isSymbolicLink() ? realPath(file) : file },
            readers: [harness],
            ...wanted,
          },
        ],
        report: emptyReport(),
        judge: (plan) => judge(item, harness, plan),
      };
      return item;
    });
    return { items, watched: files };
  },
};
