import { expect, test } from 'vitest';
import { skillText } from '../support/files';
import { tempHome } from '../support/home';
import { runCli, runCliWith } from './run';

const OWN = '.skillkeep/skills/notes/SKILL.md';
const MIRROR = '.claude/skills/notes/SKILL.md';
const text = (first, middle, last) => skillText('notes', `${first}\na\nb\n${middle}\nc\nd\n${last}\n`);

/** Two clashes, around a line that only the mirror changed. */
async function conflicted() {
  const home = tempHome({ config: { mode: 'mirror' }, library: { 'notes/SKILL.md': text('1', '2', '3') } });
  await home.sync();
  home.write(OWN, text('L1', '2', 'L3'));
  home.write(MIRROR, text('M1', 'M2', 'M3'));
  const [{ id }] = (await home.sync()).findings;
  return { home, id };
}

test('import lists groups and differences, and takes nothing until asked', async () => {
  const home = tempHome({
    config: { harnesses: { 'claude-code': true, continue: true } },
    files: {
      '.claude/skills': { 'same/SKILL.md': skillText('same'), 'split/SKILL.md': skillText('split', 'Left.\n') },
      '.continue/skills': { 'same/SKILL.md': skillText('same'), 'split/SKILL.md': skillText('split', 'Right.\n') },
    },
  });
  const { stdout } = await runCli(home, 'import', '--diff');
  expect(stdout).toMatch(/same +nothing detected +identical in ~.\.claude.skills and ~.\.continue.skills/);
  expect(stdout).toMatch(/split: 2 different versions\n.*\n.*differs in SKILL\.md/);
  expect(stdout).toMatch(/^[-+]Right\.$/m);
  expect(home.list('.skillkeep/skills')).toEqual([]);

  expect((await runCli(home, 'import', '--all', '--json')).json()).toMatchObject({
    imported: ['same'],
    left: [{ name: 'split' }],
  });
  expect((await runCli(home, 'import', '.continue/skills/split')).code).toBe(1);
  expect(home.read('.skillkeep/skills/split/SKILL.md')).toContain('Right.');
});

test('diff names the clashes that need a pick, and without a terminal merge asks nothing', async () => {
  const { home, id } = await conflicted();
  const { stdout } = await runCli(home, 'diff', id);
  expect(stdout).toContain('-L1\n+M1\n');
  const clashes = [...stdout.matchAll(/^clash (.*)/gm)].map(([, name]) => name);
  expect(clashes).toHaveLength(2);

  expect(await runCli(home, 'resolve', id, 'merge')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(clashes.join(' and ')),
  });
  expect((await runCli(home, 'resolve', id, 'merge', '--pick', 'typo=other', '--take', 'other')).code).toBe(2);
  expect(home.read(OWN)).toBe(text('L1', '2', 'L3'));

  expect((await runCli(home, 'resolve', id, 'merge', '--pick', `${clashes[0]}=both`, '--take', 'library')).code).toBe(
    0,
  );
  expect(home.read(MIRROR)).toBe(text('L1\nM1', 'M2', 'L3'));
});

test('a pick for a file settles its clashes and keeps what merged cleanly', async () => {
  const { home, id } = await conflicted();
  await runCli(home, 'resolve', id, 'merge', '--pick', 'SKILL.md=library');
  expect(home.read(OWN)).toBe(text('L1', 'M2', 'L3'));
});

test('on a terminal, merge asks clash by clash', async () => {
  const { home, id } = await conflicted();
  const { code } = await runCliWith(
    { terminal: true, answers: ['what', '', 'O', 'library'] },
    home,
    'resolve',
    id,
    'merge',
  );
  expect([code, home.read(OWN)]).toEqual([0, text('M1', 'M2', 'L3')]);
});

test.each([[['o', 'q']], [['o']]])('leaving the questions after %s changes nothing', async (answers) => {
  const { home, id } = await conflicted();
  const before = home.snapshot();
  expect((await runCliWith({ terminal: true, answers }, home, 'resolve', id, 'merge')).code).toBe(2);
  expect(home.snapshot()).toEqual(before);
});

