import { expect, test } from 'vitest';
import { skillText } from '../support/files';
import { tempHome } from '../support/home';
import { runCli } from './run';

const edited = (name) => skillText(name, `Changed ${name}.\n`);

/** Two edited mirrors and two dead links. */
async function untidy(names = ['a', 'b']) {
  const home = tempHome({ config: { mode: 'mirror' }, library: names });
  await home.sync();
  for (const name of names) home.write(`.claude/skills/${name}/SKILL.md`, edited(name));
  for (const name of ['gone', 'lost']) home.link(`.claude/skills/${name}`, `old/${name}`);
  const status = async () => (await runCli(home, 'status', '--json')).json();
  const kinds = async () => (await status()).findings.map(({ kind }) => kind);
  const ids = (await status()).findings.filter(({ kind }) => kind === 'drift').map(({ id }) => id);
  return { home, status, kinds, ids };
}

test('several ids are settled as one action', async () => {
  const { home, kinds, ids } = await untidy();
  expect((await runCli(home, 'resolve', ids[0], ids[1].slice(0, 6), ids[1], 'adopt')).code).toBe(0);
  expect(['a', 'b'].map((name) => home.read(`.skillkeep/skills/${name}/SKILL.md`))).toEqual([edited('a'), edited('b')]);
  await runCli(home, 'undo');
  expect(await kinds()).toEqual(['drift', 'drift', 'broken-link', 'broken-link']);
});

test('a kind stands for all its findings', async () => {
  const { home, kinds } = await untidy();
  await runCli(home, 'resolve', 'Drift', 'keep-library');
  expect([await kinds(), home.read('.claude/skills/b/SKILL.md')]).toEqual([
    ['broken-link', 'broken-link'],
    skillText('b'),
  ]);
});

test('--safe makes the safe repairs, and decides nothing', async () => {
  const { home, kinds } = await untidy();
  expect((await runCli(home, 'status')).stdout).toMatch(/resolve --safe +Make 2 safe repairs/);
  await runCli(home, 'resolve', '--safe');
  expect([await kinds(), home.list('.claude/skills')]).toEqual([
    ['drift', 'drift'],
    ['a', 'b'],
  ]);
  expect(await runCli(home, 'resolve', '--safe')).toMatchObject({
    code: 1,
    stdout: 'There is no safe repair to make.\n',
  });
});

test('what cannot be settled together is refused, and changes nothing', async () => {
  const { home, ids } = await untidy();
  const before = home.contents();
  for (const [args, reason] of [
    [[], 'Give a finding and then a choice'],
    [[ids[0]], 'Give a finding and then a choice'],
    [['--safe', 'drift'], 'takes no finding'],
    [['drift', 'remove'], 'Their choices are'],
    [['shadowed', 'dismiss'], 'The open kinds are drift and broken-link'],
    [['drift', 'reopen'], 'No dismissed finding'],
    [['drift', 'keep-both', '--name', 'c'], 'one finding at a time'],
    [[ids[0], 'ffffffffff-ffffff', 'adopt'], 'ffffffffff'],
  ]) {
    expect(await runCli(home, 'resolve', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(reason) });
  }
  expect(home.contents()).toEqual(before);
});

test('a dismissed finding is counted, listed and reopened', async () => {
  const { home, status, ids } = await untidy();
  await runCli(home, 'resolve', 'drift', 'dismiss');
  expect((await runCli(home, 'status')).stdout).toContain('2 dismissed findings');
  for (const option of ['--dismissed', '--all'])
    expect((await runCli(home, 'status', option)).stdout).toContain(`resolve ${ids[0]} reopen`);
  await runCli(home, 'resolve', ids[0].slice(0, 6), 'reopen');
  expect((await status()).dismissed.map(({ id }) => id)).toEqual([ids[1]]);
});

test('a skill is found among the members of one finding', async () => {
  const home = tempHome();
  for (const name of ['a', 'b', 'c']) home.link(`.claude/skills/${name}`, `old/${name}`);
  const [{ id, members }] = (await home.sync()).findings;
  expect((await runCli(home, 'status', id)).stdout).toContain(members[1].id);
  expect((await runCli(home, 'status', 'b', '--json')).json().findings).toMatchObject([{ id: members[1].id }]);
  expect((await runCli(home, 'resolve', 'b', 'remove')).stderr).toContain(members[1].id);
  await runCli(home, 'resolve', members[1].id.slice(0, 6), 'remove');
  expect(home.list('.claude/skills')).toEqual(['a', 'c']);
});
