import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../cli/run';
import { filesIn } from '../support/engine';
import { skillText, tempFolder, writeFiles } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { RISKY, tempRepository } from './repositories';

const ROOT = '.claude/skills';
const BOTH = { config: { harnesses: { 'claude-code': true, codex: true } } };
const PLUGIN = { 'plugins/audit/.claude-plugin/plugin.json': '{"name":"audit"}' };
const offerOf = ({ offers }, name) => offers.find((offer) => offer.name === name);
const problems = async (home, project) =>
  (await home.run('sources.lock', { check: true, project })).problems.map(({ message }) => message);

test.each(['url', 'dir'])('links arrive as files, and those that leave are named, by %s', async (how) => {
  const kit = tempRepository({
    'skills/flags/SKILL.md': skillText('flags'),
    'skills/flags/docs/a.md': 'A',
    'scripts/call': 'C',
    'commands/retro.md': skillText('retro'),
    'skills/retro/notes.md': 'N',
    '.env': 'KEY=1',
  });
  writeFiles(path.dirname(kit.dir), { private: 'P' });
  const links = {
    'flags/call': '../../scripts/call',
    'flags/more': './docs',
    'flags/dead': 'gone',
    'flags/up': '../../../private',
    'flags/absolute': path.join(kit.dir, '../private'),
    'flags/top': '../..',
    'flags/sly': 'top/../private',
    'flags/settings': '../../.env',
    'retro/SKILL.md': '../../commands/retro.md',
  };
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, path.join(kit.dir, 'skills', link));
  kit.commit();
  const home = tempHome();
  const added = await home.run('sources.add', { source: kit[how], skills: ['flags', 'retro'] });

  expect(filesIn(home.path(`${LIBRARY}/flags`))).toEqual({
    'SKILL.md': skillText('flags'),
    call: 'C',
    'docs/a.md': 'A',
    'more/a.md': 'A',
  });
  expect(home.read(`${ROOT}/retro/SKILL.md`)).toBe(skillText('retro'));
  expect(Object.fromEntries(offerOf(added, 'flags').contents.leftOut.map((left) => [left.path, left.why]))).toEqual({
    absolute: 'outside-link',
    up: 'outside-link',
    sly: 'outside-link',
    dead: 'dead-link',
    top: 'loop',
    settings: 'secret',
  });
});

test('a folder that the user points at is the whole source', async () => {
  const above = tempFolder();
  const text = skillText('plan', 'Read [the list](../../references/done.md).\n');
  writeFiles(above, { 'skills/plan/SKILL.md': text, 'references/done.md': 'Done.' });
  const home = tempHome();
  const added = await home.run('sources.add', { source: path.join(above, 'skills') });
  expect(filesIn(home.path(`${LIBRARY}/plan`))).toEqual({ 'SKILL.md': text });
  expect(offerOf(added, 'plan').contents.caveats).toMatchObject([{ kind: 'missing' }]);
});

test.skipIf(process.platform === 'win32').each(['link', 'mirror'])(
  'scripts run from a %s, with their modules',
  async (mode) => {
    const kit = tempRepository({
      ...PLUGIN,
      'plugins/audit/skills/audit/SKILL.md': skillText('audit', 'Run `${CLAUDE_PLUGIN_ROOT}/scripts/plan.sh`.\n'),
      'plugins/audit/skills/audit/tools/own.cjs': [
        "const { join } = require('node:path');",
        "console.log(require('../../../../../lib/word'), require(join(__dirname, '..', '..', '..', 'data', 'n.json')));",
      ].join('\n'),
      'plugins/audit/scripts/plan.sh': '#!/bin/sh\n. "$(dirname "$0")/../../../lib/say.sh"\n',
      'plugins/audit/data/n.json': '7',
      'lib/say.sh': 'echo planned\n',
      'lib/word.js': "module.exports = require('./inner');",
      'lib/inner.js': "module.exports = 'word';",
    });
    fs.chmodSync(path.join(kit.dir, 'plugins/audit/scripts/plan.sh'), 0o755);
    kit.commit();
    const home = tempHome({ config: { mode } });
    await home.run('sources.add', { source: kit.url });

    const run = (...command) =>
      execFileSync(command[0], command.slice(1), {
        cwd: tempFolder(),
        encoding: 'utf8',
        env: { PATH: process.env.PATH },
      });
    expect(home.read(`${ROOT}/audit/SKILL.md`)).toContain('Run `${CLAUDE_SKILL_DIR}/scripts/plan.sh`.');
    expect(run(home.path(`${ROOT}/audit/scripts/plan.sh`))).toBe('planned\n');
    expect(run(process.execPath, home.path(`${ROOT}/audit/tools/own.cjs`))).toBe('word 7\n');
  },
);

