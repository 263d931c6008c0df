import { expect, test } from 'vitest';
import { catalogFindings } from '../../main/engine/catalog/inspect';
import { newEngine } from '../../main/engine/engine';
import { MIRROR, syncedHome } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY } from '../support/home';

test('an inspection that meets a relisted library before the pass has named the change still answers', async () => {
  const library = { outer: { 'SKILL.md': skillText('outer'), 'demo/SKILL.md': skillText('demo') } };
  const home = await syncedHome({ config: { harnesses: { codex: true } }, library });
  const { index } = await newEngine({ host: home.host }).look();
  const again = (skills, changed) => catalogFindings({ ...index, skills }, changed);
  expect(await again(index.skills, [])).toMatchObject([{ kind: 'nested-skill' }]);

  home.remove(`${LIBRARY}/outer`);
  expect(await again(new Map(), new Set())).toEqual([]);
});

test('a slot that goes before the pass has said so is not remembered', async () => {
  const home = await syncedHome({ config: { harnesses: { continue: true } } });
  const { index } = await newEngine({ host: home.host }).look();
  const again = (skills, changed) => catalogFindings({ ...index, skills }, changed);
  await again(index.skills, []);
  home.remove(`${MIRROR}/notes`);
  await again(index.skills, new Set());

  home.write(`${MIRROR}/renamed/SKILL.md`, skillText('notes'));
  expect(await again(new Map(), new Set(['notes']))).toEqual([]);
});
