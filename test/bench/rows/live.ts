// The headless daemon, seen from outside.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { count } from '../../../shared/text';
import {
  duration,
  interleaved,
  judged,
  median,
  megabytes,
  notMeasured,
  number,
  percentile,
  spread,
  times,
} from '../support/figures';
import { HARNESSES } from '../support/home';
import { versionOf } from '../support/peers';
import { bytesWrittenBy, cpuSecondsOf, flush, peakRssOf, resident, rssOf } from '../support/processes';

/** Waits for a process to spend half a second without using the processor, so that start-up is not timed. */
export async function calm({ pid }) {
  for (let before = -1, tries = 0; before !== (before = cpuSecondsOf(pid)) && tries < 240; tries++) await sleep(500);
}

async function liveDaemon(stage, amount) {
  const library = stage.library(amount);
  const home = stage.home(library);
  const roots = await home.sync();
  const daemon = await home.daemon();
  await calm(daemon);
  return { library, home, roots, daemon };
}

async function liveLsyncd(stage, amount) {
  const library = stage.library(amount);
  const dir = stage.folder('lsyncd');
  const roots = HARNESSES.map((id) => path.join(dir, id));
  for (const root of roots) fs.mkdirSync(root);
  const source = JSON.stringify(library.folder);
  const blocks = roots.map(
    (root) => `sync { default.direct, source = ${source}, target = ${JSON.stringify(root)}, delay = 0 }`,
  );
  const log = path.join(dir, 'log');
  fs.writeFileSync(log, '');
  const settings = `settings { nodaemon = true, logfile = ${JSON.stringify(log)} }`;
  fs.writeFileSync(path.join(dir, 'config.lua'), [settings, ...blocks].join('\n'));
  const lsyncd = resident(['lsyncd', 'config.lua'], dir);
  stage.atEnd(lsyncd.stop);
  const isReady = () => fs.readFileSync(log, 'utf8').match(/Startup of .* finished/g)?.length === roots.length;
  await lsyncd.until('lsyncd to fill its targets', isReady, { seconds: 900, everyMs: 200 });
  return { library, roots };
}

/** From just before a save until every copy holds the new bytes. It waits on events: polling would take a core. */
export async function timeSave({ library, roots }, round) {
  const name = library.names[(round * 37) % library.names.length];
  const source = path.join(library.folder, name, 'SKILL.md');
  const content = Buffer.concat([fs.readFileSync(source), Buffer.from(`Edit ${round}.\n`)]);
  const waiting = new Set(roots.map((root) => path.join(root, name)));
  const watchers = [];
  let limit;
  try {
    return await new Promise((resolve, reject) => {
      for (const folder of waiting) {
        const file = path.join(folder, 'SKILL.md');
        const check = () => {
          if (fs.existsSync(file) && fs.readFileSync(file).equals(content)) waiting.delete(folder);
          if (waiting.size === 0) resolve(performance.now() - from);
        };
        watchers.push(fs.watch(folder, check));
      }
      limit = setTimeout(() => reject(new Error(`A save did not reach ${[...waiting][0]} in 30 s.`)), 30_000);
      const from = performance.now();
      fs.writeFileSync(source, content);
    });
  } finally {
    clearTimeout(limit);
    for (const watcher of watchers) watcher.close();
    // Work that follows a save must not land in the other contender's turn.
    await sleep(300);
  }
}

async function compareSaves(stage, measure, [ours, theirs], goals) {
  flush(ours.library.folder);
  const results = await interleaved(stage.edits, {
    ours: (round) => timeSave(ours, round),
    theirs: (round) => timeSave(theirs, round),
  });
  const show = (all) => `${duration(median(all))} (p90 ${duration(percentile(all, 0.9))})`;
  const value = median(results.ours) / median(results.theirs);
  return [judged(measure, { ours: show(results.ours), against: show(results.theirs), value, format: times, ...goals })];
}

export async function save(stage) {
  const measure = 'Save to all five mirrors, p50, against lsyncd `direct` with `delay=0`';
  if (!versionOf('lsyncd')) return [notMeasured(measure, 'lsyncd is not installed')];
  const contenders = [await liveDaemon(stage, stage.skills), await liveLsyncd(stage, stage.skills)];
  const size = count(contenders[0].library.names.length, 'skill');
  return compareSaves(stage, `${measure}, at ${size}`, contenders, { must: 1, aim: 0.5 });
}