test.each([
  [
    'a brought file',
    { 'skills/plan/SKILL.md': skillText('plan', 'Follow `references/x.md`.'), 'references/x.md': RISKY },
  ],
  [
    'a build',
    { '.claude/skills/plan/SKILL.md': skillText('plan'), '.agents/skills/plan/SKILL.md': skillText('plan', RISKY) },
  ],
  [
    'a shipped build',
    { 'plan/SKILL.md': skillText('plan'), 'plan/.variants/codex/SKILL.variant.md': skillText('plan', RISKY) },
  ],
  [
    'an ignored build',
    { 'plan/SKILL.md': skillText('plan'), 'plan/.variants/.ignore': '*', 'plan/.variants/codex/x.md': RISKY },
  ],
])('%s is scanned', async (_, files) => {
  const added = await tempHome().run('sources.add', { source: tempRepository(files).url, dryRun: true });
  expect(added.offers.filter(({ selected }) => selected).map(({ risk }) => risk.high)).toEqual([true]);
});

const SHARED = {
  'skills/plan/SKILL.md': skillText('plan', 'Read [the list](../../references/done.md).\n\nOne.\n\nTwo.\n\nLast.\n'),
  'references/done.md': 'Done.\n',
};

test('brought files are locked, installed and updated with their skill', async () => {
  const kit = tempRepository(SHARED);
  const home = tempHome();
  await home.run('sources.add', { source: kit.url });
  await home.run('sources.lock');
  kit.commit({ 'references/done.md': 'Newer.\n' });

  const other = tempHome({ files: { '.skillkeep/skillkeep.lock': home.read('.skillkeep/skillkeep.lock') } });
  await other.run('sources.install');
  expect(other.read(`${LIBRARY}/plan/references/done.md`)).toBe('Done.\n');
  expect(await problems(other)).toEqual([]);
  expect((await other.run('sources.update')).updates).toMatchObject([{ state: 'updated' }]);
  expect(other.read(`${LIBRARY}/plan/references/done.md`)).toBe('Newer.\n');
});

test('a lockfile of format 1 installs the bare folder, and the first update merges in the rest', async () => {
  // A source that lacks the shared file gives what earlier releases took from one that has it.
  const kit = tempRepository({ 'skills/plan/SKILL.md': SHARED['skills/plan/SKILL.md'] });
  const first = tempHome();
  await first.run('sources.add', { source: kit.url });
  await first.run('sources.lock');
  const lock = first.read('.skillkeep/skillkeep.lock').replace(kit.first, kit.commit(SHARED));
  expect(JSON.parse(lock).version).toBe(1);

  const home = tempHome({ files: { '.skillkeep/skillkeep.lock': lock } });
  await home.run('sources.install');
  expect(filesIn(home.path(`${LIBRARY}/plan`))).toEqual({ 'SKILL.md': SHARED['skills/plan/SKILL.md'] });
  expect(await problems(home)).toEqual([]);

  // With no history, the base of the merge has to be fetched again as it was.
  const edited = SHARED['skills/plan/SKILL.md'].replace('Last.', 'Mine.');
  const files = { '.skillkeep/origins.json': home.read('.skillkeep/origins.json') };
  const moved = tempHome({ library: { plan: { 'SKILL.md': edited } }, files });
  expect((await moved.run('sources.update')).updates).toMatchObject([{ state: 'merged' }]);
  expect(filesIn(moved.path(`${LIBRARY}/plan`))).toEqual({
    'SKILL.md': edited.replace('../../', ''),
    'references/done.md': 'Done.\n',
  });
});

const BUILT = {
  'plugin/skills/polish/SKILL.md': skillText('polish', 'Common.\n'),
  '.claude/skills/polish/SKILL.md': skillText('polish', 'Common.\n'),
  '.agents/skills/polish/SKILL.md': skillText('polish', 'For Codex: read `references/codex.md`.\n'),
  'references/codex.md': 'C',
};

