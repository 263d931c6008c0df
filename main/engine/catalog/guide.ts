// Tells a survey what the index already knows of a root's entries.
import { nameKey } from '../../../shared/text';
import type { Account } from '../../disk/harness-settings';
import { pluginFinder } from '../../disk/plugins';
import type { Familiar, Guide } from '../../disk/root-survey';
import { known } from '../../harnesses/harness';
import type { Index } from '../index';

function familiarTo(index: Index, thorough: boolean): Guide['familiar'] {
  return (place, name, real) => {
    // The library may link to a folder in a root by another name.
    const key = index.listing.keys.get(real ?? place) ?? nameKey(name);
    const skill = index.skills.get(key);
    if (!skill) return undefined;
    const isSource = skill.real === (real ?? place);
    const slot = isSource || real !== undefined ? undefined : index.slots(key).find((one) => one.path === place);
    if (!isSource && !slot) return undefined;

    const familiar: Familiar = {
      library: { key, current: slot?.inStep ?? true, ...(slot?.marks && { marks: slot.marks }) },
    };
    const summary = index.summary(key);
    const isMirror = slot?.method === 'mirror';
    if (summary && !thorough && !slot?.marks && familiar.library.current && (isMirror || !summary.irregular)) {
      familiar.content = { realFolder: isMirror ? place : skill.real, headers: summary.headers };
    }
    return familiar;
  };
}

/** With `thorough`, even the slots that the pass found in step are read. */
export function guideFor(targets: readonly Account[], index?: Index, thorough = false): Guide {
  return {
    nested: targets.some(({ facts }) => facts.nested === true),
    familiar: index ? familiarTo(index, thorough) : () => undefined,
    pluginAbove: pluginFinder(targets.flatMap(({ facts }) => known(facts.naming)?.pluginManifests ?? [])),
  };
}
