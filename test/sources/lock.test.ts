import fs from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../cli/run';
import { LIBRARY, tempHome } from '../support/home';
import { RISKY, steps, tempRepository } from './repositories';

const LOCK = '.skillkeep/skillkeep.lock';
const KIT = { 'skills/pdf/SKILL.md': steps('pdf'), 'skills/notes/SKILL.md': steps('notes') };

async function locked(options, files = KIT) {
  const kit = tempRepository(files);
  const home = tempHome(options);
  await home.run('sources.add', { source: kit.url, allowRisky: true });
  await home.run('sources.lock');
  const elsewhere = (edit = () => {}) => {
    const lock = JSON.parse(home.read(LOCK));
    edit(lock.skills, lock);
    return tempHome({ files: { [LOCK]: JSON.stringify(lock) } });
  };
  return { kit, home, elsewhere };
}

const problems = async (home, project) =>
  (await home.run('sources.lock', { check: true, project })).problems.map(({ message }) => message);

test('the lockfile is sorted, and the same whatever the line endings', async () => {
  const { kit, home } = await locked({ library: ['writing/essay'] });
  const text = home.read(LOCK);
  expect(Object.keys(JSON.parse(text).skills)).toEqual(['essay', 'notes', 'pdf']);
  expect(JSON.parse(text).skills.pdf).toEqual({
    source: kit.url,
    path: 'skills/pdf',
    commit: kit.first,
    hash: expect.stringMatching(/^sha256-/),
  });

  home.write(`${LIBRARY}/pdf/SKILL.md`, steps('pdf').replaceAll('\n', '\r\n'));
  home.write(LOCK, `\ufeff${text.replaceAll('\n', '\r\n')}`);
  expect(await problems(home)).toEqual([]);
  home.remove(LOCK);
  await home.run('sources.lock');
  expect(home.read(LOCK)).toBe(text);
});

test('lock --check writes nothing, and fails on a stale lock or a differing copy', async () => {
  const { home } = await locked({ config: { mode: 'mirror' } });
  expect((await runCli(home, 'lock', '--check')).code).toBe(0);

  home.write('.claude/skills/pdf/SKILL.md', steps('pdf', { 1: 'Drifted.' }));
  const before = home.snapshot();
  expect(await runCli(home, 'lock', '--check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('.claude/skills/pdf'),
  });
  expect(home.snapshot()).toEqual(before);

  home.write('.claude/skills/pdf/SKILL.md', steps('pdf'));
  home.write(`${LIBRARY}/extra/SKILL.md`, steps('extra'));
  home.write(`${LIBRARY}/notes/more.md`, '');
  expect(await problems(home)).toEqual(
    expect.arrayContaining(['notes differs from its locked content.', 'extra is not in the lockfile.']),
  );
  home.remove(LOCK);
  expect(await problems(home)).toContain('There is no lockfile.');
});

test('install rebuilds the locked commit on a new machine, after the source has moved on', async () => {
  const { kit, home } = await locked();
  kit.commit({ 'skills/pdf/SKILL.md': steps('pdf', { 1: 'Newer.' }) });
  const fresh = tempHome({ config: null, files: { [LOCK]: home.read(LOCK), '.claude.json': '{}' } });

  expect((await runCli(fresh, 'install')).code).toBe(0);
  expect(fresh.read('.claude/skills/pdf/SKILL.md')).toBe(steps('pdf'));
  expect(await problems(fresh)).toEqual([]);

  await home.run('sources.update');
  await home.run('sources.lock');
  fresh.write(LOCK, home.read(LOCK));
  fresh.write(`${LIBRARY}/notes/mine.md`, 'Mine');
  await expect(fresh.run('sources.install')).rejects.toThrow(/^(?!.*pdf).*notes differs from the lockfile/);
  expect((await fresh.run('sources.install', { replace: true })).installed).toEqual(['notes', 'pdf']);
  expect(await problems(fresh)).toEqual([]);
});

test('a local clone is locked at its commit', async () => {
  const kit = tempRepository(KIT);
  const home = tempHome();
  await home.run('sources.add', { source: kit.dir });
  await home.run('sources.lock');
  kit.commit({ 'skills/pdf/SKILL.md': steps('pdf', { 1: 'Newer.' }) });
  const fresh = tempHome({ files: { [LOCK]: home.read(LOCK) } });
  await fresh.run('sources.install');
  expect(fresh.read(`${LIBRARY}/pdf/SKILL.md`)).toBe(steps('pdf'));
});

test('install names the skills that no source can rebuild', async () => {
  const { home, elsewhere } = await locked({ library: ['mine'] });
  home.write(`${LIBRARY}/pdf/more.md`, 'More');
  expect((await home.run('sources.lock')).notes[0]).toContain('mine and pdf');
  const result = await runCli(elsewhere(), 'install', '--json');
  expect([result.code, result.json().installed, result.json().problems.map(({ skill }) => skill)]).toEqual([
    1,
    ['notes'],
    ['mine', 'pdf'],
  ]);
});

