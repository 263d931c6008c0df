// Rounds of random edits. Each ends with an overflow of the kernel's event queue, and then a check of everything.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { count } from '../../../shared/text';
import { Churn } from '../support/churn';
import { seeded } from '../support/corpus';
import { added, duration, judged, median, megabytes } from '../support/figures';
import { descriptorsOf, rssOf, watchesOf } from '../support/processes';
import { calm } from './live';

/** The daemon's timer would put anything right in the end. Within this time, it was the watcher. */
const CONVERGE_SECONDS = 30;

/**
 * Stops the daemon, fills its queue, and makes edits whose events the kernel therefore drops. A watch of our own on the
 * same folder has a queue of the same size, and witnesses the overflow.
 */
async function overflow(daemon, library, churn) {
  const capacity = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  const watched = new Set(watchesOf(daemon.pid));
  const folder = fs
    .readdirSync(library.folder)
    .map((name) => path.join(library.folder, name))
    .find((skill) => watched.has(fs.statSync(skill).ino));
  if (!folder) throw new Error('The daemon watches no library skill.');
  // Two files in turn, because the kernel merges an event with an equal one before it.
  const files = ['burst-a', 'burst-b'].map((name) => path.join(folder, name));
  let witnessed = 0;
  let editInNewFolder;
  const witness = fs.watch(folder, () => witnessed++);
  process.kill(daemon.pid, 'SIGSTOP');
  try {
    for (let made = 0; made < capacity + 2000; made++) fs.appendFileSync(files[made % 2], 'x');
    for (const file of files) fs.rmSync(file);
    for (let edit = 0; edit < 20; edit++) churn.editLibrary();
    editInNewFolder = churn.addFolder();
  } finally {
    process.kill(daemon.pid, 'SIGCONT');
  }
  await sleep(200);
  witness.close();
  return { overflowed: witnessed > 0 && witnessed <= capacity, editInNewFolder };
}

async function converge(daemon, churn) {
  const from = performance.now();
  const limits = { seconds: CONVERGE_SECONDS, everyMs: 500 };
  await daemon
    .until('the roots to match the library', () => churn.behind().length === 0, limits)
    .catch((error) => {
      const behind = churn.behind();
      const { findings } = daemon.named('status').at(-1).status;
      const about = findings.filter(({ paths }) => paths.some((one) => behind.some((file) => file.startsWith(one))));
      const why = about.map(({ message }) => ` ${message}`).join('');
      throw new Error(
        `${error.message}${count(behind.length, 'path')} behind, such as ${behind.slice(0, 3).join(', ')}.${why}`,
      );
    });
  return performance.now() - from;
}

/** Every waiting edit must have a finding. The first is settled, undone and settled again, to prove it can come back. */
async function settle(home, churn) {
  const lost = churn.lost();
  const { findings } = await home.json('status');
  for (const [index, [slot, { file, token }]] of [...churn.waiting].entries()) {
    const open = findings.find(({ paths, choices }) => paths[0] === slot && choices.includes('keep-library'));
    if (lost.includes(file)) continue;
    if (!open) throw new Error(`No finding reports the edit in ${slot}.`);
    await home.cli('resolve', open.id, 'keep-library');
    if (index > 0) continue;
    const again = (await home.json('undo')).findings.find(
      ({ paths, severity }) => paths[0] === slot && severity === 'error',
    );
    if (!again || !fs.readFileSync(file, 'utf8').includes(token)) lost.push(`${file} (not back after undo)`);
    else await home.cli('resolve', again.id, 'keep-library');
  }
  churn.waiting.clear();
  return lost;
}

function sample({ pid }, trees) {
  const entries = trees.flatMap((tree) => fs.readdirSync(tree, { recursive: true, withFileTypes: true }));
  // The number of folders wanders, so what must stay level is the watches beyond one for each.
  const watches = watchesOf(pid).length;
  const spare = watches - entries.filter((entry) => entry.isDirectory()).length;
  return { rss: rssOf(pid), descriptors: descriptorsOf(pid), watches, spare };
}

export async function soak(stage) {
  const library = stage.library(Math.min(stage.skills, 200));
  const home = stage.home(library);
  const roots = await home.sync();
  const daemon = await home.daemon();
  const random = seeded(stage.seed);
  const churn = new Churn(library, roots, random);
  const started = Date.now();
  const editingMs = Math.min(45_000, (stage.soak * 1000) / 6);
  const rounds = [];
  while (rounds.length < 3 || Date.now() - started < stage.soak * 1000) {
    for (const until = Date.now() + editingMs; Date.now() < until; await sleep(random() < 0.5 ? 0 : random() * 200)) {
      if (random() < 0.04) churn.editRoot();
      else churn.editLibrary();
    }
    // A stop could fall between the daemon's last look at a file and its write, which is no test of the queue.
    await converge(daemon, churn);
    await calm(daemon);
    const { overflowed, editInNewFolder } = await overflow(daemon, library, churn);
    const recoveryMs = await converge(daemon, churn);
    await calm(daemon);
    editInNewFolder();
    await converge(daemon, churn);
    const lost = await settle(home, churn);
    await converge(daemon, churn);
    await calm(daemon);
    rounds.push({ overflowed, recoveryMs, lost, ...sample(daemon, [library.folder, ...roots]) });
    const { rss, descriptors, watches } = rounds.at(-1);
    stage.log(
      `soak round ${rounds.length}: ${megabytes(rss)}, ${descriptors} descriptors, ${watches} watches, ${lost.length} lost`,
    );
  }

  // The first third is left out, since the heap is still finding its size.
  const third = Math.floor(rounds.length / 3);
  const level = (key, part) => median(part.map((round) => round[key]));
  const [middle, last] = [rounds.slice(third, -third), rounds.slice(-third)];
  const flat = (what, key, format, must, shown = key) =>
    judged(`Soak: growth of ${what}, last third over middle third`, {
      ours: `${format(level(shown, middle))}, then ${format(level(shown, last))}`,
      value: level(key, last) - level(key, middle),
      format: added(format),
      must,
    });
  const lost = [...rounds.flatMap((round) => round.lost), ...churn.lost()];
  const errors = daemon.named('error').map(({ message }) => message);
  const seconds = Math.round((Date.now() - started) / 1000);
  const none = (measure, ours, value) => judged(measure, { ours, value, format: String, must: 0 });
  return [
    none(
      `Soak of ${seconds} s at ${count(library.names.length, 'skill')}, seed ${stage.seed}: paths out of step at the end`,
      `${count(churn.edits, 'edit')}, converged in each of ${rounds.length} rounds`,
      churn.behind().length,
    ),
    none('Soak: edits lost', lost.slice(0, 3).join(', '), lost.length),
    none('Soak: errors from the daemon', errors.slice(0, 3).join('; '), errors.length),
    none(
      "Soak: bursts that failed to overflow the kernel's queue",
      `${count(rounds.length, 'burst')}, each made good within ${duration(Math.max(...rounds.map((round) => round.recoveryMs)))}`,
      rounds.filter(({ overflowed }) => !overflowed).length,
    ),
    flat('RSS', 'rss', megabytes, level('rss', middle) * 0.1),
    flat('descriptors', 'descriptors', String, 1),
    flat('watches beyond one per folder', 'spare', String, 5, 'watches'),
  ];
}
