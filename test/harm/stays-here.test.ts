// What was kept on this machine stays out of the remote and out of a project's git, whatever is done to its skill.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { inTurn, pair } from '../sources/machines';
import { git, steps, tempRepository } from '../sources/repositories';
import { BOTH, expectSettled, kinds, LINK, MIRROR, resolve } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';

const NOTES = `${LIBRARY}/notes`;
const MINE = 'only-on-this-machine';
const everPushed = (remote) => remote.git('log', '-p', '--all');

describe('the remote', () => {
  test.each([
    ['.gitignore', '.env'],
    ['deep/.gitignore', 'deep/.env'],
    ['deep/.gitignore', 'deep/run.log'],
  ])('a pulled %s that takes back %s does not send the one that is here', async (rules, file) => {
    const { remote, a, b } = await pair();
    b.write(`${NOTES}/${file}`, MINE);
    a.write(NOTES, { [rules]: '!.env\n!*.log\n', [file]: 'shared' });
    await inTurn(a, b, b, a);
    expect([a.read(`${NOTES}/${file}`), b.read(`${NOTES}/${file}`)]).toEqual(['shared', MINE]);
    expect(everPushed(remote)).not.toContain(MINE);
  });

  test('a link to a local file asks, and one to the text does not', async () => {
    const { remote, a } = await pair();
    a.write(`${NOTES}/.env`, MINE);
    a.link(`${NOTES}/scripts/config`, `${NOTES}/.env`);
    a.link(`${LIBRARY}/pdf/README.md`, `${LIBRARY}/pdf/SKILL.md`);
    expect(await a.exchange()).toMatchObject({ pushed: ['pdf'], withheld: ['notes'] });
    await resolve(a, 'secret-withheld', 'keep-local');
    expect(await a.exchange()).toMatchObject({ pushed: ['notes'] });
    expect(everPushed(remote)).not.toContain(MINE);
  });

  test.each([NOTES, LIBRARY])('what info/exclude names in %s is local', async (top) => {
    const { remote, a } = await pair();
    git(a.path(top), 'init', '-q');
    a.write(`${top}/.git/info/exclude`, 'todo.md\n');
    a.write(NOTES, { 'todo.md': MINE, 'more.md': '' });
    expect(await a.exchange()).toMatchObject({ pushed: ['notes'] });
    expect(everPushed(remote)).not.toContain(MINE);
  });

  test.each([{}, { '.gitignore': '*.tmp\n' }])('a move of the library with %j keeps outer rules', async (files) => {
    const { remote, a } = await pair();
    a.write('.skillkeep/.gitignore', 'data/\n');
    a.write(LIBRARY, { ...files, 'notes/data/rows': MINE });
    a.chmod(LIBRARY, 0o700);
    await a.sync();
    const before = a.contents();
    await a.run('sync.configure', { library: a.path('new'), move: true });
    expect([a.exists(LIBRARY), a.contents().new]).toEqual([false, before[LIBRARY]]);
    expect(a.read('new/.gitignore')).toBe(`${files['.gitignore'] ?? ''}/notes/data/\n`);
    await a.exchange();
    expect(everPushed(remote)).not.toContain(MINE);
    await a.run('library.undo');
    expect(a.contents()).toEqual(before);
  });

  test('an ignored skill stays ignored when it is imported, or kept under a second name', async () => {
    const { remote, a } = await pair();
    a.write(LIBRARY, { '.gitignore': 'client/\n', 'client/SKILL.md': skillText('client', MINE) });
    a.write(LINK, {
      '.gitignore': 'own/\n',
      'own/SKILL.md': skillText('own', MINE),
      'open/SKILL.md': skillText('open'),
    });
    await a.run('library.import', { all: true });
    a.remove(`${LINK}/client`);
    a.write(`${LINK}/client/SKILL.md`, skillText('client', `${MINE}, edited`));
    await resolve(a, 'drift', 'keep-both', { name: 'second' });
    expect(await a.exchange()).toMatchObject({ pushed: ['open'] });
    expect(a.list(LINK)).toEqual(expect.arrayContaining(['own', 'second']));
    expect(everPushed(remote)).not.toContain(MINE);
  });

  test('a pulled rename takes the local files of a mirror along, and forget names the old name', async () => {
    const { remote, a, b } = await pair();
    b.configure({ ...BOTH, remote: remote.dir });
    await b.sync();
    b.write(`${MIRROR}/notes/.env`, MINE);
    fs.renameSync(a.path(NOTES), a.path(LIBRARY, 'jottings'));
    a.write(`${LIBRARY}/jottings/SKILL.md`, steps('notes').replace('name: notes', 'name: jottings'));
    const before = b.contents();
    await inTurn(a, b);
    expect([b.list(MIRROR), b.read(`${MIRROR}/jottings/.env`)]).toEqual([['jottings', 'pdf'], MINE]);
    expect((await b.run('library.forget', { skill: 'jottings', dryRun: true })).notes.join()).toContain(
      'its history as notes',
    );
    await b.run('library.undo');
    expect(b.contents()).toEqual(before);
  });
});

