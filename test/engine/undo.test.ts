// Undo, redo, previews and cancelling, one case for each way in which they can mislead.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runCli } from '../cli/run';
import {
  expectSettled,
  filesIn,
  findingOf,
  intercept,
  kinds,
  LINK,
  MIRROR,
  resolve,
  syncedHome,
  systemError,
} from '../support/engine';
import { atEachWrite } from '../support/faults';
import { skillText } from '../support/files';
import { CLI, LIBRARY, tempHome } from '../support/home';

const CONFIG = '.skillkeep/config.yaml';
const FOUR = ['a', 'b', 'c', 'd'];
const labels = async (home) => (await home.run('library.actions')).actions.map(({ label }) => label);
const disable = (home, skill, more) =>
  home.run('sync.switch', { harnesses: ['continue'], on: false, skills: [skill], ...more });

describe('undo', () => {
  test('of a restore returns to the hold, mirrors included, and can be redone', async () => {
    const home = await syncedHome({ library: FOUR });
    fs.renameSync(home.path(LIBRARY), home.path('away'));
    const [before, hold] = [home.contents(), await findingOf(home, 'held')];
    await resolve(home, 'held', 'restore');
    const undo = await home.run('library.undo');
    expect([undo.findings, home.contents()]).toEqual([[hold], before]);
    expect(kinds(await home.run('library.undo', { id: undo.action.id }))).toEqual([]);
    expect(home.list(LIBRARY)).toEqual(FOUR);
  });

  test('of an accepted emptying brings back the mirrors that it froze', async () => {
    const home = await syncedHome();
    home.write(`${LIBRARY}/notes/SKILL.md`, '');
    const before = home.contents();
    await resolve(home, 'damaged', 'accept');
    expect(home.list(MIRROR)).toEqual([]);
    expect([kinds(await home.run('library.undo')), home.contents()]).toEqual([['damaged'], before]);
  });

  test('that is refused blocks no older one', async () => {
    const home = await syncedHome({ library: FOUR });
    const removal = await home.run('sources.remove', { skills: ['a', 'b'] });
    await disable(home, 'c');
    home.write(CONFIG, `${home.read(CONFIG)}# Mine.\n`);
    await expect(home.run('library.undo')).rejects.toThrow('has changed since');
    await home.run('library.undo', { id: removal.action.id });
    expect([home.list(MIRROR), home.read(CONFIG).endsWith('# Mine.\n')]).toEqual([['a', 'b', 'd'], true]);
  });

  test('again and again goes ever further back, and each is listed for redo', async () => {
    const home = await syncedHome({ library: FOUR });
    for (const skill of ['a', 'b']) await disable(home, skill);
    for (const left of [['a'], []]) {
      await home.run('library.undo');
      expect(FOUR.filter((skill) => !home.exists(`${MIRROR}/${skill}`))).toEqual(left);
    }
    await expect(home.run('library.undo')).rejects.toThrow('nothing to undo');
    const { actions } = (await runCli(home, 'undo', '--list', '--json')).json();
    expect(actions.map(({ label }) => label)).toEqual(
      ['a', 'b'].map((skill) => `Undo “Switch ${skill} off for Continue”`),
    );
    expect((await runCli(home, 'undo', actions[0].id)).stdout).toContain('Redo “Switch a off for Continue”');
    expect(home.list(MIRROR)).toEqual(['b', 'c', 'd']);
    expect((await runCli(home, 'undo', actions[0].id)).stderr).toContain('undone already');
  });

  test('of one add leaves a later one, and a refusal names the action in the way', async () => {
    const home = await syncedHome({
      files: { kit: { x: { 'SKILL.md': skillText('x') }, y: { 'SKILL.md': skillText('y') } } },
    });
    const add = (skill) => home.run('sources.add', { source: home.path('kit'), skills: [skill] });
    const [x, y] = [await add('x'), await add('y')];
    home.write(`${LIBRARY}/x/.env`, 'KEY=1\n');
    expect((await home.run('library.undo', { id: x.action.id })).notes.join()).toContain('keeps .env');
    expect((await home.run('sources.list')).sources[0].skills.map(({ name }) => name)).toEqual(['y']);
    const pin = await home.run('sources.pin', { skills: ['y'], pinned: true });
    await expect(home.run('library.undo', { id: y.action.id })).rejects.toThrow(`“Pin y” (${pin.action.id}) first`);
  });

  test('of the set-up waits for an import that rests on it', async () => {
    const home = tempHome({ config: null, files: { [`${LINK}/own/SKILL.md`]: skillText('own') } });
    const setUp = await home.run('sync.init', { harnesses: ['claude-code'] });
    await home.run('library.import', { all: true });
    await expect(home.run('library.undo', { id: setUp.action.id })).rejects.toThrow('Undo “Import own”');
    for (const _ of ['import', 'set-up']) await home.run('library.undo');
    expect([home.isLink(`${LINK}/own`), home.exists(CONFIG)]).toEqual([false, false]);
  });

  test('brings back a link as its owner spelled it, and nothing of a skill that went meanwhile', async () => {
    const home = await syncedHome({ library: FOUR });
    home.remove(`${LINK}/a`);
    fs.symlinkSync(`../../${LIBRARY}/a`, home.path(LINK, 'a'));
    home.remove(`${LIBRARY}/b`);
    await home.run('sync.switch', { harnesses: ['claude-code'], on: false, skills: ['a'] });
    const { steps } = await home.run('library.undo');
    expect([fs.readlinkSync(home.path(LINK, 'a')), steps.filter(({ skill }) => skill === 'b')]).toEqual([
      `../../${LIBRARY}/a`,
      [],
    ]);
  });

  test('of one dismissal leaves a later one', async () => {
    const home = await syncedHome({
      files: { [LINK]: { x: { 'SKILL.md': skillText('x') }, y: { 'SKILL.md': skillText('y') } } },
    });
    const first = await resolve(home, 'unmanaged', 'dismiss');
    await resolve(home, 'unmanaged', 'dismiss');
    expect((await home.run('library.undo', { id: first.action.id })).findings.map(({ skill }) => skill)).toEqual(['x']);
  });

  test('puts no skill back where the library no longer is', async () => {
    const home = await syncedHome({ library: FOUR });
    const removal = await home.run('sources.remove', { skills: ['a'] });
    await home.run('sync.configure', { library: '~/moved', move: true });
    await expect(home.run('library.undo', { id: removal.action.id })).rejects.toThrow('no longer at');
    const undo = await home.run('library.undo');
    const redo = await home.run('library.undo', { id: undo.action.id });
    expect([kinds(redo), home.list('moved'), home.exists(LIBRARY)]).toEqual([[], ['b', 'c', 'd'], false]);
    await home.run('library.undo');
    await home.run('library.undo', { id: removal.action.id });
    expect(home.list(MIRROR)).toEqual(FOUR);
  });

  test("is offered by the daemon for every write, the lockfile's included", async () => {
    const home = tempHome({ files: { 'kit/pdf/SKILL.md': skillText('pdf') } });
    const daemon = await home.daemon();
    await daemon.run('sources.add', { source: home.path('kit') });
    const pin = await daemon.run('sources.pin', { skills: ['pdf'], pinned: true });
    await daemon.run('sources.lock', {});
    expect(daemon.named('status').at(-1).status.lastAction.label).toBe('Write skillkeep.lock');
    await daemon.run('library.undo', { id: pin.action.id });
    expect([home.read('.skillkeep/origins.json').includes('pinned'), home.exists('.skillkeep/skillkeep.lock')]).toEqual(
      [false, true],
    );
  });

  test.skipIf(process.platform === 'win32')('takes back the service', async () => {
    const home = tempHome({ platform: 'linux' });
    const before = home.contents();
    await runCli(home, 'service', 'install');
    await home.run('library.undo');
    expect(home.contents()).toEqual(before);
  });
});