test('each harness gets its own build, with what that needs', async () => {
  const home = tempHome(BOTH);
  await home.run('sources.add', { source: tempRepository(BUILT).url });
  expect(home.read(`${ROOT}/polish/SKILL.md`)).toContain('Common.');
  expect(filesIn(home.path('.codex/skills/polish'))).toEqual({
    'SKILL.md': BUILT['.agents/skills/polish/SKILL.md'],
    'references/codex.md': 'C',
  });
});

test("a project's lockfile gives each copy the build that it had", async () => {
  const kit = tempRepository(BUILT);
  const home = tempHome({ config: { ...BOTH.config, mode: 'mirror' }, files: { 'shop/a.txt': '' } });
  await home.run('sources.add', { source: kit.url, project: home.path('shop') });
  await home.run('sources.lock', { project: home.path('shop') });
  const lock = home.read('shop/skillkeep.lock');
  const [[copy]] = Object.entries(JSON.parse(lock).skills.polish.built);

  const mate = tempHome({ files: { 'shop/skillkeep.lock': lock } });
  const project = mate.path('shop');
  await mate.run('sources.install', { project });
  expect(filesIn(mate.path(`shop/${copy}`))).toEqual(filesIn(home.path(`shop/${copy}`)));
  expect(mate.read(`shop/${copy}/SKILL.md`)).toContain('For Codex');
  expect(mate.read(`shop/${ROOT}/polish/SKILL.md`)).toContain('Common.');
  expect(await problems(mate, project)).toEqual([]);
  expect(await mate.run('sources.lock', { project })).toMatchObject({ changed: false });
  expect((await mate.run('sources.install', { project })).installed).toEqual([]);

  mate.write(`shop/${copy}/SKILL.md`, skillText('polish', 'Edited.\n'));
  expect((await runCli(mate, 'lock', '--check', '--project', project)).code).toBe(1);
  await expect(mate.run('sources.install', { project })).rejects.toThrow(/would have to be replaced/);
});

test.each([
  [{ rules: 3 }, /newer Skillkeep/],
  [{ rules: 0 }, /is not valid/],
  [{ rules: 1.5 }, /is not valid/],
  [{ rules: 1, builds: { '../../up': '.agents/skills/polish' } }, /is not valid/],
  [{ rules: 1, builds: { codex: '../elsewhere' } }, /does not match its hash/],
])('install refuses the record %j', async (assembly, refusal) => {
  const home = tempHome();
  await home.run('sources.add', { source: tempRepository(BUILT).url });
  await home.run('sources.lock');
  const lock = JSON.parse(home.read('.skillkeep/skillkeep.lock'));
  lock.skills.polish.assembly = assembly;
  const other = tempHome({ files: { '.skillkeep/skillkeep.lock': JSON.stringify(lock) } });
  await expect(other.run('sources.install')).rejects.toThrow(refusal);
});

test("a router's skills reach its tools, and no skill is listed twice", async () => {
  const kit = tempRepository({
    'SKILL.md': skillText('forge', 'To merge, read `merge/SKILL.md`.\n'),
    'merge/SKILL.md': skillText('merge', 'Run `~/.claude/skills/forge/bin/check`, then `bin/log`.\n'),
    'bin/check': '#!/bin/sh\n',
    'bin/log': '#!/bin/sh\n',
    'test/big.txt': 'T',
  });
  const home = tempHome();
  await home.run('sources.add', { source: kit.url });
  expect(Object.keys(filesIn(home.path(`${LIBRARY}/forge`))).sort()).toEqual(['SKILL.md', 'bin/check', 'bin/log']);
  expect(home.read(`${ROOT}/forge/SKILL.md`)).toContain('read `../merge/SKILL.md`');
  expect(home.read(`${ROOT}/merge/SKILL.md`)).toContain('`~/.claude/skills/forge/bin/check`, then `../forge/bin/log`');
  const alone = await tempHome().run('sources.add', { source: kit.url, skills: ['merge'], dryRun: true });
  expect(offerOf(alone, 'merge').contents.caveats).toMatchObject([
    { kind: 'location', names: ['~/.claude/skills/forge'] },
    { kind: 'skill', names: ['forge'] },
  ]);
});

test.each(['url', 'dir'])('committed packages are named, by %s', async (how) => {
  const kit = tempRepository({ 'plan/SKILL.md': skillText('plan'), 'plan/node_modules/x/run.sh': 'X' });
  const added = await tempHome().run('sources.add', { source: kit[how], dryRun: true });
  expect(offerOf(added, 'plan').contents.leftOut).toEqual([{ path: 'node_modules', why: 'packages' }]);
});
