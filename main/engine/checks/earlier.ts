import type { Work } from '../../checks/rule';
import { scanning } from '../../checks/scan';
import { hasInstructions } from '../../core/tree';
import { type History, LIBRARY_ORIGIN } from '../../disk/history';
import type { ReadSkill } from './read';

/** Each costs a scan. */
const MOST_VERSIONS = 20;

/** The newest earlier version of a library skill that would not be high risk if it were restored. */
export function* versionBeforeRisk(history: History, skill: ReadSkill): Work<string | undefined> {
  const archive = history.of(skill.name);
  const own = archive.entries.filter(({ origin, version }) => origin === LIBRARY_ORIGIN && version !== skill.version);
  for (const version of [...new Set(own.map((entry) => entry.version).toReversed())].slice(0, MOST_VERSIONS)) {
    const text = archive.tree(version);
    if (!text || !hasInstructions(text)) continue;
    // A restore leaves local files and links where they are, and the danger may lie in those.
    const { risk } = yield* scanning({ ...skill, tree: new Map([...skill.local, ...text]) });
    if (risk !== 'high') return version;
  }
  return undefined;
}
