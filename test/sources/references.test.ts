// What `add` says of paths between skills, of rewritten text, and of builds that a harness may not get.
import { expect, test } from 'vitest';
import { runCli } from '../cli/run';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { tempRepository } from './repositories';

const PLUGINS = {
  'p/skills/main/SKILL.md': skillText('main', 'Read `../util/SKILL.md`.\n'),
  'p/skills/util/SKILL.md': skillText('util', 'Of p.\n'),
  'q/skills/util/SKILL.md': skillText('util', 'Of q.\n'),
};
const offerOf = ({ offers }, name) => offers.find((offer) => offer.name === name);
const plain = ({ stdout }) => stdout.replace(/\s+/g, ' ');

test.each([
  ['qualified', [{ qualify: true }], /util lead nowhere: the one it needs is called p-util here/],
  ['renamed earlier', [{ skills: ['p/skills/util'], as: 'tool' }, { skills: ['main'] }], /nowhere: .* called tool/],
  ["another plugin's", [{ skills: ['main', 'q/skills/util'] }], /from q\/skills\/util\. It needs p\/skills\/util/],
  ['both', [{ skills: ['q/skills/util'] }, { qualify: true }], /to a different skill: .* called p-util/],
])('a path to a skill that is %s is named', async (_, requests, sentence) => {
  const [source, home] = [tempRepository(PLUGINS).url, tempHome()];
  let result;
  for (const request of requests) result = await home.run('sources.add', { source, ...request });
  expect(offerOf(result, 'main')).toMatchObject({
    astray: [expect.stringMatching(sentence)],
    contents: { caveats: [] },
  });
  expect(home.read(`${LIBRARY}/main/SKILL.md`)).toBe(PLUGINS['p/skills/main/SKILL.md']);
});

test("a path that leads to the user's own skill is named, and one that leads to the right skill is not", async () => {
  const source = tempRepository(PLUGINS).url;
  expect(plain(await runCli(tempHome({ library: ['util'] }), 'add', source, '--skill', 'main'))).toContain(
    "lead to the library's util, which was not added from this source",
  );
  const right = await tempHome().run('sources.add', { source, skills: ['main', 'p/skills/util'] });
  expect(offerOf(right, 'main').astray).toBeUndefined();
});

test('a skill under another name says which of its files still look for it under the old one', async () => {
  const source = tempRepository({
    'skills/e/SKILL.md': skillText('e', 'Run `run.sh`. See https://example.invalid/skills/e/ and skills/else/.\n'),
    'skills/e/run.sh': '#!/bin/sh\ncat "$HOME/.claude/skills/e/data.txt"\n',
    'skills/e/data.txt': 'Data.',
  }).url;
  expect(offerOf(await tempHome().run('sources.add', { source, as: 'other' }), 'other').astray).toEqual([
    'Its paths to itself as e lead nowhere, in run.sh.',
  ]);
  expect(offerOf(await tempHome().run('sources.add', { source }), 'e').astray).toBeUndefined();
});

test('skills whose folders differ only in punctuation are numbered', async () => {
  const source = tempRepository({
    'skills/a-b/SKILL.md': skillText('case', 'One.\n'),
    'skills/a_b/SKILL.md': skillText('case', 'Two.\n'),
  }).url;
  expect((await tempHome().run('sources.add', { source, qualify: true })).added).toEqual(['case-1', 'case-2']);
});

test('add and update name each file whose paths are rewritten', async () => {
  const text = (more) => skillText('plan', `Read [this](../../references/done.md).\n${more}`);
  const kit = tempRepository({ 'skills/plan/SKILL.md': text(''), 'references/done.md': 'Done.' });
  const home = tempHome();
  expect(plain(await runCli(home, 'add', kit.url))).toContain('Paths are rewritten in 1 file: SKILL.md.');
  kit.commit({ 'skills/plan/SKILL.md': text('More.\n') });
  expect(plain(await runCli(home, 'update'))).toContain('Paths are rewritten in 1 file: SKILL.md.');
});

test.each([true, false])(
  'a build that its harness may not load is named as its cell has it (dry: %s)',
  async (dryRun) => {
    const source = tempRepository({
      'skills/v/SKILL.md': skillText('v', 'Common.\n'),
      '.cursor/skills/v/SKILL.md': skillText('v', 'For Cursor.\n'),
    }).url;
    const doubtsWith = async (harnesses) => {
      const home = tempHome({ config: { harnesses } });
      return { home, doubts: offerOf(await home.run('sources.add', { source, dryRun }), 'v').doubtfulBuilds };
    };
    expect((await doubtsWith({ cursor: true })).doubts).toEqual([]);
    const { home, doubts } = await doubtsWith({ 'claude-code': true, codex: true, cursor: true });
    expect(doubts).toMatchObject([{ harness: 'cursor', reason: expect.stringMatching(/\w/) }]);
    expect(plain(await runCli(home, 'add', source, '--as', 'w'))).toContain('Cursor may not get its own build.');
    await home.run('sources.add', { source });
    const { columns, rows, cells } = await home.run('catalog.grid');
    expect(cells[rows[0].cells[columns.findIndex(({ id }) => id === 'cursor')]].reason).toContain(doubts[0].reason);
  },
);
