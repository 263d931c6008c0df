import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { needs } from '../support/abilities';
import { BOTH, LINK, MIRROR, filesIn, intercept, stateOf, systemError, textsInHistory } from '../support/engine';
import { copyTree, skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';

const FOUR = ['a', 'b', 'c', 'd'];

async function running(options = {}) {
  const home = tempHome({ config: BOTH, library: FOUR, ...options });
  options.before?.(home);
  const daemon = await home.daemon();
  const kinds = () =>
    daemon
      .findings()
      .map(({ kind }) => kind)
      .sort();
  /** Writes a file in the library and waits for it in the mirror. */
  const expectCarried = async (file, text = `${Math.random()}`, library = LIBRARY) => {
    home.write(`${library}/${file}`, text);
    await expect.poll(() => filesIn(home.path(MIRROR))[file]).toBe(text);
  };
  /** Waits until the daemon has had nothing to say for longer than any of its delays. */
  const calm = async () => {
    for (let seen = -1; seen !== daemon.events.length; await sleep(400)) seen = daemon.events.length;
  };
  return { home, daemon, kinds, expectCarried, calm };
}

const git = (home, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd: home.path(LIBRARY),
    env: home.host.env,
    stdio: 'pipe',
  });

describe('watching', () => {
  test('an edit, a new skill, a rename and a deletion arrive with no command and no notification', async () => {
    const { home, daemon, expectCarried } = await running();
    await expectCarried('a/deep/er/file.md');
    await expectCarried('a/deep/er/file.md');
    home.write(`${LIBRARY}/group/new/SKILL.md`, skillText('new'));
    fs.renameSync(home.path(LIBRARY, 'b'), home.path(LIBRARY, 'renamed'));
    home.remove(`${LIBRARY}/c`);
    for (const root of [LINK, MIRROR]) await expect.poll(() => home.list(root)).toEqual(['a', 'd', 'new', 'renamed']);
    await expectCarried('renamed/more.md');
    expect([daemon.named('announce'), daemon.named('error')]).toEqual([[], []]);
  });

  test('a save that truncates first never reaches a mirror empty, and is not stored', async () => {
    const { home } = await running();
    const renamed = [];
    intercept('renameSync', (real, from, to) => (renamed.push(fs.statSync(from).size), real(from, to)));
    home.write(`${LIBRARY}/a/SKILL.md`, '');
    await sleep(20);
    home.write(`${LIBRARY}/a/SKILL.md`, skillText('a', 'Saved.\n'));
    await expect.poll(() => home.read(`${MIRROR}/a/SKILL.md`)).toContain('Saved.');
    expect(renamed).not.toContain(0);
    expect(textsInHistory(home)).not.toContain('');
  });

  test('edits behind a linked skill and a linked file arrive', async () => {
    const { home } = await running({
      files: { 'dots/linked/SKILL.md': skillText('linked'), 'dots/shared.md': 'old' },
      before: (home) => (
        home.link(`${LIBRARY}/linked`, 'dots/linked'),
        home.link(`${LIBRARY}/a/shared.md`, 'dots/shared.md')
      ),
    });
    home.write('dots', { 'linked/more.md': 'more', 'shared.md': 'new' });
    await expect
      .poll(() => filesIn(home.path(MIRROR)))
      .toMatchObject({ 'linked/more.md': 'more', 'a/shared.md': 'new' });
  });

  test('a linked group is watched, and so is whatever a link led to before it went away', async () => {
    const { home, kinds, calm } = await running({
      files: {
        'repo/old/SKILL.md': skillText('old'),
        'dots/linked/SKILL.md': skillText('linked'),
        'dots/shared.md': 'old',
      },
      before(home) {
        for (const [link, target] of [
          ['team', 'repo'],
          ['linked', 'dots/linked'],
          ['a/shared.md', 'dots/shared.md'],
        ])
          home.link(`${LIBRARY}/${link}`, target);
      },
    });
    home.write('repo/new/SKILL.md', skillText('new'));
    await expect.poll(() => home.list(MIRROR)).toContain('new');
    home.remove('dots/shared.md');
    fs.renameSync(home.path('dots/linked'), home.path('away'));
    await expect.poll(kinds).toEqual(['left-out', 'unreadable']);
    await calm();
    home.write('dots/shared.md', 'back');
    await expect.poll(kinds).toEqual(['unreadable']);
    await calm();
    fs.renameSync(home.path('away'), home.path('dots/linked'));
    await expect.poll(kinds).toEqual([]);
    home.write('dots/linked/more.md', 'more');
    await expect
      .poll(() => filesIn(home.path(MIRROR)))
      .toMatchObject({ 'linked/more.md': 'more', 'a/shared.md': 'back' });
  });

  test.each([
    ['the library', LIBRARY],
    ["the library's parent", '.skillkeep'],
  ])('it recovers when %s is swapped by rename', async (_, folder) => {
    const { home, expectCarried, calm } = await running();
    copyTree(home.path(folder), home.path('next'));
    fs.renameSync(home.path(folder), home.path('old'));
    fs.renameSync(home.path('next'), home.path(folder));
    await expectCarried('a/one.md');
    await calm();
    await expectCarried('b/two.md');
  });

  test('a root that appears later is watched, and a skill written there is offered for import', async () => {
    const { home, daemon } = await running({ library: [] });
    home.write(`${LINK}/fresh/SKILL.md`, skillText('fresh'));
    await expect
      .poll(() => daemon.named('announce'))
      .toMatchObject([{ findings: [{ kind: 'unmanaged', choices: ['adopt', 'dismiss'] }] }]);
    await daemon.run('library.resolve', { id: daemon.findings()[0].id, choice: 'adopt' });
    expect(home.list(MIRROR)).toEqual(['fresh']);
  });

  test.runIf(process.platform === 'linux')(
    "what the kernel's queue dropped is found, and a folder made meanwhile is watched",
    async () => {
      const { home, expectCarried, calm } = await running({ files: { [`${LIBRARY}/a`]: { 'x.md': '', 'y.md': '' } } });
      const room = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
      // This process's loop is blocked meanwhile. Two files take turns, since equal neighbours are merged.
      for (let index = 0; index < room + 100; index++)
        fs.utimesSync(home.path(LIBRARY, 'a', index % 2 ? 'x.md' : 'y.md'), index, index);
      await expectCarried('b/late/file.md');
      await calm();
      await expectCarried('b/late/file.md');
    },
  );

  test.runIf(process.platform === 'linux')('at the watch limit it says so, and rescans instead', async () => {
    intercept('watch', () => {
      throw systemError('ENOSPC');
    });
    const { kinds, expectCarried, calm } = await running();
    expect(kinds()).toEqual(['watch-limit']);
    await calm();
    await expectCarried('a/file.md');
  });

  test("hand edits to the config apply, a wrong one holds, and another process's pause is obeyed", async () => {
    const { home, daemon, kinds, calm } = await running();
    home.write('.skillkeep/config.yaml', 'harnesses:\n  claud-code: true\n');
    await expect
      .poll(daemon.findings)
      .toMatchObject([{ kind: 'held', message: expect.stringContaining('config.yaml:2') }]);
    expect(home.list(LINK)).toEqual(FOUR);
    home.configure({ harnesses: { continue: true } });
    await expect.poll(() => [home.list(LINK), kinds()]).toEqual([[], []]);

    await home.run('sync.pause', { paused: true });
    home.write(`${LIBRARY}/a/later.md`, 'later');
    await expect.poll(() => daemon.named('status').at(-1).status).toMatchObject({ paused: true, pending: 1 });
    await calm();
    expect([home.exists(`${MIRROR}/a/later.md`), textsInHistory(home).has('later')]).toEqual([false, true]);
    await home.run('sync.pause', { paused: false });
    await expect.poll(() => home.exists(`${MIRROR}/a/later.md`)).toBe(true);
  });

  test('with no config it writes nothing, until one appears', async () => {
    const home = tempHome({ config: null });
    await home.daemon();
    expect(home.list('.')).toEqual([]);
    home.write(`${LIBRARY}/a/SKILL.md`, skillText('a'));
    home.configure(BOTH);
    await expect.poll(() => home.list(MIRROR)).toEqual(['a']);
  });

  test('it repairs a removed slot three times, and then asks', async () => {
    const { home, daemon, kinds } = await running();
    for (let round = 0; round < 3; round++) {
      home.remove(`${LINK}/a`);
      await expect.poll(() => home.exists(`${LINK}/a`)).toBe(true);
    }
    home.remove(`${LINK}/a`);
    await expect.poll(kinds).toEqual(['contested']);
    expect(home.exists(`${LINK}/a`)).toBe(false);
    await daemon.run('library.resolve', { id: daemon.findings()[0].id, choice: 'repair' });
    expect([home.exists(`${LINK}/a`), kinds()]).toEqual([true, []]);
  });
});