describe('a preview', () => {
  test('of the undo of a first run lists every removal', async () => {
    const home = tempHome({ config: null, files: { [`${LINK}/notes/SKILL.md`]: skillText('notes') } });
    await home.run('sync.init', {
      harnesses: ['claude-code', 'codex', 'continue'],
      adopt: { paths: [home.path(LINK)] },
    });
    const preview = await home.run('library.undo', { dryRun: true });
    expect(preview.steps.filter(({ kind }) => kind === 'remove').map(({ path }) => path)).toEqual(
      expect.arrayContaining([home.path(MIRROR, 'notes'), home.path('.agents/skills/notes')]),
    );
    expect((await home.run('library.undo', { plan: preview.plan })).steps).toEqual(preview.steps);
  });

  test.each([
    ['still-visible', 'sync.switch', { harnesses: ['opencode'], on: false }],
    ['nested-root', 'sync.target', { id: 'mine', root: '~/.claude' }],
    ['write-failed', 'sync.target', { id: 'mine', root: '~/file' }],
    ['not-loaded', 'sync.target', { id: 'continue', mode: 'link' }],
  ])('shows the %s that will follow, and writes nothing', async (kind, command, input) => {
    const home = await syncedHome({
      config: { harnesses: { 'claude-code': true, opencode: true, continue: true } },
      files: { file: 'x' },
    });
    const before = home.snapshot();
    const preview = await home.run(command, { ...input, dryRun: true });
    expect([kinds(preview), home.snapshot()]).toEqual([[kind], before]);
    const { steps, findings } = await home.run(command, input);
    expect([steps, findings]).toEqual([preview.steps, preview.findings]);
  });

  test.each([
    ['another action', (home) => home.run('sources.remove', { skills: ['b'] })],
    ['an edit to what it would write', (home) => home.write(`${LIBRARY}/a/late.md`, 'late')],
  ])('is refused after %s', async (_, meanwhile) => {
    const home = await syncedHome({ library: FOUR });
    home.write(`${LIBRARY}/a/SKILL.md`, skillText('a', 'Second.\n'));
    await home.sync();
    await home.run('library.restore', { skill: 'a' });
    const { plan } = await home.run('library.undo', { dryRun: true });
    await meanwhile(home);
    const before = home.contents();
    await expect(home.run('library.undo', { plan })).rejects.toThrow(/changed since/);
    expect(home.contents()).toEqual(before);
  });
});

