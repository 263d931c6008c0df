import { expect, test } from 'vitest';
import { needsOf } from '../../main/checks/needs';
import { tempHome } from '../support/home';
import { fenced, skill, text } from './skill';

const named = (name, body) => ({ 'SKILL.md': text(body, { name }) });
const NEEDY = named('notes', 'First activate the `house-style` skill.');
const BOTH = { harnesses: { 'claude-code': true, codex: true } };
const lacks = async (home, ...paths) =>
  (await home.run('checks.validate', { paths: paths.map((one) => home.path(one)) })).findings;

test.each([
  'First activate the `house-style` skill.',
  'Now use the house-style skill to format it.',
  'Load skill "house-style".',
  '**REQUIRED SUB-SKILL:** Use office:house-style',
  'Follow [the style](../house-style/SKILL.md).',
  fenced('python ../house-style/scripts/format.py'),
])('a need: %s', (body) => {
  expect(needsOf(skill(body))).toMatchObject([{ name: 'house-style', file: 'SKILL.md' }]);
});

test.each([
  'See also the `house-style` skill.',
  'For letters, use the `house-style` skill.',
  'Use the `house-style` skill if it is installed.',
  'Do not use the `house-style` skill.',
  'Use the right skill. Use the `notes` skill.',
  '## Related skills\n\n- [Style](../house-style/SKILL.md)',
  fenced('cd ../app/src'),
])('not a need: %s', (body) => {
  expect(needsOf(skill(body))).toEqual([]);
});

test('a dependency that is switched off is missing for that harness alone', async () => {
  const home = tempHome({ config: BOTH, library: { notes: NEEDY, 'house-style': named('house-style') } });
  await home.sync();
  expect(await lacks(home)).toEqual([]);
  await home.run('sync.switch', { harnesses: ['codex'], on: false, skills: ['house-style'] });
  expect(await lacks(home)).toMatchObject([
    { kind: 'dependency-missing', skill: 'notes', line: 5, harnesses: ['codex'] },
  ]);
  await home.run('sync.switch', { harnesses: ['codex'], on: false, skills: ['notes'] });
  expect(await lacks(home)).toEqual([]);
});

test("a skill in a harness's own root counts for that harness", async () => {
  const home = tempHome({
    config: BOTH,
    library: { notes: NEEDY },
    files: { '.claude/skills/house-style': named('house-style') },
  });
  expect(await lacks(home)).toMatchObject([{ harnesses: ['codex'] }]);
});

test("a project's skill finds its dependency at user scope", async () => {
  const home = tempHome({ config: BOTH, files: { 'shop/.claude/skills/notes': NEEDY } });
  expect(await lacks(home, 'shop')).toMatchObject([{ kind: 'dependency-missing', harnesses: ['claude-code'] }]);
  home.write('.claude/skills/house-style', named('house-style'));
  expect(await lacks(home, 'shop')).toEqual([]);
});

test('a skill that comes with the harness counts', async () => {
  const config = { harnesses: { codex: true } };
  expect(
    await lacks(tempHome({ config, library: { notes: named('notes', 'Invoke the `skill-creator` skill.') } })),
  ).toEqual([]);
  expect(
    await lacks(tempHome({ config, library: { notes: named('notes', 'Invoke the `skill-doctor` skill.') } })),
  ).toHaveLength(1);
});

test('in a plain folder, a sibling counts, and a link must reach its file', async () => {
  const linking = named('links', 'Read [this](../house-style/rules.md).');
  const home = tempHome({ config: null, files: { repo: { notes: NEEDY, links: linking } } });
  expect(await lacks(home, 'repo')).toHaveLength(2);
  home.write('repo/house-style', named('house-style'));
  expect(await lacks(home, 'repo/notes', 'repo/links')).toMatchObject([
    { skill: 'links', reason: expect.stringContaining('no such file') },
  ]);
});
