// Compares `diagnose` with the ten real clients on seeded layouts. See docs/catalog.md.
//   HARNESS_PREFIX=<folder> npm run conformance [-- --record] [-- SEED...]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { askCatalog, askVersion } from '../../main/disk/clients/ask';
import { withScratch } from '../../main/disk/clients/scratch';
import { RECIPES } from '../../main/harnesses/recipes';
import { answerOf, CLIENTS, compare, CONFIG, RECORDING, TRUST } from './compare';
import { build, layoutOf, SEEDS } from './layout';

const here = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const options = { record: { type: 'boolean' }, inside: { type: 'string' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const prefix = process.env.HARNESS_PREFIX;

// The launchers of these three are put in place by package scripts, which are not run.
const BINARIES = {
  'claude-code': `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  opencode: `opencode-linux-${process.arch}/bin/opencode`,
  cline: `@cline/cli-linux-${process.arch}/bin/cline`,
};

function stop(message) {
  console.error(message);
  process.exit(2);
}

function question(id, { home, dir, env }) {
  const recipe = RECIPES.get(id);
  const program = path.join(prefix, id, 'node_modules', BINARIES[id] ?? `.bin/${recipe.program}`);
  if (!fs.existsSync(program)) stop(`${program} is missing. Run test/conformance/install-clients.sh.`);
  const PATH = [path.join(prefix, 'node/bin'), path.dirname(process.execPath), process.env.PATH].join(':');
  return {
    recipe,
    program,
    dir,
    seconds: 180,
    env: { HOME: home, PWD: dir, PATH, LANG: 'C.UTF-8', ...env, ...TRUST },
  };
}

function diagnose({ home, dir, env }) {
  fs.mkdirSync(path.join(home, '.skillkeep/skills'), { recursive: true });
  fs.writeFileSync(path.join(home, '.skillkeep/config.yaml'), CONFIG);
  const argv = [here('../../dist/cli/skillkeep.cjs'), 'diagnose', dir, '--json'];
  const { stdout, stderr, status } = spawnSync(process.execPath, argv, {
    env: { HOME: home, ...env, ...TRUST },
    maxBuffer: 2 ** 28,
  });
  if (status !== 0 && status !== 1) stop(`diagnose failed: ${stderr}`);
  return JSON.parse(stdout).harnesses;
}

async function run(seeds, cache) {
  const recording = { version: 1, clients: {}, layouts: {} };
  const results = [];
  for (const seed of seeds) {
    await withScratch(async (base) => {
      const layout = layoutOf(seed);
      const built = build(layout, base);
      // Copilot unpacks 235 MB here on its first start.
      fs.symlinkSync(cache, path.join(built.home, '.cache'));
      const predictions = diagnose(built);
      const answers = {};
      for (const id of CLIENTS) {
        recording.clients[id] ??= await askVersion(question(id, built));
        answers[id] = answerOf(layout, base, await askCatalog(question(id, built)));
      }
      recording.layouts[seed] = { digest: layout.digest, answers };
      const compared = predictions.map((prediction) => compare(layout, base, prediction, answers[prediction.id]));
      const faults = compared.flatMap((result) => result.faults);
      console.log([`layout ${seed}: ${faults.length === 0 ? 'exact' : 'WRONG'}`, ...faults].join('\n  '));
      results.push(...compared.map((result, index) => ({ ...result, id: predictions[index].id })));
    });
  }
  if (values.record) fs.writeFileSync(RECORDING, `${JSON.stringify(recording, null, 1)}\n`);

  const rowOf = (id) => {
    const sum = (of) => results.filter((result) => result.id === id).reduce((total, result) => total + of(result), 0);
    const counts = ['loads', 'skips', 'uncertain'].map((key) => [key, sum((result) => result[key])]);
    return [
      id,
      { version: recording.clients[id], ...Object.fromEntries(counts), wrong: sum(({ faults }) => faults.length) },
    ];
  };
  console.table(Object.fromEntries(CLIENTS.map(rowOf)));
  return results.length === seeds.length * CLIENTS.length && results.every(({ faults }) => faults.length === 0);
}

if (process.platform !== 'linux') stop('The clients are only run on Linux, where they can be isolated.');
if (!prefix || !path.isAbsolute(prefix))
  stop('Set HARNESS_PREFIX to the absolute folder that the clients were installed into.');
if (values.record && positionals.length > 0) stop('A recording holds every layout, so --record takes no seeds.');
// Some clients read every folder above the project.
if (`${fs.realpathSync(os.tmpdir())}/`.startsWith(`${values.inside ?? os.userInfo().homedir}/`))
  stop('Set TMPDIR to a folder outside your home.');

if (values.inside === undefined) {
  const again = [
    process.execPath,
    '--import',
    'tsx',
    here('main.ts'),
    `--inside=${os.userInfo().homedir}`,
    ...process.argv.slice(2),
  ];
  process.exitCode = spawnSync('sh', [here('isolate.sh'), ...again], { stdio: 'inherit' }).status ?? 2;
} else {
  if (Object.keys(os.networkInterfaces()).join() !== 'lo') stop('Refusing to run: the network is not isolated.');
  const seeds = positionals.length > 0 ? positionals.map(Number) : SEEDS;
  process.exitCode = (await withScratch((cache) => run(seeds, cache))) ? 0 : 1;
}
