// An offer to import a skill tells its risk before the choice is made.
import path from 'node:path';
import type { Offer } from '../../../shared/commands/library';
import { riskText } from '../../../shared/findings/checks';
import type { Finding } from '../../../shared/findings/finding';
import { allPaths, skillFileOf } from '../../core/tree';
import { UnreadableTree } from '../../disk/listing';
import { type Scan, scanTree } from '../../disk/tree';
import type { Inspector } from '../inspection';
import type { Engine } from '../instance';

/** With more than this, as before a first import, every command would wait for the scans. The import's preview has them. */
const MOST_SCANNED = 10;

export async function offerAt(
  engine: Engine,
  folder: string,
  scan: Scan = scanTree(folder, engine.host),
): Promise<Offer> {
  const name = path.basename(folder);
  const { riskOutside } = await import('../checks/results');
  const text = scan.files.get(skillFileOf(scan.files) ?? '')?.bytes.toString() ?? '';
  return { name, path: folder, text, files: allPaths(scan.files), ...(await riskOutside(engine, name, folder, scan)) };
}

export function offerInspector(engine: Engine): Inspector {
  /** By the id of each open offer. */
  let told = new Map<string, Finding>();
  const withRisk = async (offer: Finding): Promise<Finding> => {
    try {
      const scanned = await offerAt(engine, offer.paths[0]!);
      const title = scanned.risk === 'high' ? `${offer.title}, and is high risk` : offer.title;
      return { ...offer, title, message: `${offer.message} Scan: ${riskText(scanned)}.` };
    } catch (error) {
      // It has just changed, and the next pass says how.
      if (error instanceof UnreadableTree) return offer;
      throw error;
    }
  };
  return {
    inspect: () => [],
    async revise({ state }, findings) {
      const offers = findings.filter(({ cause, id }) => cause === 'unmanaged' && !state.memory.dismissed.includes(id));
      const revised = new Map<string, Finding>();
      for (const offer of offers.length > MOST_SCANNED ? [] : offers)
        revised.set(offer.id, told.get(offer.id) ?? (await withRisk(offer)));
      told = revised;
      return findings.map((finding) => revised.get(finding.id) ?? finding);
    },
  };
}
