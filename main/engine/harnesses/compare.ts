import path from 'node:path';
import { getOrCreate } from '../../../shared/collections';
import type { Difference } from '../../../shared/commands/harnesses';
import { type Accounts, disagreement } from '../../core/agreement';
import { catalogOf } from '../../core/catalog/catalog';
import { type Entry, fileOf, isLoaded } from '../../core/catalog/view';
import { realPath } from '../../disk/files';
import { isInside } from '../../disk/host';
import type { Listing, Recipe } from '../../harnesses/recipe';
import { Observer } from '../catalog/observer';
import type { Subject } from './subjects';

export interface Comparison {
  differences: Difference[];
  /** Listings that there was a prediction about. */
  listed: number;
  /** Listings from commands and the like, about which nothing was predicted. */
  others: number;
}

/** A listing is not quite the catalog, so an entry that it may show either way is left in doubt. */
function sideOf(entry: Entry, { hiddenBy = [], listsSwitchedOff }: Recipe): 'loads' | 'doubts' | 'skips' {
  if (!entry.certain) return 'doubts';
  if (!isLoaded(entry)) return listsSwitchedOff && entry.cause === 'off' ? 'doubts' : 'skips';
  return hiddenBy.some((trait) => entry.found.header?.traits.includes(trait)) ? 'doubts' : 'loads';
}

/** Compares what a client listed in `dir` with the prediction. A library skill matters wherever it was found. */
export function compareCatalog(
  { id, name, facts, roots, host }: Subject,
  recipe: Recipe,
  dir: string,
  listings: readonly Listing[],
  isLibrarySkill: (name: string) => boolean = () => false,
): Comparison {
  const [view] = new Observer([{ id, name, enabled: true, facts, roots, env: host.env }], host).views(dir);
  const byName = new Map<string, Accounts>();
  const accountsOf = (skill: string): Accounts =>
    getOrCreate(byName, skill, () => ({ skill, loads: [], doubts: [], skips: [], listed: [] }));
  for (const entry of catalogOf(view!)) {
    const { realFile: real, header } = entry.found;
    accountsOf(entry.name)[sideOf(entry, recipe)].push({ path: fileOf(entry), real, description: header?.description });
  }

  const { searched, commands } = view!;
  const places = [...searched, ...searched.map((root) => realPath(root))];
  const isForeseen = ({ name: skill, path: file }: Listing): boolean =>
    byName.has(skill) || isLibrarySkill(skill) || places.some((root) => file && isInside(path.resolve(file), root));
  const isCommand = ({ name: skill }: Listing): boolean =>
    !byName.get(skill)?.loads.length && commands.some((command) => command.name === skill);

  const offered = listings.filter(({ builtin, disabled }) => !builtin && !disabled);
  const compared = offered.filter((listing) => isForeseen(listing) && !isCommand(listing));
  for (const { name: skill, path: file, description } of compared) {
    accountsOf(skill).listed.push({ path: file, real: file && realPath(path.resolve(file)), description });
  }
  return {
    differences: [...byName.values()].flatMap((accounts) => disagreement(accounts) ?? []),
    listed: compared.length,
    others: offered.length - compared.length,
  };
}