test('install refuses a lockfile that is wrong in any way, and installs nothing', async () => {
  const { elsewhere } = await locked();
  const cases = [
    [(skills) => (skills.pdf.hash = skills.notes.hash), /does not match its hash/],
    [(skills) => (skills['../out'] = skills.pdf), /cannot hold a \//],
    [(skills) => (skills.PDF = skills.pdf), /twice/],
    [(skills) => (skills.pdf.group = '../..'), /not safe to write/],
    [(skills) => (skills.pdf.group = 'notes'), /in the way/],
    [(skills) => (skills.pdf.path = '../pdf'), /leads outside/],
    [(skills) => (skills.pdf.source = '--upload-pack=true'), /is not a source/],
    [(skills) => (skills.pdf.commit = '--all'), /skills.pdf.commit is missing or wrong/],
    [(_, lock) => (lock.version = 3), /newer than this Skillkeep/],
  ];
  for (const [edit, message] of cases) {
    const home = elsewhere(edit);
    await expect(home.run('sources.install')).rejects.toThrow(message);
    expect(home.list(LIBRARY)).toEqual([]);
  }
  const newer = elsewhere(cases.at(-1)[0]);
  await expect(newer.run('sources.lock')).rejects.toThrow(/newer/);
  newer.write(LOCK, '{\n<<<<<<< HEAD\n');
  await expect(newer.run('sources.install')).rejects.toThrow(/conflict markers/);
  await expect(elsewhere().run('sources.lock')).rejects.toMatchObject({
    advice: expect.stringContaining('skillkeep install'),
  });
});

test('a lockfile cannot accept a risk for the person who installs it', async () => {
  const home = (await locked({}, { 'pdf/SKILL.md': steps('pdf', { 2: RISKY }) })).elsewhere();
  await expect(home.run('sources.install')).rejects.toMatchObject({ advice: expect.stringContaining('--allow-risky') });
  expect((await home.run('sources.install', { allowRisky: true })).installed).toEqual(['pdf']);
});

test("a project's lockfile rebuilds and checks its copies on a machine with no config", async () => {
  const kit = tempRepository(KIT);
  const own = { 'shop/.claude/skills/own/SKILL.md': steps('own') };
  const home = tempHome({ config: { harnesses: { 'claude-code': true, codex: true } }, files: own });
  await home.run('sources.add', { source: kit.url, skills: ['pdf'], project: home.path('shop') });
  await runCli(home, 'lock', '--project', 'shop');
  const text = home.read('shop/skillkeep.lock');
  expect(JSON.parse(text).skills.pdf).toMatchObject({
    commit: kit.first,
    copies: ['.agents/skills/pdf', '.claude/skills/pdf'],
  });

  const ci = tempHome({ config: null, files: { ...own, 'shop/skillkeep.lock': text } });
  expect(await problems(ci, ci.path('shop'))).toEqual(['pdf is locked, but not here.']);
  expect((await runCli(ci, 'install', '--project', 'shop')).code).toBe(0);
  expect([ci.read('shop/.agents/skills/pdf/SKILL.md'), ci.exists('.skillkeep')]).toEqual([steps('pdf'), false]);
  expect(await ci.run('sources.lock', { project: ci.path('shop') })).toMatchObject({ changed: false });

  ci.write('shop/.claude/skills/pdf/extra.md', '');
  expect(await problems(ci, ci.path('shop'))).toEqual(['.claude/skills/pdf differs from .agents/skills/pdf.']);

  const install = () => ci.run('sources.install', { project: ci.path('shop'), replace: true });
  for (const copy of ['.git/hooks/pdf', '.claude/skills/../../../pdf']) {
    ci.write('shop/skillkeep.lock', text.replace('.claude/skills/pdf', copy));
    await expect(install()).rejects.toThrow(/has no place/);
  }
  ci.write('shop/skillkeep.lock', text);
  ci.remove('shop/.agents/skills');
  fs.mkdirSync(ci.path('outside'));
  ci.link('shop/.agents/skills', 'outside');
  await expect(install()).rejects.toThrow(/leads to/);
  expect(ci.list('outside')).toEqual([]);
});

test('a project’s lockfile leaves out the slots of sharing, which no clone has', async () => {
  const own = { 'shop/.claude/skills/own/SKILL.md': steps('own') };
  const harnesses = { 'claude-code': true, codex: true };
  const config = { mode: 'mirror', harnesses, projects: [{ path: '~/shop', share: true }] };
  const home = tempHome({ config, files: own });
  await home.sync();
  await home.run('sources.lock', { project: home.path('shop') });
  const ci = tempHome({ config: null, files: { ...own, 'shop/skillkeep.lock': home.read('shop/skillkeep.lock') } });
  expect(await problems(ci, ci.path('shop'))).toEqual([]);

  home.write('shop/.agents/skills/own/extra.md', '');
  expect(await problems(home, home.path('shop'))).toEqual(['.agents/skills/own differs from .claude/skills/own.']);
});

test('install does not take a link to another version in the library for the locked one', async () => {
  const kit = tempRepository(KIT);
  const home = tempHome({ config: { mode: 'link' }, files: { 'shop/README.md': '' } });
  const project = home.path('shop');
  await home.run('sources.add', { source: kit.url, skills: ['pdf'], project });
  await home.run('sources.lock', { project });
  expect(await home.run('sources.install', { project })).toMatchObject({ installed: [], problems: [] });

  kit.commit({ 'skills/pdf/SKILL.md': steps('pdf', { 1: 'Newer.' }) });
  await home.run('sources.update');
  await expect(home.run('sources.install', { project })).rejects.toThrow(/links to the library's pdf, which differs/);
  await home.run('projects.configure', { path: project, drop: { skills: ['pdf'] } });
  await home.run('sources.install', { project });
  expect(await problems(home, project)).toEqual([]);
});
