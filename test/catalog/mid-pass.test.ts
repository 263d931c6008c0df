import { expect, test } from 'vitest';
import { inspect } from '../../main/engine/catalog/inspect';
import { Keeper } from '../../main/engine/keeper';
import { MIRROR, syncedHome } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY } from '../support/home';

test('an inspection that meets a relisted library before the pass has named the change still answers', async () => {
  const library = { outer: { 'SKILL.md': skillText('outer'), 'demo/SKILL.md': skillText('demo') } };
  const home = await syncedHome({ config: { harnesses: { codex: true } }, library });
  const session = new Keeper(home.host);
  const { world } = await session.look();
  const again = (skills, changed) =>
    inspect({ session, world: { ...world, skills }, findings: [], changed, daemon: true });
  expect(await again(world.skills, null)).toMatchObject([{ kind: 'nested-skill' }]);

  home.remove(`${LIBRARY}/outer`);
  expect(await again(new Map(), new Set())).toEqual([]);
});

test('a slot that goes before the pass has said so is not remembered', async () => {
  const home = await syncedHome({ config: { harnesses: { continue: true } } });
  const session = new Keeper(home.host);
  const { world } = await session.look();
  const again = (skills, changed) =>
    inspect({ session, world: { ...world, skills }, findings: [], changed, daemon: true });
  await again(world.skills, null);
  home.remove(`${MIRROR}/notes`);
  await again(world.skills, new Set());

  home.write(`${MIRROR}/renamed/SKILL.md`, skillText('notes'));
  expect(await again(new Map(), new Set(['notes']))).toEqual([]);
});