test('keep-both takes a name, and undo takes it back', async () => {
  const { home, id } = await conflicted();
  await runCli(home, 'resolve', id, 'keep-both', '--name', 'jottings');
  expect(home.list('.claude/skills')).toEqual(['jottings', 'notes']);
  await runCli(home, 'undo');
  expect([home.list('.claude/skills'), home.read(MIRROR)]).toEqual([['notes'], text('M1', 'M2', 'M3')]);
});

test('the commands that history suggests show a version and restore it', async () => {
  const home = tempHome({ library: ['notes'] });
  await home.sync();
  home.write(OWN, skillText('notes', 'Newer.\n'));
  await home.sync();
  const { stdout } = await runCli(home, 'history');
  const suggested = (verb) => new RegExp(`skillkeep (${verb} \\S+ \\S+)`).exec(stdout)[1].split(' ');

  expect((await runCli(home, ...suggested('history'))).stdout).toContain('-Newer.\n+Steps for notes.');
  await runCli(home, ...suggested('restore'));
  expect(home.read(OWN)).toBe(skillText('notes'));
});

test('on a terminal, forget erases only after a yes', async () => {
  const home = tempHome({ library: ['notes'] });
  await home.sync();
  home.write(OWN, skillText('notes', 'Newer.\n'));
  await home.sync();
  const stored = async () => (await home.run('library.history', { skill: 'notes' })).versions.length;

  await runCliWith({ terminal: true, answers: [''] }, home, 'forget', 'notes');
  expect(await stored()).toBe(2);
  await runCliWith({ terminal: true, answers: ['y'] }, home, 'forget', 'notes');
  expect(await stored()).toBeLessThan(2);
});

test('an error about another skill takes one line, and sync still spells it out', async () => {
  const { home, id } = await conflicted();
  const { code, stdout } = await runCli(home, 'set', 'add', 'mine', 'notes');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^error: notes changed .*\n\n +skillkeep status +See 1 error/m);
  expect(stdout).not.toContain(id);
  expect((await runCli(home, 'sync')).stdout).toContain(`resolve ${id} merge`);
});

test("diff takes a skill's name, and resolve answers one with the id", async () => {
  const { home, id } = await conflicted();
  expect((await runCli(home, 'diff', 'Notes')).stdout).toContain('-L1\n+M1\n');
  expect(await runCli(home, 'resolve', 'notes', 'adopt')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(id),
  });
  expect(home.read(OWN)).toBe(text('L1', '2', 'L3'));
  expect((await runCli(home, 'resolve', id.slice(0, 6), 'adopt')).code).toBe(0);
});

test('after an adopted edit, history suggests the version before it', async () => {
  const { home, id } = await conflicted();
  await runCli(home, 'resolve', id, 'adopt');
  const [, version] = /skillkeep restore notes (\S+)/.exec((await runCli(home, 'history', 'notes')).stdout);
  expect((await runCli(home, 'restore', 'notes', version)).stdout).not.toContain('new to the library');
  expect(home.read(OWN)).toBe(text('L1', '2', 'L3'));
});

test("restore puts a project's own skill back in its project", async () => {
  const home = tempHome({
    config: { projects: [{ path: '~/shop', share: true }] },
    files: { 'shop/.agents/skills/deploy/SKILL.md': skillText('deploy') },
  });
  await home.sync();
  home.write('shop/.agents/skills/deploy/SKILL.md', skillText('deploy', 'Broken.\n'));
  await home.sync();
  expect((await home.run('library.history', { skill: 'deploy' })).versions[0].changes.changed).toEqual(['SKILL.md']);
  await runCli(home, 'restore', 'deploy');
  expect([home.read('shop/.agents/skills/deploy/SKILL.md'), home.list('.skillkeep/skills')]).toEqual([
    skillText('deploy'),
    [],
  ]);
});