test.each([
  ['data/rows.log', 'data'],
  ['run.log', 'run.log/a.md'],
  ['cache/rows', 'cache'],
])('an update leaves the local %s alone when %s arrives in its way', async (local, arriving) => {
  const kit = tempRepository({ 'pdf/SKILL.md': steps('pdf') });
  const home = tempHome({ config: BOTH, files: { [`${LIBRARY}/.gitignore`]: 'cache/\n' } });
  await home.run('sources.add', { source: kit.url });
  home.write(`${LIBRARY}/pdf/${local}`, MINE);
  kit.commit({ 'pdf/SKILL.md': steps('pdf', { 1: 'Newer.' }), [`pdf/${arriving}`]: 'theirs' });
  expect(kinds(await home.run('sources.update'))).toEqual([]);
  expect([home.read(`${MIRROR}/pdf/SKILL.md`), home.read(`${LIBRARY}/pdf/${local}`)]).toEqual([
    steps('pdf', { 1: 'Newer.' }),
    MINE,
  ]);
  await expectSettled(home);
});

describe('a mirror in a project', () => {
  async function shop(options = {}, tracked = {}) {
    const home = tempHome({
      config: { harnesses: { continue: true }, projects: [{ path: '~/shop', skills: ['notes'], ...options }] },
      library: { notes: { 'SKILL.md': skillText('notes'), '.env': MINE } },
      files: { shop: { 'README.md': '', ...tracked } },
    });
    git(home.path('shop'), 'init', '-q');
    git(home.path('shop'), 'add', '-A');
    git(home.path('shop'), 'commit', '-q', '-m', 'First');
    await home.sync();
    expect(home.read(`shop/${MIRROR}/notes/.env`)).toBe(MINE);
    return { home, status: (folder = 'shop') => git(home.path(folder), 'status', '--short', '-uall') };
  }

  test('that may be committed does not bring its .env', async () => {
    const { status } = await shop({ exclude: false });
    expect(status()).toBe(`?? ${MIRROR}/notes/SKILL.md`);
  });

  test('beside a tracked .gitignore is hidden, and hides nothing in a later worktree', async () => {
    const { home, status } = await shop({}, { '.continue/.gitignore': 'x\n' });
    git(home.path('shop'), 'worktree', 'add', '-q', '../tree');
    home.write(`tree/${MIRROR}/notes/SKILL.md`, skillText('notes', 'Hours of work.\n'));
    expect([status(), status('tree')]).toEqual(['', `?? ${MIRROR}/notes/SKILL.md`]);
    // The worktree is picked up, and gets the project's skills everywhere but over its own.
    await home.sync();
    expect([status('tree'), home.read(`tree/${MIRROR}/notes/SKILL.md`)]).toEqual([
      `?? ${MIRROR}/notes/SKILL.md`,
      skillText('notes', 'Hours of work.\n'),
    ]);
    await expectSettled(home);
  });

  test('leaves its own .env hidden when it goes, and says so', async () => {
    const { home, status } = await shop();
    home.write(`shop/${MIRROR}/notes/.env`, 'changed');
    const { notes } = await home.run('projects.remove', { paths: [home.path('shop')] });
    expect([status(), home.read(`shop/${MIRROR}/notes/.env`)]).toEqual(['', 'changed']);
    expect(notes.join()).toContain(home.path('shop', MIRROR, 'notes'));
    await home.run('library.undo');
    expect([status(), kinds(await home.sync()).filter((kind) => kind !== 'duplicate')]).toEqual(['', []]);
  });
});
