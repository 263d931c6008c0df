export function percentile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  return sorted[Math.floor(place)] + (sorted[Math.ceil(place)] - sorted[Math.floor(place)]) * (place % 1);
}

export const median = (values) => percentile(values, 0.5);

export const number = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: value < 1000 ? 3 : 6 });
export const duration = (ms) => (ms < 1000 ? `${number(ms)} ms` : `${number(ms / 1000)} s`);
export const megabytes = (mb) => `${Math.round(mb)} MB`;
export const times = (ratio) => `${number(Number(ratio.toFixed(2)))}x`;
export const added = (format) => (value) => `${value < 0 ? '-' : '+'}${format(Math.abs(value))}`;

export function spread(values) {
  const range = values.length > 1 ? ` (${duration(Math.min(...values))} to ${duration(Math.max(...values))})` : '';
  return duration(median(values)) + range;
}

/** Runs every contender once a round, with a different one first each time, and gives each one's results. */
export async function interleaved(rounds, contenders) {
  const entries = Object.entries(contenders);
  const results = Object.fromEntries(entries.map(([name]) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < entries.length; turn++) {
      const [name, run] = entries[(round + turn) % entries.length];
      results[name].push(await run(round));
    }
  }
  return results;
}

/** One line of the main table. Lower is better, unless the aim is above what must be reached. */
export function judged(measure, { ours, against = '', value, format, must, aim }) {
  const reaches = (goal) => (aim > must ? value >= goal : value <= goal);
  const verdict = aim !== undefined && reaches(aim) ? 'aim reached' : reaches(must) ? 'holds' : '**missed**';
  const cells = [measure, ours, against, format(value), format(must), aim === undefined ? '' : format(aim), verdict];
  return { cells, failed: !reaches(must) };
}

export function notMeasured(measure, reason) {
  return { cells: [measure, '', '', '', '', '', `not measured: ${reason}`], failed: false };
}

export const MAIN_HEAD = ['Measure', 'Skillkeep', 'Against', 'Result', 'Must reach', 'Aim', 'Verdict'];

export function markdown(head, rows) {
  const line = (cells) =>
    `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|').replace(/\s+/g, ' ')).join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}
