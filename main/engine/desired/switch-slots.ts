// Where a switch in a harness's own settings departs from the reconciler's table. The file is its owner's.
import path from 'node:path';
import type { Named } from '../../../shared/findings/catalog';
import { switchEdited } from '../../../shared/findings/switches';
import { nameKey } from '../../../shared/text';
import { idOf } from '../../core/address';
import type { Setting } from '../../core/catalog/switching';
import { generated, onlyFile } from '../../core/content';
import { SWITCHES } from '../../core/item-keys';
import { entryText } from '../../core/parts/entry';
import { realPath } from '../../disk/files';
import { locateAll } from '../../disk/harness-settings';
import { reach } from '../../disk/projects';
import { isTracked } from '../../disk/working-tree';
import type { Effect } from '../../harnesses/behaviour';
import { known } from '../../harnesses/harness';
import { emptyReport } from '../index/report';
import type { Item, Pass, Slot, SlotPlan } from '../sync/context';
import { placeOf } from '../sync/slot-findings';

/** One switch that a file should hold. */
export interface Wanted extends Setting {
  effect: Effect;
  /** The name or path that it goes by. */
  identity: string;
  skill: string;
  reader: Named;
  project?: string;
}

/** What holds for every switch in one file. */
interface Whole {
  /** It cannot be written for now, or is no longer Skillkeep's to write. */
  verdict?: 'keep' | 'forget';
  /** How deep the file was empty before its first switch. The last to leave must not take more away. */
  hollow?: number;
}

function judge({ index }: Pass, item: Item, whole: Whole, given: SlotPlan): SlotPlan {
  const { observed, record, method, decision } = given;
  const plan = { ...given, remembers: given.remembers ?? { skill: record?.skill } };
  if (whole.verdict) return { ...plan, decision: whole.verdict };
  // While a skill is damaged its slots stay, and so must what keeps a harness from them.
  const key = nameKey(record?.skill ?? '');
  const isFrozen = !method && index.state.skills.get(key)?.library !== undefined && !index.summary(key);
  // The catalog says why a file takes no switch.
  if (isFrozen || observed.kind === 'unreadable') return { ...plan, decision: 'keep' };
  if (observed.kind === 'absent')
    return { ...plan, observed: { ...observed, hollow: observed.hollow ?? whole.hollow } };
  if (observed.kind !== 'file' || !['collision', 'drift', 'conflict', 'unmanaged'].includes(decision)) return plan;
  // A switch that its owner has changed, and that is no longer needed, is theirs.
  if (!method) return { ...plan, decision: 'forget' };
  if (decision !== 'collision' && !record?.found)
    return { ...plan, finding: switchEdited(placeOf(item, plan), observed.content.version) };
  const displaced = onlyFile(observed.content.files).bytes.toString();
  return { ...plan, decision: 'update', record: undefined, remembers: { ...plan.remembers, displaced } };
}

export function settingsItem(pass: Pass, file: string, wanted: readonly Wanted[]): Item {
  const { index, host, state } = pass;
  const key = SWITCHES + file;
  const records = Object.values(state.record(key)?.slots ?? {});
  const project = wanted[0]?.project ?? records[0]?.project;
  const owners = index.targets.filter((target) =>
    locateAll(target, host, known(target.facts.switches)?.files, project).some((one) => one.path === file),
  );
  const depth = (known(owners[0]?.facts.switches ?? 'unknown')?.at.length ?? 0) + 1;
  const whole: Whole = { hollow: records.find(({ hollow }) => hollow !== undefined && hollow <= depth)?.hollow };
  if (project && reach(project).problem) whole.verdict = 'keep';
  else if (project && isTracked(realPath(file), host)) whole.verdict = 'forget';

  const byId = new Map(wanted.map((one) => [idOf(one.address), one]));
  const readers = owners.map(({ id, name }) => ({ id, name }));
  const slots = [...byId.values()].map(({ address, value, skill }): Slot => ({
    address,
    method: 'mirror',
    codec: generated(entryText(value)),
    readers,
    project,
    remembers: { skill },
  }));
  const item: Item = {
    key,
    name: path.basename(file),
    slots,
    report: emptyReport(),
    judge: (plan) => judge(pass, item, whole, { ...plan, readers }),
    describe: (plans) =>
      plans.map(({ address, remembers }) => ({
        skill: remembers!.skill!,
        to: byId.get(idOf(address))?.effect ?? 'unset',
      })),
  };
  return item;
}
