// The benchmark. It prints Markdown on standard output and its progress on standard error.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { count } from '../../shared/text';
import { branch } from './rows/branch';
import { checks } from './rows/checks';
import { click } from './rows/click';
import { daily } from './rows/daily';
import { tray, window } from './rows/desktop';
import { idle, memory, notify, save, saveAtScale, statusAtScale } from './rows/live';
import { first, installers, noChange, status } from './rows/passes';
import { remote } from './rows/remote';
import { soak } from './rows/soak';
import { transcripts } from './rows/transcripts';
import { wide } from './rows/wide';
import { realSkills } from './support/corpus';
import { MAIN_HEAD, markdown, number } from './support/figures';
import { createStage, sharedHomes } from './support/home';
import { npmPeer, versionOf } from './support/peers';

const TABLE = {
  first,
  'no-change': noChange,
  save,
  'save-at-scale': saveAtScale,
  installers,
  notify,
  memory,
  tray,
  status,
  'status-at-scale': statusAtScale,
  window,
  click,
  checks,
  remote,
  branch,
  transcripts,
};
/** These count work and not time, and mostly wait, so they run side by side once the rest are done. */
const LONG = { idle, soak };
const ROWS = { ...TABLE, wide, daily, ...LONG };

function whole(typed) {
  if (!/^[1-9]\d*$/.test(typed)) throw new InvalidArgumentError('Give a whole number from 1 up.');
  return Number(typed);
}

function modes(typed) {
  if (!/^(link|mirror)(,(link|mirror))?$/.test(typed)) throw new InvalidArgumentError('Give link, mirror or both.');
  return typed.split(',');
}

// npm runs a script from the top of the project, and says in INIT_CWD where it was called.
const located = (typed) => path.resolve(process.env.INIT_CWD ?? '.', typed);

const program = new Command('npm run bench --')
  .description(
    'Measures the built Skillkeep against its peers. Exits with 1 if a row fails or misses what it must reach.',
  )
  .addArgument(
    new Argument('[rows...]', '`table` is all but wide, daily, idle and soak; by default, everything').choices([
      ...Object.keys(ROWS),
      'table',
    ]),
  )
  .option('--skills <n>', 'the size of the library', whole, 1000)
  .option('--real <dir>', 'take skills from this folder, in place of generated ones', located)
  .option('--before <dir>', 'a built checkout of an earlier commit, for the rows that compare with one', located)
  .option('--rounds <n>', 'runs of a first sync; quicker rows take a multiple', whole, 3)
  .option('--edits <n>', 'saves for each contender', whole, 40)
  .option('--idle <seconds>', 'how long to watch the idle daemon', whole, 300)
  .option('--soak <seconds>', 'how long to soak', whole, 900)
  .option('--daily <seconds>', 'how long to use the tray app', whole, 600)
  .option('--seed <n>', 'of the random edits', whole, 1)
  .option('--sizes <n,n>', 'for wide (default: 10,100,1000,10000)', (typed) => typed.split(',').map(whole))
  .option('--modes <link,mirror>', 'for wide', modes, ['link', 'mirror'])
  .option('--commands <start,start>', 'for wide: only the lines that start so', (typed) => typed.split(','))
  .option('--peers <dir>', 'an npm prefix in which rulesync and skills are installed', located)
  .option('--peer-node <file>', 'a Node of 22 or later to run those two', located, process.execPath)
  .option('--scratch <dir>', 'where to work, which picks the disk', located, os.tmpdir())
  .parse();

const options = program.opts();
if (process.platform !== 'linux' || !fs.existsSync('/usr/bin/time'))
  program.error('The benchmark needs Linux and GNU time.');
const asked = program.args.flatMap((name) => (name === 'table' ? Object.keys(TABLE) : name));
const rows = Object.keys(ROWS).filter((name) => asked.length === 0 || asked.includes(name));
const started = Date.now();
const log = (text) => console.error(`[${Math.round((Date.now() - started) / 1000)} s] ${text}`);
const real = options.real && realSkills(options.real);
const large = Math.min(options.skills * 10, real?.length ?? Infinity);
const settings = { ...options, real, large, small: Math.ceil(large / 100), log };
settings.shared = sharedHomes(createStage(settings));

function machine() {
  const peers = [
    ...['rsync', 'lsyncd'].map((name) => [name, versionOf(name)]),
    ...['skills', 'rulesync'].map((name) => [name, npmPeer(name, options).version]),
  ].map(([name, version]) => `${name} ${version ?? 'absent'}`);
  const hardware = `${count(os.availableParallelism(), 'core')} of ${os.cpus()[0].model}, ${Math.round(os.totalmem() / 2 ** 30)} GB`;
  const skills = settings.real ? `real skills (${settings.real.length} available)` : 'generated skills of 8 files';
  const peerNode = options.peers ? `, the last two on Node ${versionOf(options.peerNode)}` : '';
  return `${hardware}, Linux ${os.release()}, Node ${process.versions.node}, load ${number(os.loadavg()[0])} at the start; ${skills}; ${peers.join(', ')}${peerNode}.`;
}

async function runRow(name) {
  log(name);
  const stage = createStage(settings);
  try {
    const results = await ROWS[name](stage);
    for (const { cells } of results) if (cells) log(cells.filter(Boolean).join(' | '));
    return results;
  } catch (error) {
    log(error.stack);
    return [{ cells: [name, '', '', '', '', '', `**failed**: ${error.message.slice(0, 400)}`], failed: true }];
  } finally {
    await stage.close();
  }
}

// Leaving through `exit` ends the processes that were started, and removes the scratch folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const heading = machine();
const results = [];
for (const name of rows.filter((row) => !(row in LONG))) results.push(...(await runRow(name)));
results.push(...(await Promise.all(rows.filter((row) => row in LONG).map(runRow))).flat());

const lines = results.flatMap(({ cells }) => (cells ? [cells] : []));
const tables = [lines.length > 0 && markdown(MAIN_HEAD, lines), ...results.map(({ text }) => text)];
console.log([heading, ...tables].filter(Boolean).join('\n\n'));
process.exitCode = results.some(({ failed }) => failed) ? 1 : 0;
