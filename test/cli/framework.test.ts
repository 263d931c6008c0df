import { describe, expect, test } from 'vitest';
import { createProgram } from '../../main/cli/program';
import { skillText } from '../support/files';
import { tempHome } from '../support/home';
import { runCli, runCliWith } from './run';

function leaves(node, words = []) {
  const children = node.createHelp().visibleCommands(node);
  return children.length === 0 ? [[words, node]] : children.flatMap((child) => leaves(child, [...words, child.name()]));
}

test('every command has --json and a help page', async () => {
  const home = tempHome();
  for (const [words] of leaves(createProgram(async () => {}))) {
    expect(await runCli(home, ...words, '--help'), words.join(' ')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('--json'),
    });
  }
});

describe('a command that cannot run', () => {
  const cases = [
    [['statsu'], 'usage', 'Did you mean status?'],
    [['sync', '--dryrun'], 'usage', 'Did you mean --dry-run?'],
    [['sync', 'extra'], 'usage', 'too many arguments'],
    [['remove'], 'usage', 'missing required argument'],
    [['service', 'instal'], 'usage', 'Did you mean'],
    [['history', '--limit', '1e3'], 'usage', 'whole number'],
    [['enable', 'codx'], 'refused', 'Did you mean codex?'],
    [['import', ''], 'refused', 'path is empty'],
    [['undo'], 'refused', 'nothing to undo'],
    // The second sentence is advice, which only the command line gives.
    [['diff', 'ffffff'], 'refused', 'settled already. "skillkeep status" lists'],
  ];

  test.each(cases)('%s exits with 2 and says why, in JSON too', async (args, kind, reason) => {
    const home = tempHome();
    expect(await runCli(home, ...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(reason) });
    const asJson = await runCli(home, ...args, '--json');
    expect([asJson.code, asJson.json()]).toEqual([2, { error: { kind, message: expect.stringContaining(reason) } }]);
  });

  test('a wrong config gets its file and line, and no harness is written to', async () => {
    const home = tempHome({ library: ['notes'] });
    home.write('.skillkeep/config.yaml', 'harnesses:\n  claude-code: true\nmode: lnk\n');
    const { code, stderr } = await runCli(home, 'sync');
    expect([code, stderr]).toEqual([2, expect.stringMatching(/config\.yaml\D+3/)]);
    expect(home.exists('.claude')).toBe(false);
  });
});

test('an open error makes the exit status 1', async () => {
  const home = tempHome({
    library: ['notes'],
    files: { '.claude/skills/notes/SKILL.md': skillText('notes', 'Mine.\n') },
  });
  expect((await runCli(home, 'sync')).code).toBe(1);
  const status = await runCli(home, 'status', '--json');
  expect(status.code).toBe(1);
  expect(status.json().findings[0]).toMatchObject({
    kind: 'collision',
    paths: expect.arrayContaining([home.path('.claude/skills/notes')]),
  });
});

test.each(
  [
    ['sync'],
    ['init'],
    ['configure', '--mode', 'mirror'],
    ['enable', 'codex'],
    ['disable', 'claude-code'],
    ['target', 'add', 'mine', '--root', 'mine'],
    ['target', 'remove', 'claude-code'],
    ['pause'],
    ['import', '--all'],
    ['restore', 'notes'],
    ['undo'],
    ['forget', 'notes'],
    ['eject'],
    ['new', 'more', '--edit'],
    ['rename', 'notes', 'jottings'],
    ['guide'],
    ['disable', 'notes'],
  ].map((args) => [args]),
)('%s --dry-run writes nothing', async (args) => {
  const home = tempHome({ library: ['notes'], files: { '.claude/skills/found/SKILL.md': skillText('found') } });
  await home.run('sync.switch', { harnesses: ['continue'], on: true });
  home.write('.skillkeep/skills/notes/more.md', 'more');
  const before = home.snapshot();
  expect(await runCli(home, ...args, '--dry-run')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Dry run'),
  });
  expect(home.snapshot()).toEqual(before);
});

test('watch shows an open finding even with notifications off', async () => {
  const files = { '.claude/skills/notes/SKILL.md': 'Mine.' };
  const home = tempHome({ config: { notifications: false }, library: ['notes'], files });
  const until = (output) => expect.poll(output).toContain('Watching');
  expect((await runCliWith({ until }, home, 'watch')).stdout.match(/\[collision\]/g)).toHaveLength(1);
});

test('a typed path starts at the working folder, or at ~', async () => {
  const home = tempHome({ library: ['notes'] });
  await runCliWith({ cwd: home.path('work') }, home, 'target', 'add', 'one', '--root', 'skills');
  await runCli(home, 'target', 'add', 'two', '--root=~/two');
  expect([home.list('work/skills'), home.list('two')]).toEqual([['notes'], ['notes']]);
});

test('status says which rung gave each location', async () => {
  const home = tempHome({ config: { library: '~/.skillkeep/skills' }, library: ['notes'] });
  Object.assign(home.host.env, { SKILLKEEP_STATE: home.path('state'), CLAUDE_CONFIG_DIR: home.path('claude') });
  await home.sync();
  const { stdout } = await runCli(home, 'status', '--all');
  expect((await runCli(home, 'status')).stdout).toMatch(/from SKILLKEEP_STATE[^]*from CLAUDE_CONFIG_DIR/);
  expect(stdout).toMatch(/^Library +~\S+ +from config, 1 skill$/m);
  expect(stdout).toMatch(/^Config +~\S+ +default$/m);
  expect(stdout).toMatch(/^State +~.state +from SKILLKEEP_STATE$/m);
  expect(stdout).toMatch(/^claude-code +on +~.claude.skills +(link|mirror) +1 +from CLAUDE_CONFIG_DIR/m);
});