describe('notifications', () => {
  test('a finding is announced once, through further edits and a restart, and a burst is one summary', async () => {
    const { home, daemon, calm } = await running();
    home.write(`${MIRROR}/a/mine.md`, 'one');
    await expect
      .poll(() => daemon.named('announce'))
      .toMatchObject([{ title: 'a was edited in Continue', subject: expect.any(String) }]);
    home.write(`${MIRROR}/a/mine.md`, 'two');
    await calm();
    await daemon.stop();
    expect(daemon.named('announce')).toHaveLength(1);

    const next = await home.daemon();
    for (const name of ['b', 'c', 'd']) home.write(`${MIRROR}/${name}/${name}.md`, 'mine');
    await expect.poll(() => next.named('announce')).toMatchObject([{ title: '3 findings need attention' }]);
  });

  test('with onDrift: merge, a clean edit reaches every harness in silence', async () => {
    const { home, daemon } = await running({ config: { ...BOTH, onDrift: 'merge' } });
    home.write(`${MIRROR}/a/mine.md`, 'mine');
    await expect.poll(() => filesIn(home.path(LINK))['a/mine.md']).toBe('mine');
    expect(daemon.named('announce')).toEqual([]);
  });
});

describe('accidents while it runs', () => {
  test.skipIf(process.platform === 'win32')('rm -rf link/', async () => {
    const { home, daemon, kinds, expectCarried } = await running();
    await expectCarried('a/latest.md', 'latest');
    execFileSync('sh', ['-c', 'rm -rf "$0"/ || true', home.path(LINK, 'a')], { stdio: 'pipe' });
    await expect.poll(kinds).toEqual(['damaged']);
    expect(home.list(`${MIRROR}/a`)).toEqual(['SKILL.md', 'latest.md']);
    await daemon.run('library.resolve', { id: daemon.findings()[0].id, choice: 'restore' });
    expect(filesIn(home.path(LINK, 'a'))).toEqual({ 'SKILL.md': skillText('a'), 'latest.md': 'latest' });
  });

  test('a branch switch, and a merge that stops on a conflict', async () => {
    const { home, daemon, kinds } = await running({
      before(home) {
        const commit = (text) => (
          home.write(`${LIBRARY}/a/SKILL.md`, skillText('a', text)),
          git(home, 'add', '-A'),
          git(home, 'commit', '-m', text)
        );
        git(home, 'init', '-b', 'main');
        commit('base');
        git(home, 'checkout', '-b', 'other');
        home.remove(`${LIBRARY}/d`);
        commit('other');
        git(home, 'checkout', 'main');
        commit('main');
      },
    });
    git(home, 'checkout', 'other');
    await expect
      .poll(() => filesIn(home.path(MIRROR)))
      .toEqual({ 'a/SKILL.md': skillText('a', 'other'), 'b/SKILL.md': skillText('b'), 'c/SKILL.md': skillText('c') });
    expect(textsInHistory(home)).toContain(skillText('d'));

    expect(() => git(home, 'merge', 'main')).toThrow('merge');
    await expect.poll(kinds).toEqual(['held']);
    expect(home.read(`${MIRROR}/a/SKILL.md`)).toBe(skillText('a', 'other'));
    home.write(`${LIBRARY}/a/SKILL.md`, skillText('a', 'both'));
    git(home, 'commit', '-am', 'merged');
    await expect.poll(() => [home.read(`${MIRROR}/a/SKILL.md`), kinds()]).toEqual([skillText('a', 'both'), []]);
    expect(daemon.named('announce')).toEqual([]);
  });

  test('a renamed library', async () => {
    const { home, kinds, expectCarried } = await running();
    fs.renameSync(home.path(LIBRARY), home.path('moved'));
    await expect.poll(kinds).toEqual(['held']);
    expect([home.list(LINK), home.list(MIRROR)]).toEqual([FOUR, FOUR]);
    home.configure({ ...BOTH, library: '~/moved' });
    await expect.poll(kinds).toEqual([]);
    expect(home.read(`${LINK}/a/SKILL.md`)).toBe(skillText('a'));
    await expectCarried('a/more.md', 'more', 'moved');
  });

  test('a corrupt state file', async () => {
    const { home, kinds, expectCarried } = await running();
    home.write(stateOf(home, 'state.json'), '\0\0\0');
    await expect.poll(kinds).toEqual(['state-damaged']);
    await expectCarried('a/SKILL.md', skillText('a', 'Still ours.\n'));
    expect(home.read(stateOf(home, 'state.json.damaged'))).toBe('\0\0\0');
  });

  test('an installer that puts its own folder over our link, even with onDrift: merge', async () => {
    needs('links as the default method');
    const { home, daemon } = await running({ config: { ...BOTH, onDrift: 'merge' } });
    home.remove(`${LINK}/a`);
    home.write(`${LINK}/a/SKILL.md`, skillText('a', 'Installed.\n'));
    await expect.poll(daemon.findings).toMatchObject([{ kind: 'drift', title: 'a was replaced in Claude Code' }]);
    expect([home.read(`${LINK}/a/SKILL.md`), home.read(`${LIBRARY}/a/SKILL.md`)]).toEqual([
      skillText('a', 'Installed.\n'),
      skillText('a'),
    ]);
  });
});

