// What an update makes of a skill that its source replaces, withdraws or gives only in part.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../cli/run';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { inTurn, machine } from './machines';
import { bareRepository, RISKY, tempRepository } from './repositories';

const deploy = (body, description = 'Deploys a service to the cloud. Use when asked to deploy one.', more = '') =>
  `---\nname: deploy\ndescription: ${description}\n${more}---\n${body}\n`;
const AWS = 'plugins/aws/skills/deploy';
const OTHER = { 'plugins/aws/skills/logs/SKILL.md': skillText('logs') };

async function added(files, request = {}) {
  const [source, home] = [tempRepository(files), tempHome()];
  await home.run('sources.add', { source: source.url, ...request });
  return { source, home };
}

async function replaced(folder, text) {
  const { source, home } = await added({ [`${AWS}/SKILL.md`]: deploy('Use AWS.\nThen check.'), ...OTHER });
  fs.rmSync(path.join(source.dir, AWS), { recursive: true });
  source.commit({ [`${folder}/SKILL.md`]: text });
  return { source, home };
}

test.each([
  ['in another plugin', 'plugins/firebase/skills/deploy', deploy('Use Firebase.')],
  ['with another description', 'plugins/aws/skills/web/deploy', deploy('Use Firebase.', 'Other. Use when asked.')],
])('an unrelated namesake %s is new, and the old skill is gone', async (_, folder, text) => {
  const { source, home } = await replaced(folder, text);
  expect(await home.run('sources.update')).toMatchObject({
    updates: [{ skill: 'deploy', state: 'gone' }, { state: 'current' }],
    newSkills: [{ skills: [{ path: folder }] }],
  });
  expect(home.read(`${LIBRARY}/deploy/SKILL.md`)).toContain('Use AWS.');
  expect((await home.run('sources.add', { source: source.url, onlyNew: true, as: 'ship' })).added).toEqual(['ship']);
});

test.each([
  ['part of its body', 'plugins/cloud/skills/deploy', deploy('Use any cloud.\nThen check.', 'Other. Use when asked.')],
  ['its description', 'deploy', deploy('Written anew.')],
])('a skill that moves and keeps %s is followed, and is never new', async (_, folder, text) => {
  const { home } = await replaced(folder, text);
  expect((await home.run('sources.update', { skills: ['logs'] })).newSkills).toEqual([]);
  expect((await home.run('sources.update')).newSkills).toEqual([]);
  expect(home.read(`${LIBRARY}/deploy/SKILL.md`)).toBe(text);
});

test('a skill that is wholly replaced in its own folder is updated with a warning', async () => {
  const { source, home } = await added({ [`${AWS}/SKILL.md`]: deploy('Use AWS.') });
  source.commit({ [`${AWS}/SKILL.md`]: deploy('Use Firebase.', 'Other. Use when asked.') });
  expect((await home.run('sources.update')).updates).toMatchObject([
    { state: 'updated', warnings: [expect.stringContaining('may be a different skill')] },
  ]);
});

test('a namesake that joins an added skill is new', async () => {
  const { source, home } = await added({ [`${AWS}/SKILL.md`]: deploy('Use AWS.') });
  source.commit({ 'plugins/firebase/skills/deploy/SKILL.md': deploy('Use Firebase.') });
  expect((await home.run('sources.update')).newSkills).toMatchObject([{ skills: [{ name: 'deploy' }] }]);
});

const manifest = (...skills) => ({ '.claude-plugin/plugin.json': JSON.stringify({ name: 'kit', skills }) });
const KIT = { 'all/deploy/SKILL.md': deploy('Go.'), 'all/logs/SKILL.md': skillText('logs') };
const marked = (mark, folder = 'all/deploy/') => ({ [`${folder}SKILL.md`]: deploy('Go.', undefined, `${mark}\n`) });

test.each([
  ['retires', KIT, marked('deprecated: true'), 'it is retired'],
  ['marks as internal', KIT, marked('metadata: { internal: true }'), 'it is marked internal'],
  ['has alone, and retires', { 'SKILL.md': deploy('Go.') }, marked('deprecated: true', ''), 'it is retired'],
  [
    'drops from its manifest',
    { ...KIT, ...manifest('./all/deploy', './all/logs') },
    manifest('./all/logs'),
    'not list it',
  ],
])('an update names a skill that its source %s', async (_, before, after, why) => {
  const { source, home } = await added(before);
  expect((await home.run('sources.update')).notes).toEqual([]);
  source.commit(after);
  expect((await home.run('sources.update')).notes).toEqual([
    expect.stringMatching(`deploy no longer publishes it: .*${why}`),
  ]);
});

test('a skill that was taken although it was retired is no news', async () => {
  const { home } = await added({ ...KIT, ...marked('deprecated: true') }, { skills: ['deploy'] });
  expect((await home.run('sources.update')).notes).toEqual([]);
});

async function onTwoMachines(shipped, request = {}) {
  const source = tempRepository({ 'ig/SKILL.md': skillText('ig', 'Read data/run.md.\n'), 'ig/data/run.md': shipped });
  source.commit({ 'ig/.gitignore': 'data/\n' });
  const remote = bareRepository();
  const [a, b] = [machine(remote), machine(remote)];
  await a.run('sources.add', { source: source.url, ...request });
  await inTurn(a, b);
  return { source, b, file: b.path(LIBRARY, 'ig/data/run.md') };
}

test.each([false, true])(
  'a second machine fetches a local file that the source ships (moved on: %s)',
  async (moves) => {
    const { source, b, file } = await onTwoMachines('Shipped.');
    expect(fs.existsSync(file)).toBe(false);
    if (moves) source.commit({ 'ig/more.md': 'More.' });
    expect((await runCli(b, 'update')).stdout).toContain('data/run.md');
    expect(fs.readFileSync(file, 'utf8')).toBe('Shipped.');
    fs.rmSync(file);
    expect([(await b.run('sources.update')).summary, fs.existsSync(file)]).toEqual(['Up to date.', false]);
  },
);

test('a shipped local file that is risky waits on the second machine too', async () => {
  const { b, file } = await onTwoMachines(RISKY, { allowRisky: true });
  expect([(await b.run('sources.update')).updates[0].state, fs.existsSync(file)]).toEqual(['risky', false]);
});
