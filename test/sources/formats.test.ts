import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { lockText, readLock } from '../../main/disk/lockfile';
import { originsText, parseOrigins } from '../../main/disk/origins';
import { LIBRARY, tempHome } from '../support/home';
import { steps, tempRepository } from './repositories';

const sample = (name) => fs.readFileSync(new URL(`../formats/${name}`, import.meta.url), 'utf8');

test('the stored lockfile and origins open, and the lockfile is written again byte for byte', async () => {
  const files = {
    '.skillkeep/origins.json': sample('origins-1.json'),
    '.skillkeep/skillkeep.lock': sample('skillkeep-1.lock'),
  };
  const home = tempHome({ library: ['writing/essay', 'paper'], files });
  expect(await home.run('sources.lock', { check: true })).toMatchObject({ ok: true, skills: 2 });
  home.remove('.skillkeep/skillkeep.lock');
  await home.run('sources.lock');
  expect(home.read('.skillkeep/skillkeep.lock')).toBe(sample('skillkeep-1.lock'));
});

test('a lockfile of format 2 and origins of format 3 open, and are written again byte for byte', async () => {
  const origins = parseOrigins(Buffer.from(sample('origins-3.json')), 'origins.json');
  expect(originsText(origins)).toBe(sample('origins-3.json'));
  const lock = readLock(fileURLToPath(new URL('../formats/skillkeep-2.lock', import.meta.url)));
  expect(lockText(lock)).toBe(sample('skillkeep-2.lock'));
});

test('newer or broken origins stop a sync and are not overwritten', async () => {
  for (const [text, cause] of [
    ['{ "version": 4 }', /newer/],
    ['{ "version": 1, ', /origins.json is not valid/],
  ]) {
    const home = tempHome({ library: ['notes'], files: { '.skillkeep/origins.json': text } });
    await expect(home.run('sources.remove', { skills: ['notes'] })).rejects.toThrow(cause);
    await expect(home.sync()).rejects.toThrow(cause);
    expect([home.read('.skillkeep/origins.json'), home.list(LIBRARY)]).toEqual([text, ['notes']]);
  }
});

test("a remote's stored settings open", async () => {
  const remote = tempRepository({ 'skillkeep.json': sample('remote-settings-1.json') });
  const home = tempHome({ config: { remote: remote.url } });
  await home.run('sources.syncRemote');
  expect(home.read('.skillkeep/config.yaml')).toMatch(/skip: \[ ?paper[^]*onDrift: merge[^]*enabled: false/);
  expect(remote.git('rev-parse', 'main')).toBe(remote.first);
});

test('origins and remote settings of format 2 open, and are kept as they are', async () => {
  const remote = tempRepository({ 'skillkeep.json': sample('remote-settings-2.json') });
  const shared = tempHome({ config: { remote: remote.url } });
  await shared.run('sources.syncRemote');
  expect(shared.read('.skillkeep/config.yaml')).toMatch(/manual: \[ ?essay/);
  expect(remote.git('rev-parse', 'main')).toBe(remote.first);

  const files = { '.skillkeep/origins.json': sample('origins-2.json') };
  const home = tempHome({ config: { sets: { 'acme/kit': false } }, library: ['paper'], files });
  await home.sync();
  expect([home.list('.claude/skills'), home.read('.skillkeep/origins.json')]).toEqual([
    ['paper'],
    sample('origins-2.json'),
  ]);
});

// Both samples were written by version 1.5.18 of the `skills` package, for these files.
const PDF = { 'SKILL.md': steps('pdf'), 'more.md': 'More\n' };
const NOTES = { 'SKILL.md': steps('notes') };

test.each([
  ['user', '.', '.agents/.skill-lock.json', (text) => text],
  ['project', 'shop', 'shop/skills-lock.json', (text) => text],
  // Where it can reach GitHub's API, the tool records the folder's git tree instead.
  [
    'user',
    '.',
    '.agents/.skill-lock.json',
    (text, kit) => text.replace(/5676\w+/, kit.git('rev-parse', 'v1:skills/pdf')),
  ],
])(
  "import keeps the sources in the skills tool's %s lockfile, and finds the base of an edit",
  async (scope, folder, file, adjust) => {
    const kit = tempRepository({ skills: { pdf: PDF, notes: NOTES } });
    kit.git('tag', 'v1');
    kit.commit({ 'skills/pdf/SKILL.md': steps('pdf', { 5: 'Theirs.' }) });
    const addresses = ['github.com', 'git.example.invalid'].map(
      (server) => `insteadOf = https://${server}/acme/kit.git\n`,
    );
    const home = tempHome({
      config: { harnesses: { codex: true } },
      files: {
        '.gitconfig': `[url "${kit.url}"]\n${addresses.join('')}[protocol "https"]\nallow = never\n`,
        [file]: adjust(sample(`skills-tool-${scope}-lock.json`), kit),
        [`${folder}/.agents/skills`]: { pdf: { ...PDF, 'SKILL.md': steps('pdf', { 1: 'Mine.' }) }, notes: NOTES },
      },
    });

    await home.run('library.import', { paths: [home.path(folder, '.agents/skills')] });
    expect((await home.run('sources.list')).sources.map(({ set, skills }) => [set, skills.length])).toEqual([
      ['acme/kit', 1],
      ['acme/kit', 1],
    ]);
    expect((await home.run('sources.update')).updates.map(({ state }) => state)).toEqual(['current', 'merged']);
    expect(home.read(`${LIBRARY}/pdf/SKILL.md`)).toBe(steps('pdf', { 1: 'Mine.', 5: 'Theirs.' }));
  },
);

test('a broken lockfile of the skills tool does not stop an import', async () => {
  const home = tempHome({ files: { '.agents/.skill-lock.json': '{', '.claude/skills/notes': NOTES } });
  expect(await home.run('library.import', { all: true })).toMatchObject({
    imported: ['notes'],
    notes: expect.arrayContaining([expect.stringContaining('not carried over')]),
  });
});
