// The tray app reads 2 GB of transcripts for its grid, on the thread that also carries saves.
import fs from 'node:fs';
import path from 'node:path';
import { whyNoDesktop } from '../../desktop/support/desktop';
import { goTo } from '../../desktop/window-helpers';
import { duration, judged, median, megabytes, notMeasured, spread, times } from '../support/figures';
import { bytesReadBy, flush } from '../support/processes';
import { setUp } from './desktop';
import { calm, timeSave } from './live';

const [LOGS, LOG_MEGABYTES] = [256, 8];

function writeTranscripts(home, names) {
  const folder = path.join(home.dir, '.claude/projects/-shop');
  fs.mkdirSync(folder, { recursive: true });
  const talk = `${JSON.stringify({ type: 'user', message: { content: 'x'.repeat(2000) } }).padEnd(2047)}\n`;
  for (let at = 0; at < LOGS; at++) {
    const content = [{ type: 'tool_use', name: 'Skill', input: { skill: names[at % names.length] } }];
    const use = JSON.stringify({ type: 'assistant', timestamp: new Date(1.7e12 + at), message: { content } });
    fs.writeFileSync(path.join(folder, `${at}.jsonl`), `${talk.repeat(512 * LOG_MEGABYTES)}${use}\n`);
  }
  flush(folder);
}

export async function transcripts(stage) {
  const measure = 'A save while the tray app reads 2 GB of transcripts, p50, against before';
  if (whyNoDesktop()) return [notMeasured(measure, whyNoDesktop())];
  const live = await setUp(stage);
  writeTranscripts(live.home, live.library.names);
  const record = path.join(live.home.dir, '.local/state/skillkeep/usage.json');
  const [before, during] = [[], []];
  let round = 0;
  /** Shows the grid, and gives the megabytes that the app reads until `meanwhile` has ended and it is calm. */
  const readForGrid = async (app, meanwhile) => {
    const from = bytesReadBy(app.process.pid);
    await goTo(await app.openWindow(), 'Skills');
    await meanwhile();
    await calm(app.process);
    return (bytesReadBy(app.process.pid) - from) / 2 ** 20;
  };

  for (let run = 0; run < stage.rounds; run++) {
    fs.rmSync(record, { force: true });
    const read = await live.withApp({}, async (app) => {
      await app.openWindow();
      await calm(app.process);
      for (let save = 0; save < 10; save++) before.push(await timeSave(live, round++));
      return readForGrid(app, async () => {
        const end = Date.now() + 60_000;
        while (!fs.existsSync(record) && Date.now() < end) during.push(await timeSave(live, round++));
      });
    });
    if (read < LOGS * LOG_MEGABYTES) throw new Error(`Only ${megabytes(read)} were read.`);
  }
  const again = await live.withApp({}, (app) => readForGrid(app, () => timeSave(live, round++)));
  const saves = { ours: spread(during), against: duration(median(before)), value: median(during) / median(before) };
  return [
    judged(measure, { ...saves, format: times, must: 2, aim: 1 }),
    judged('Read for the same grid after a restart', {
      ours: megabytes(again),
      value: again,
      format: megabytes,
      must: 50,
    }),
  ];
}
