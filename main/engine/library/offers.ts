// An offer to import a skill tells its risk before the choice is made.
import path from 'node:path';
import type { Risk } from '../../../shared/commands/checks';
import type { Offer } from '../../../shared/commands/library';
import { riskText } from '../../../shared/findings/checks';
import type { Finding } from '../../../shared/findings/finding';
import { kindOf } from '../../../shared/kinds';
import { allPaths, skillBytes } from '../../core/tree';
import { UnreadableTree } from '../../disk/listing';
import { type Scan, scanTree } from '../../disk/tree';
import type { Inspector } from '../inspection';
import type { Engine } from '../instance';

/** With more than this, as before a first import, every command would wait for the scans. The import's preview has them. */
const MOST_SCANNED = 10;

async function assessed(engine: Engine, folder: string, scan: Scan): Promise<Risk & Pick<Offer, 'findings'>> {
  return engine.part((await import('../checks/results')).Results).assess(path.basename(folder), folder, scan);
}

export async function riskAt(
  engine: Engine,
  folder: string,
  scan: Scan = scanTree(folder, engine.host),
): Promise<Risk> {
  const { risk, riskScore } = await assessed(engine, folder, scan);
  return { risk, riskScore };
}

export async function offerAt(engine: Engine, folder: string): Promise<Offer> {
  const scan = scanTree(folder, engine.host);
  const name = path.basename(folder);
  const text = skillBytes(scan.files).toString();
  return { name, path: folder, text, files: allPaths(scan.files), ...(await assessed(engine, folder, scan)) };
}

function withRisk(offer: Finding, risk: Risk | undefined): Finding {
  if (!risk) return offer;
  const title = risk.risk === 'high' ? `${offer.title}, and is high risk` : offer.title;
  return { ...offer, title, message: `${offer.message} Scan: ${riskText(risk)}.` };
}

export function offerInspector(engine: Engine): Inspector {
  /** By the id of each open offer. */
  let known = new Map<string, Risk | undefined>();
  const riskIfSteady = async (folder: string): Promise<Risk | undefined> => {
    try {
      return await riskAt(engine, folder);
    } catch (error) {
      // It has just changed, and the next pass says how.
      if (error instanceof UnreadableTree) return undefined;
      throw error;
    }
  };
  return {
    inspect: () => [],
    async revise({ state }, findings) {
      const offers = findings.filter(
        ({ cause, id, skill }) => cause === 'unmanaged' && !kindOf(skill!) && !state.memory.dismissed.includes(id),
      );
      const risks = new Map<string, Risk | undefined>();
      for (const { id, paths } of offers.length > MOST_SCANNED ? [] : offers)
        risks.set(id, known.get(id) ?? (await riskIfSteady(paths[0]!)));
      known = risks;
      return findings.map((finding) => withRisk(finding, risks.get(finding.id)));
    },
  };
}
