// The tray app with default settings, while skills run and write into their own folders and a person edits others.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { count } from '../../../shared/text';
import { whyNoDesktop } from '../../desktop/support/desktop';
import { launchApp } from '../../desktop/support/launch';
import { pick, seeded, writeSkill } from '../support/corpus';
import { duration, judged, median, megabytes, notMeasured } from '../support/figures';

const RUNNING = 12;
const noise = (bytes) => `${randomBytes(bytes / 2).toString('hex')}\n`;
const many = (folder) => Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`${folder}/${at}.js`, noise(500)]));

/** Every second one has a `.gitignore`, as some authors write one and some do not. */
function equip(skill, index) {
  writeSkill(skill, {
    '.env': `API_TOKEN=${noise(32)}`,
    'venv/pyvenv.cfg': 'home = /usr/bin\n',
    ...many('venv/lib'),
    ...many('node_modules/left-pad'),
  });
  if (index % 2 === 0) fs.appendFileSync(path.join(skill, '.gitignore'), '\ncache/\n');
}

/** Ten times a second. A skill writes where it was started: through a link into the library, or into a mirror. */
function run(library, mirror, names, random) {
  let written = 0;
  const append = (file, bytes) => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.appendFileSync(file, noise(bytes));
    written += bytes;
  };
  const timer = setInterval(() => {
    names.forEach((name, index) => {
      append(path.join(index % 3 === 0 ? mirror : library, name, 'logs/run.log'), 1000);
      if (index % 4 === 0) append(path.join(library, name, `cache/${Math.floor(random() * 100)}.json`), 200);
      // No rule makes this one local, so it counts as the skill's text.
      if (index % 6 === 1) append(path.join(library, name, 'events.jsonl'), 1000);
    });
  }, 100);
  return () => {
    clearInterval(timer);
    return written / 2 ** 20;
  };
}

/** Undefined if it never arrives. */
async function timeEdit(library, roots, name, text) {
  const slots = roots.map((root) => path.join(root, name, 'SKILL.md')).filter((file) => fs.existsSync(file));
  const from = performance.now();
  fs.appendFileSync(path.join(library, name, 'SKILL.md'), text);
  while (slots.length > 0 && performance.now() - from < 10_000) {
    if (slots.every((file) => fs.readFileSync(file, 'utf8').includes(text))) return performance.now() - from;
    await sleep(2);
  }
  return undefined;
}

export async function daily(stage) {
  if (whyNoDesktop()) return [notMeasured('Daily use', whyNoDesktop())];
  const library = stage.library(Math.min(60, stage.skills));
  const running = library.names.slice(0, RUNNING);
  running.forEach((name, index) => equip(path.join(library.folder, name), index));
  const home = stage.home(library, { mode: 'auto' });
  const roots = await home.sync();
  const app = await launchApp({ home: home.dir });
  stage.atEnd(app.stop);
  // What is wrong with the skills themselves is announced at the start, and is no effect of their use.
  await sleep(10_000);
  const atStart = app.notifications.list();
  stage.log(`notified at the start: ${JSON.stringify(atStart)}`);

  const random = seeded(stage.seed);
  const mirror = roots.find((root) => root.includes('.continue'));
  const stop = run(library.folder, mirror, running, random);
  const times = [];
  for (const end = Date.now() + stage.daily * 1000; Date.now() < end; await sleep(random() * 2000)) {
    const name = pick(random, random() < 0.5 ? running : library.names);
    times.push(await timeEdit(library.folder, roots, name, `\nEdit ${times.length}.\n`));
  }
  const written = stop();
  await sleep(5000);

  const history = path.join(home.dir, '.local/state/skillkeep/history');
  const stored = Number.parseInt(execFileSync('du', ['-sb', history], { encoding: 'utf8' }), 10) / 2 ** 20;
  const notified = app.notifications.list().slice(atStart.length);
  const arrived = times.filter((ms) => ms !== undefined);
  const none = (measure, ours, value) => judged(measure, { ours, value, format: String, must: 0 });
  return [
    judged(`Daily use for ${stage.daily} s at ${count(library.names.length, 'skill')}: history`, {
      ours: `skills wrote ${megabytes(written)}`,
      value: stored,
      format: megabytes,
      must: 100,
    }),
    none('Daily use: notifications', notified.map(({ title }) => title).join('; '), notified.length),
    none(
      'Daily use: edits that did not arrive',
      `${count(times.length, 'edit')}, in ${duration(median(arrived))} (at most ${duration(Math.max(...arrived))})`,
      times.length - arrived.length,
    ),
  ];
}
