import { expect, test } from 'vitest';
import { skillText } from '../support/files';
import { tempHome } from '../support/home';
import { runCli } from './run';

test('status and help start a new user with init', async () => {
  const home = tempHome({ config: null, env: { PATH: '' }, files: { '.claude/skills/a/SKILL.md': skillText('a') } });
  expect((await runCli(home, 'status')).stdout).toMatch(/skillkeep init +Detect/);
  expect((await runCli(home, '--help')).stdout).toContain('Start with `skillkeep init`');
  expect((await runCli(home, 'init')).stdout).toMatch(/claude-code +on .*default; client not found/);
});

test('in the home folder, diagnose points to --user and not to registering it', async () => {
  const home = tempHome({ config: { harnesses: { 'claude-code': true, continue: true } }, library: ['notes'] });
  await home.sync();
  home.write('.claude/skills/own/SKILL.md', skillText('own', 'Left.\n'));
  home.write('.continue/skills/own/SKILL.md', skillText('own', 'Right.\n'));
  const { stdout } = await runCli(home, 'diagnose');
  expect(stdout).toContain('skillkeep diagnose --user');
  expect((await runCli(home, 'diagnose', '--all')).stdout).toContain('skillkeep diagnose ~ --skill notes');
  expect(stdout).not.toContain('project add');
});

test('a new conversation is asked for only when a harness needs one to see a new skill', async () => {
  const home = tempHome({ config: { harnesses: { 'claude-code': true, gemini: true } } });
  const asks = async (...args) => (await runCli(home, ...args)).stdout.includes('new conversation');
  expect(await asks('new', 'notes')).toBe(true);
  expect([await asks('sync'), await asks('set', 'add', 'mine', 'notes'), await asks('disable', 'notes')]).toEqual([
    false,
    false,
    false,
  ]);
  expect(await asks('enable', 'claude-code', 'notes')).toBe(false);
});

test('update spells out a clash, though it wrote no skill', async () => {
  const home = tempHome({ files: { 'kit/notes/SKILL.md': skillText('notes', 'One.\n') } });
  await runCli(home, 'add', './kit');
  home.write('.skillkeep/skills/notes/SKILL.md', skillText('notes', 'Mine.\n'));
  home.write('kit/notes/SKILL.md', skillText('notes', 'Theirs.\n'));
  expect((await runCli(home, 'update')).stdout).toMatch(/skillkeep resolve \S+ merge/);
});

test('list names the library, and no skill outside it', async () => {
  const home = tempHome({
    library: ['notes', 'writing/essay'],
    files: { '.claude/skills/own/SKILL.md': skillText('own') },
  });
  expect((await runCli(home, 'list')).stdout).toMatch(/^Skill .*\nessay +\S.*\nnotes +\S.*\n\n/);
  expect((await runCli(tempHome({ config: null }), 'list')).stdout).toContain('The library has no skills.');
});