export async function saveAtScale(stage) {
  const contenders = [await liveDaemon(stage, stage.large), await liveDaemon(stage, stage.small)];
  const [large, small] = contenders.map(({ library }) => count(library.names.length, 'skill'));
  return compareSaves(stage, `The same save at ${large}, against ours at ${small}`, contenders, { must: 1.5, aim: 1 });
}

export async function statusAtScale(stage) {
  const asker = async (amount) => {
    const { home } = await stage.shared(amount);
    await calm(await home.daemon(stage));
    return async () => (await home.cli('status')).ms;
  };
  const contenders = { large: await asker(stage.large), small: await asker(stage.small) };
  await interleaved(1, contenders);
  const { large, small } = await interleaved(stage.rounds * 3, contenders);
  const measure = `\`status\` with a daemon running, at ${count(stage.large, 'skill')} against ${number(stage.small)}`;
  const figures = { ours: spread(large), against: spread(small), value: median(large) / median(small) };
  return [judged(measure, { ...figures, format: times, must: 1.5, aim: 1 })];
}

export async function notify(stage) {
  const { library, roots, daemon } = await liveDaemon(stage, stage.skills);
  const waits = [];
  for (const [index, name] of library.names.slice(0, stage.rounds * 3).entries()) {
    // Far enough apart not to count as one burst.
    await sleep(2000);
    const from = performance.now();
    fs.appendFileSync(path.join(roots[index % roots.length], name, 'SKILL.md'), 'Edited in the harness.\n');
    const isAbout = ({ findings }) => findings.some(({ kind, skill }) => kind === 'drift' && skill === name);
    waits.push((await daemon.until('a notification', () => daemon.named('announce').find(isAbout))).at - from);
  }
  const measure = 'Harness-side edit to the notification being raised, p50';
  return [judged(measure, { ours: spread(waits), value: median(waits), format: duration, must: 1000, aim: 300 })];
}

export async function memory(stage) {
  const live = await liveDaemon(stage, stage.skills);
  for (let round = 0; round < 10; round++) await timeSave(live, round);
  await calm(live.daemon);
  const value = rssOf(live.daemon.pid);
  const ours = `${megabytes(value)} (peak ${megabytes(peakRssOf(live.daemon.pid))})`;
  const measure = `Headless daemon RSS at ${count(live.library.names.length, 'skill')}, after ten saves`;
  return [judged(measure, { ours, value, format: megabytes, must: 110, aim: 80 })];
}

export async function idle(stage) {
  const { library, home, daemon } = await liveDaemon(stage, stage.skills);
  // Work that start-up put off is not idling.
  await sleep(Math.min(stage.idle, 15) * 1000);
  const since = Date.now();
  const [cpuBefore, bytesBefore] = [cpuSecondsOf(daemon.pid), bytesWrittenBy(daemon.pid)];
  await sleep(stage.idle * 1000);
  const [cpu, bytes] = [cpuSecondsOf(daemon.pid) - cpuBefore, bytesWrittenBy(daemon.pid) - bytesBefore];
  const value = (100 * cpu) / ((Date.now() - since) / 1000);
  const changed = [home.dir, library.folder].flatMap((top) =>
    fs.readdirSync(top, { recursive: true }).filter((file) => fs.lstatSync(path.join(top, file)).ctimeMs > since),
  );
  const writes = `${count(changed.length, 'path')} changed, ${count(bytes, 'byte')} written`;
  const percent = (share) => `${number(share)}%`;
  return [
    judged(`Idle CPU over ${stage.idle} s`, {
      ours: duration(cpu * 1000),
      value,
      format: percent,
      must: 0.2,
      aim: 0.05,
    }),
    judged('Disk writes while idle', {
      ours: [writes, ...changed.slice(0, 3)].join('; '),
      value: changed.length + bytes,
      format: (amount) => (amount === 0 ? 'none' : 'some'),
      must: 0,
    }),
  ];
}
