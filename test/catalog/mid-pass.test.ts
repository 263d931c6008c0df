import { expect, test } from 'vitest';
import { CatalogFindings } from '../../main/engine/catalog/inspect';
import { newEngine } from '../../main/engine/engine';
import { MIRROR, syncedHome } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY } from '../support/home';

test('an inspection that meets a relisted library before the pass has named the change still answers', async () => {
  const library = { outer: { 'SKILL.md': skillText('outer'), 'demo/SKILL.md': skillText('demo') } };
  const home = await syncedHome({ config: { harnesses: { codex: true } }, library });
  const catalog = new CatalogFindings();
  const { index } = await newEngine({ host: home.host }).look();
  const again = (skills, changed) => catalog.inspect({ index: { ...index, skills }, findings: [], changed });
  expect(await again(index.skills, null)).toMatchObject([{ kind: 'nested-skill' }]);

  home.remove(`${LIBRARY}/outer`);
  expect(await again(new Map(), new Set())).toEqual([]);
});

test('a slot that goes before the pass has said so is not remembered', async () => {
  const home = await syncedHome({ config: { harnesses: { continue: true } } });
  const catalog = new CatalogFindings();
  const { index } = await newEngine({ host: home.host }).look();
  const again = (skills, changed) => catalog.inspect({ index: { ...index, skills }, findings: [], changed });
  await again(index.skills, null);
  home.remove(`${MIRROR}/notes`);
  await again(index.skills, new Set());

  home.write(`${MIRROR}/renamed/SKILL.md`, skillText('notes'));
  expect(await again(new Map(), new Set(['notes']))).toEqual([]);
});