test('while paused, an action writes its own skill, and other edits wait', async () => {
  const home = await syncedHome({ library: ['a', 'e'] });
  const daemon = await home.daemon();
  await daemon.run('sync.pause', { paused: true });
  home.write(`${LIBRARY}/a/new.md`, 'a');
  home.write(`${MIRROR}/e/new.md`, 'e');
  await expect.poll(() => daemon.findings().map(({ kind }) => kind)).toEqual(['drift']);
  await daemon.run('library.resolve', { id: daemon.findings()[0].id, choice: 'adopt' });
  await daemon.run('sync.switch', { harnesses: ['codex'], on: true });
  expect([`${LIBRARY}/e/new.md`, '.agents/skills/a', `${MIRROR}/a/new.md`].map(home.exists)).toEqual([
    true,
    true,
    false,
  ]);
});

test('a drift that becomes a conflict keeps its subject', async () => {
  const home = await syncedHome();
  home.write(`${MIRROR}/notes/SKILL.md`, skillText('notes', 'Theirs.\n'));
  const drift = await findingOf(home, 'drift');
  home.write(`${LIBRARY}/notes/SKILL.md`, skillText('notes', 'Ours.\n'));
  expect((await findingOf(home, 'conflict')).subject).toBe(drift.subject);
  await expect(home.run('library.resolve', { id: drift.id, choice: 'adopt' })).rejects.toThrow(
    'has changed since it was shown',
  );
});

test('every pick that a merge needs is in the diff, where a file became a folder', async () => {
  const home = await syncedHome({ library: { notes: { 'SKILL.md': skillText('notes'), data: 'base' } } });
  home.write(`${MIRROR}/notes/data`, 'theirs');
  home.remove(`${LIBRARY}/notes/data`);
  home.write(`${LIBRARY}/notes/data/rows.md`, 'ours');
  const { id } = await findingOf(home, 'conflict');
  const open = (await home.run('library.diff', { id })).files
    .flatMap(({ clashes }) => clashes)
    .filter(({ auto }) => !auto);
  for (const [side, data] of [
    ['other', { data: 'theirs' }],
    ['library', { 'data/rows.md': 'ours' }],
  ]) {
    const picks = Object.fromEntries(open.map((clash) => [clash.id, side]));
    await home.run('library.resolve', { id, choice: 'merge', picks });
    expect(filesIn(home.path(MIRROR, 'notes'))).toEqual({ 'SKILL.md': skillText('notes'), ...data });
    await home.run('library.undo');
  }
});

test.each(['while it writes the library', 'while it syncs'])(
  'an add that is cancelled %s leaves nothing',
  async (moment) => {
    const kit = Object.fromEntries(
      Array.from({ length: 300 }, (_, at) => [`s${at}`, { 'SKILL.md': skillText(`s${at}`) }]),
    );
    const home = await syncedHome({ files: { kit } });
    const daemon = await home.daemon();
    const before = home.contents();
    const adding = daemon.run('sources.add', { source: home.path('kit') });
    const filling = moment === 'while it syncs' ? MIRROR : LIBRARY;
    while (home.list(filling).length < 2) await new Promise(setImmediate);
    expect(await daemon.run('sync.cancel', {})).toEqual({ cancelled: 1 });
    await expect(adding).rejects.toThrow('Cancelled');
    expect([home.contents(), await labels(home)]).toEqual([before, []]);
  },
);

