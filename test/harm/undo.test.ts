// The whole home before an action equals the home after its undo: bytes, modes, links and empty folders.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LINK, MIRROR } from '../support/engine';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';

const NOTES = `${LIBRARY}/notes`;
const ROOTS = [LINK, MIRROR, '.agents/skills', '.gemini/skills'];
const some = (...values) => fc.uniqueArray(fc.constantFrom(...values));

const skills = fc.record({
  files: fc.dictionary(
    fc.constantFrom('a.md', 'deep/er/b.md', 'run.sh', '.env', 'run.log', 'data/c.db', 'deep/d.md~'),
    fc.constantFrom(0o644, 0o640, 0o600, 0o444, 0o664, 0o755, 0o750),
  ),
  folders: fc.dictionary(
    fc.constantFrom('output', 'deep/none', 'data/none', '.'),
    fc.constantFrom(0o755, 0o700, 0o775, 0o750),
  ),
  extras: some('ignore', 'inner link', 'outer link'),
});

function write(home, folder, { files, folders, extras }, mark, links = true) {
  home.write(`${folder}/SKILL.md`, skillText('notes', `${mark}\n`));
  if (extras.includes('ignore')) home.write(`${folder}/.gitignore`, 'data/\n');
  for (const [file, mode] of Object.entries(files)) {
    home.write(`${folder}/${file}`, `${file} of ${mark}`);
    home.chmod(`${folder}/${file}`, mode);
  }
  for (const [inner, mode] of Object.entries(folders)) {
    home.write(`${folder}/${inner}`, {});
    home.chmod(`${folder}/${inner}`, mode);
  }
  if (links && extras.includes('inner link')) fs.symlinkSync('SKILL.md', home.path(folder, 'README.md'));
  if (links && extras.includes('outer link'))
    fs.symlinkSync(path.relative(home.path(folder), home.path('style.md')), home.path(folder, 'style.md'));
}

/** In the library itself, in a grouping folder, or in dotfiles with a link to it from there and from a root. */
function writeInLibrary(home, { first, place }) {
  write(home, place === 'dotfiles' ? 'dotfiles/notes' : path.join(LIBRARY, place, 'notes'), first, 'first');
  if (place !== 'dotfiles') return path.join(LIBRARY, place, 'notes');
  fs.symlinkSync('../../dotfiles/notes', home.path(NOTES));
  if (!home.exists(LINK)) home.write(LINK, {});
  fs.symlinkSync('../../dotfiles/notes', home.path(LINK, 'notes'));
  return NOTES;
}

/** Each prepares a home, and returns the action. */
const ACTIONS = {
  async import(home, { first, roots }) {
    for (const root of roots) write(home, `${root}/notes`, first, 'first');
    return ['library.import', { all: true }];
  },
  async add(home, story) {
    if (story.flag) writeInLibrary(home, story);
    write(home, 'kit/notes', story.second, 'second', false);
    return ['sources.add', { source: home.path('kit'), replace: true }];
  },
  async update(home, { first, second }) {
    write(home, 'kit/notes', first, 'first', false);
    await home.run('sources.add', { source: home.path('kit') });
    home.write(NOTES, { '.env': 'mine', own: {} });
    home.chmod(`${NOTES}/SKILL.md`, 0o640);
    home.remove('kit/notes');
    write(home, 'kit/notes', second, 'second', false);
    return ['sources.update', {}];
  },
  async resolve(home, story) {
    writeInLibrary(home, story);
    await home.sync();
    const slot = `${story.flag ? MIRROR : LINK}/notes`;
    home.remove(slot);
    write(home, slot, story.second, 'second', !story.flag);
    const { id } = (await home.sync()).findings.find(({ kind }) => kind === 'drift');
    return ['library.resolve', { id, choice: story.choice, picks: { '*': 'other' } }];
  },
  async restore(home, story) {
    const folder = writeInLibrary(home, story);
    await home.sync();
    for (const name of home.list(folder)) home.remove(`${folder}/${name}`);
    if (story.flag) write(home, fs.realpathSync(home.path(folder)), story.second, 'second', false);
    return ['library.restore', { skill: 'notes' }];
  },
  async remove(home, story) {
    writeInLibrary(home, story);
    await home.sync();
    if (story.flag) home.write(`${MIRROR}/notes`, { 'own.log': 'ran', made: {} });
    return ['sources.remove', { skills: ['notes'] }];
  },
  async move(home, story) {
    writeInLibrary(home, story);
    if (story.flag) home.write('far/away/skills', {});
    return ['sync.configure', { library: home.path('far/away/skills'), move: true }];
  },
};

const stories = fc.record({
  first: skills,
  second: skills,
  place: fc.constantFrom('', 'group', 'dotfiles'),
  roots: fc.uniqueArray(fc.constantFrom(...ROOTS), { minLength: 1 }),
  choice: fc.constantFrom('adopt', 'merge', 'keep-library', 'keep-both'),
  mode: fc.constantFrom('auto', 'auto', 'mirror'),
  flag: fc.boolean(),
});

const numRuns = Number(process.env.TEST_SEQUENCES ?? 25);

test.each(Object.keys(ACTIONS))('%s, and its undo', { timeout: numRuns * 5000 }, async (name) => {
  const play = async (story) => {
    const harnesses = { 'claude-code': true, continue: true, codex: true, gemini: true };
    const library = story.place === 'group' ? ['other'] : [];
    const home = tempHome({ config: { harnesses, mode: story.mode }, library, files: { 'style.md': 'style' } });
    const action = await ACTIONS[name](home, story);
    await home.sync();
    const before = home.contents();
    await home.run(...action);
    expect(home.contents()).not.toEqual(before);
    await home.run('library.undo');
    expect(home.contents()).toEqual(before);
    await home.sync();
    expect(home.contents()).toEqual(before);
    fs.rmSync(home.dir, { recursive: true });
  };
  await fc.assert(fc.asyncProperty(stories, play), { numRuns, seed: Number(process.env.TEST_SEED ?? 1) });
});
