import fs from 'node:fs';
import path from 'node:path';
import { readHeader } from '../../main/core/header';
import { RECIPES } from '../../main/harnesses/recipes';

export const RECORDING = new URL('recording.json', import.meta.url);
export const CLIENTS = [
  'claude-code',
  'codex',
  'copilot',
  'gemini',
  'opencode',
  'qwen',
  'cline',
  'openclaw',
  'pi',
  'continue',
];
export const CONFIG = JSON.stringify({ harnesses: Object.fromEntries(CLIENTS.map((id) => [id, true])) });

/** Both the clients and `diagnose` are told that the project is trusted. */
export const TRUST = Object.assign({}, ...CLIENTS.map((id) => RECIPES.get(id).trust));

/** Its pick changes from run to run. The others are unpredictable only within one root. */
const UNPREDICTABLE = 'opencode';

/** The number of the layout's skill that a path leads to. */
function numberOf(layout, base, file) {
  const real = path.relative(base, fs.realpathSync(file));
  return layout.skills.indexOf(layout.hardLinks[real] ?? real);
}

/** A client's listing as `name=number|name=number`, with `?` where it gives neither a path nor the description. */
export function answerOf(layout, base, listing) {
  const entries = listing.filter(({ builtin, disabled }) => !builtin && !disabled);
  const which = ({ path: file, description }) =>
    file ? numberOf(layout, base, file) : (/mark-(\d+)/.exec(description ?? '')?.[1] ?? '?');
  return entries
    .map((entry) => `${entry.name}=${which(entry)}`)
    .sort()
    .join('|');
}

/** Some recipes list only what a person, or only what the model, can start. */
function isListed(id, file) {
  const { hiddenBy = [] } = RECIPES.get(id);
  return !readHeader(fs.readFileSync(file)).traits.some((trait) => hiddenBy.includes(trait));
}

/**
 * Every certain load must be listed, by name and file. Whatever else is listed must be one of the candidates in a
 * pick that was called unpredictable, and nothing else may be called uncertain.
 */
export function compare(layout, base, { id, roots, loads, skips }, answer) {
  const left = answer ? answer.split('|') : [];
  const faults = [];
  const where = (entry) => path.relative(base, entry.path);
  const take = (names, entry) => {
    const spellings = names.flatMap((name) => [`${name}=${numberOf(layout, base, entry.path)}`, `${name}=?`]);
    const index = spellings.map((spelling) => left.indexOf(spelling)).find((at) => at >= 0);
    return index !== undefined && left.splice(index, 1);
  };
  const [certain, open] = [loads.filter((entry) => entry.certain), loads.filter((entry) => !entry.certain)];
  for (const entry of certain) {
    if (isListed(id, entry.path) && !take([entry.name], entry))
      faults.push(`does not list ${entry.name} (${where(entry)})`);
  }

  const doubted = new Set(skips.filter((entry) => !entry.certain));
  for (const entry of open) {
    const rivals = [...doubted].filter(({ reason }) => reason.includes(path.dirname(entry.path)));
    const candidates = [entry, ...rivals];
    for (const rival of rivals) doubted.delete(rival);
    if (rivals.length === 0) faults.push(`${where(entry)} is uncertain without a rival: ${entry.note}`);
    const rootOf = (one) => roots.find((root) => one.path.startsWith(root + path.sep));
    if (id !== UNPREDICTABLE && new Set(candidates.map(rootOf)).size > 1)
      faults.push(`is uncertain across roots: ${entry.name}`);
    const isListedOnce = candidates.some((one) => take([one.name], one));
    if (!isListedOnce && candidates.every((one) => isListed(id, one.path)))
      faults.push(`lists no copy of ${entry.name}`);
  }
  for (const entry of doubted) faults.push(`${where(entry)} is uncertain: ${entry.reason}`);
  for (const entry of left) faults.push(`also lists ${entry} (${layout.skills[entry.split('=').at(-1)]})`);
  return {
    faults: faults.map((fault) => `${id} ${fault}`),
    loads: certain.length,
    skips: skips.filter((entry) => entry.certain).length,
    uncertain: open.length,
  };
}
