import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sameContent, treeFile } from '../../main/core/tree';
import { absorbBuild, buildFor, withVariant } from '../../main/core/variants';
import { expectSettled, filesIn, resolve, syncedHome } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY } from '../support/home';

const CODEX = '.codex/skills/polish';
const polish = {
  'SKILL.md': skillText('polish', 'Common.\n'),
  'run.sh': 'common\n',
  'hooks.md': 'Not for Codex.\n',
  '.variants/codex/SKILL.variant.md': skillText('polish', 'For Codex.\n'),
  '.variants/codex.omit': 'hooks.md\r\n',
};
const homeWith = (harnesses) => syncedHome({ library: { polish }, config: { harnesses } });

async function loaded(home) {
  const { harnesses } = await home.run('catalog.diagnose', {});
  return Object.fromEntries(
    harnesses.map(({ id, loads }) => [id, loads.map(({ path }) => home.read(path).split('\n').at(-2))]),
  );
}

test('each harness gets its own build, and the others the common files', async () => {
  const home = await homeWith({ 'claude-code': true, codex: true, gemini: true });
  expect(await loaded(home)).toEqual({ 'claude-code': ['Common.'], codex: ['For Codex.'], gemini: ['Common.'] });
  expect(filesIn(home.path(CODEX))).toEqual({ 'SKILL.md': skillText('polish', 'For Codex.\n'), 'run.sh': 'common\n' });
  expect((await home.run('sync.status')).findings).toEqual([]);
  await expectSettled(home);

  home.write(`${LIBRARY}/polish/run.sh`, 'newer\n');
  expect((await home.sync()).findings).toEqual([]);
  expect(home.read(`${CODEX}/run.sh`)).toBe('newer\n');
  home.remove(`${LIBRARY}/polish/.variants`);
  expect((await home.sync()).findings).toEqual([]);
  expect((await loaded(home)).codex).toEqual(['Common.']);
});

test('the common files are switched off for a harness that would list them too', async () => {
  const home = await homeWith({ codex: true, zed: true });
  expect(await loaded(home)).toEqual({ codex: ['For Codex.'], zed: ['Common.'] });
  expect((await home.run('sync.status')).findings).toEqual([]);
  await expectSettled(home);
});

test("an edit goes back to the build's own file, or else to the common one", async () => {
  const home = await homeWith({ 'claude-code': true, codex: true });
  home.write(`${CODEX}/SKILL.md`, skillText('polish', 'Edited.\n'));
  home.write(`${CODEX}/run.sh`, 'edited\n');
  home.write(`${LIBRARY}/polish/hooks.md`, 'Changed too.\n');
  expect((await resolve(home, (await home.sync()).findings[0].kind, 'merge')).findings).toEqual([]);
  expect(await loaded(home)).toEqual({ 'claude-code': ['Common.'], codex: ['Edited.'] });
  expect(['run.sh', 'hooks.md'].map((file) => home.read(`${LIBRARY}/polish/${file}`))).toEqual([
    'edited\n',
    'Changed too.\n',
  ]);
  await expectSettled(home);
});

test('an edit to a common file reaches each build, apart from the lines that the build has of its own', async () => {
  const text = (first, last) => skillText('polish', `${first}\n\nMiddle.\n\n${last}\n`);
  const tree = (...lines) => new Map([['SKILL.md', treeFile(Buffer.from(text(...lines)))]]);
  const stored = withVariant(tree('Common.', 'End.'), 'codex', tree('For Codex.', 'End.'));
  const library = { polish: Object.fromEntries([...stored].map(([file, { bytes }]) => [file, bytes])) };
  const home = await syncedHome({ library, config: { harnesses: { codex: true } } });
  home.write(`${LIBRARY}/polish/SKILL.md`, text('Changed.', 'Mine.'));
  expect((await home.sync()).findings).toEqual([]);
  expect(home.read(`${CODEX}/SKILL.md`)).toBe(text('For Codex.', 'Mine.'));

  home.write(`${CODEX}/SKILL.md`, text('Edited in Codex.', 'Mine.'));
  expect((await resolve(home, 'drift', 'adopt')).findings).toEqual([]);
  expect([CODEX, `${LIBRARY}/polish`].map((at) => home.read(`${at}/SKILL.md`))).toEqual([
    text('Edited in Codex.', 'Mine.'),
    text('Changed.', 'Mine.'),
  ]);
  await expectSettled(home);
});

test('a guard hook keeps a skill only from the harnesses that have no build of it', async () => {
  const hook = 'hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks: [{ type: command, command: ./guard.sh }]\n';
  const guarded = { ...polish, 'SKILL.md': polish['SKILL.md'].replace('name:', `${hook}name:`) };
  const home = await syncedHome({ library: { polish: guarded }, config: { harnesses: { codex: true, gemini: true } } });
  expect(await loaded(home)).toEqual({ codex: ['For Codex.'], gemini: [] });
});

test('a build follows a rename, and can be made manual', async () => {
  const home = await homeWith({ codex: true });
  await home.run('library.rename', { skill: 'polish', name: 'shine' });
  const { unmet } = await home.run('sync.switch', { harnesses: ['codex'], skills: ['shine'], on: true, as: 'manual' });
  expect(unmet).toEqual([]);
  expect(home.read('.codex/skills/shine/SKILL.md')).toMatch(/name: shine[^]*For Codex/);
});

test('any build can be stored, and any edit of it carried back', () => {
  const content = fc.constantFrom('1', '2').map((text) => treeFile(Buffer.from(text)));
  const tree = fc
    .tuple(content, fc.dictionary(fc.constantFrom('a', 'b', 'c/d'), content))
    .map(([first, rest]) => new Map([['SKILL.md', first], ...Object.entries(rest)]));
  const holds = (common, build, edited) => {
    const skill = withVariant(common, 'codex', build);
    expect(sameContent(buildFor(skill, 'codex'), build) && sameContent(buildFor(skill, 'other'), common)).toBe(true);
    expect(sameContent(buildFor(absorbBuild(edited, skill, 'codex'), 'codex'), edited)).toBe(true);
    expect(sameContent(absorbBuild(build, skill, 'codex'), skill)).toBe(true);
  };
  fc.assert(fc.property(tree, tree, tree, holds), { seed: 1, numRuns: 300 });
});