test(
  'an update that crashes at each write is whole or taken back, and a later edit stays',
  () =>
    atEachWrite('crash', async (run) => {
      const version = (text) => ({
        'SKILL.md': skillText('x', text),
        'a.sh': text,
        'b.sh': text,
        [`${text}.md`]: text,
      });
      const home = await syncedHome({ library: [], files: { 'kit/x': version('old') } });
      await home.run('sources.add', { source: home.path('kit') });
      home.remove('kit');
      home.write('kit/x', version('new'));
      const hasFailed = await run(() => home.run('sources.update'));
      home.write(`${LIBRARY}/x/mine.md`, 'mine');
      expect(kinds(await home.sync())).toEqual([]);
      const isUpdated = (await labels(home))[0] === 'Update x';
      expect(filesIn(home.path(MIRROR, 'x'))).toEqual({ ...version(isUpdated ? 'new' : 'old'), 'mine.md': 'mine' });
      await expectSettled(home);
      expect((await home.run('sources.update')).updates[0].state).toBe(isUpdated ? 'current' : 'merged');
      return hasFailed;
    }),
  120_000,
);

test.each([
  ['an import', (home) => home.run('library.import', { all: true })],
  ['a move of the library', (home) => home.run('sync.configure', { library: '~/deep/moved', move: true })],
])(
  '%s that crashes at each write is whole or taken back, local files included',
  (_, command) =>
    atEachWrite('crash', async (run) => {
      const own = { 'SKILL.md': skillText('own'), '.env': 'KEY=1\n' };
      const home = await syncedHome({ files: { [`${LINK}/own`]: own } });
      const before = home.contents();
      const hasFailed = await run(() => command(home));
      const { findings } = await home.sync();
      const isDone = (await labels(home)).length > 0;
      expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
      expect(filesIn(home.path(LINK))).toMatchObject({ 'own/.env': 'KEY=1\n', 'notes/SKILL.md': skillText('notes') });
      expect(isDone ? before : home.contents()).toEqual(before);
      return hasFailed;
    }),
  120_000,
);

test('a first run is undone and redone whole', async () => {
  const home = tempHome({
    config: null,
    files: { [`${LINK}/notes`]: { 'SKILL.md': skillText('notes'), '.env': 'KEY=1\n' } },
  });
  const before = home.contents();
  await home.run('sync.init', { harnesses: ['claude-code', 'continue'], adopt: { paths: [home.path(LINK)] } });
  const after = home.contents();
  const undo = await home.run('library.undo');
  expect(home.contents()).toEqual(before);
  expect(kinds(await home.run('library.undo', { id: undo.action.id }))).toEqual([]);
  expect(home.contents()).toEqual(after);
});

test.skipIf(process.platform === 'win32')('Ctrl-C takes back a command that has begun to write', async () => {
  const kit = Object.fromEntries(
    Array.from({ length: 300 }, (_, at) => [`s${at}`, { 'SKILL.md': skillText(`s${at}`) }]),
  );
  const home = await syncedHome({ files: { kit } });
  const before = home.contents();
  const child = spawn(process.execPath, [CLI, 'add', home.path('kit')], { env: home.host.env, stdio: 'ignore' });
  const exited = once(child, 'exit');
  while (home.list(LIBRARY).length < 2) await new Promise(setImmediate);
  child.kill('SIGINT');
  expect([await exited, home.contents()]).toEqual([[2, null], before]);
});

test('after a killed add, status says so, and a skill that has been edited since stays whole', async () => {
  const skill = (name) => ({ 'SKILL.md': skillText(name), 'ref/a.md': name });
  const home = await syncedHome({ library: [], files: { kit: { x: skill('x'), y: skill('y'), z: skill('z') } } });
  let isDead = false;
  const revive = intercept('renameSync', (real, from, to) => {
    if ((isDead ||= to === home.path(LIBRARY, 'z'))) throw systemError('EIO');
    return real(from, to);
  });
  await expect(home.run('sources.add', { source: home.path('kit') })).rejects.toThrow('next sync takes back');
  revive();
  expect((await home.run('sync.status')).findings).toMatchObject([
    { kind: 'held', title: 'An action was interrupted' },
  ]);
  home.write(`${LIBRARY}/x/SKILL.md`, skillText('x', 'Mine.\n'));
  const preview = await home.run('sync.run', { dryRun: true });
  const { steps, notes } = await home.sync();
  expect([steps, notes]).toEqual([preview.steps, preview.notes]);
  expect([steps[0], notes[1]]).toMatchObject([{ kind: 'remove', skill: 'y' }, expect.stringContaining('edited since')]);
  expect(Object.keys(filesIn(home.path(MIRROR)))).toEqual(['x/SKILL.md', 'x/ref/a.md']);
});