test('a daemon and several commands writing at once lose nothing', async () => {
  const names = ['p', 'q', 'r', 's'];
  const { home, daemon, kinds } = await running({
    files: Object.fromEntries(names.map((name) => [`new/${name}/SKILL.md`, skillText(name)])),
  });
  home.write(`${MIRROR}/d/mine.md`, 'mine');
  let editing = true;
  const edits = (async () => {
    for (let round = 0; editing; await sleep(15)) home.write(`${LIBRARY}/a/count.md`, `round ${++round}`);
  })();
  const results = await Promise.all([
    ...names.map((name) => home.cli('import', home.path('new', name))),
    ...['b', 'c'].map((name) => home.cli('disable', 'claude-code', '--skill', name)),
    home.cli('sync'),
  ]);
  editing = false;
  await edits;
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(results.map(() => [1, '']));
  await expect.poll(() => filesIn(home.path(MIRROR))).toEqual({ ...filesIn(home.path(LIBRARY)), 'd/mine.md': 'mine' });
  await expect.poll(kinds).toEqual(['drift']);
  expect(home.list(LINK)).toEqual(['a', 'd', ...names]);
  expect((await home.run('library.history')).actions).toHaveLength(6);
  expect(daemon.named('error')).toEqual([]);
});

test.runIf(process.platform === 'linux')('saves leave no replaced file open', async () => {
  const home = tempHome({ config: BOTH, library: ['notes'] });
  await home.daemon();
  const replaced = () =>
    fs.readdirSync('/proc/self/fd').filter((descriptor) => {
      const link = `/proc/self/fd/${descriptor}`;
      return fs.existsSync(link) && fs.readlinkSync(link).startsWith(home.path(MIRROR));
    });
  for (const body of ['One.\n', 'Two.\n', 'Three.\n']) {
    home.write(`${LIBRARY}/notes/SKILL.md`, skillText('notes', body));
    await expect.poll(() => home.read(`${MIRROR}/notes/SKILL.md`)).toContain(body);
  }
  await expect.poll(replaced).toEqual([]);
});
