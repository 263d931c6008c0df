import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli } from '../cli/run';
import { writeFiles } from '../support/files';
import { LIBRARY } from '../support/home';
import { byHand, inTurn, machine, pair, TOKEN } from './machines';
import { bareRepository, git, serve, steps, tempRepository } from './repositories';

test('two machines converge after edits to different skills and to different lines', async () => {
  const { remote, a, b } = await pair();
  a.edit('notes', { 1: 'From A.' });
  b.edit('pdf', { 1: 'From B.' });
  await inTurn(a, b, a);
  for (const each of [a, b])
    expect([each.text('notes'), each.text('pdf')]).toEqual([
      steps('notes', { 1: 'From A.' }),
      steps('pdf', { 1: 'From B.' }),
    ]);

  a.edit('notes', { 1: 'A again.' });
  b.edit('notes', { 1: 'From A.', 5: 'And B.' });
  await inTurn(a, b, a);
  for (const each of [a, b]) expect(each.text('notes')).toBe(steps('notes', { 1: 'A again.', 5: 'And B.' }));

  const [head, before] = [remote.git('rev-parse', 'main'), b.snapshot('.skillkeep')];
  expect(await b.exchange()).toMatchObject({ pulled: [], pushed: [], findings: [] });
  expect([remote.git('rev-parse', 'main'), b.snapshot('.skillkeep')]).toEqual([head, before]);
});

test.each([
  ['merge', { '*': 'both' }, 'From B.\nFrom A.'],
  ['keep-library', undefined, 'From B.'],
  ['adopt', undefined, 'From A.'],
])('an edit to the same line is one finding with both versions kept, and %s converges', async (choice, picks, line) => {
  const { remote, a, b } = await pair();
  a.edit('notes', { 1: 'From A.' });
  b.edit('notes', { 1: 'From B.' });
  b.edit('pdf', { 2: 'Unrelated.' });
  await inTurn(a, b);
  const findings = [...(await a.exchange()).findings, ...(await b.exchange()).findings];
  expect(findings).toMatchObject([{ kind: 'conflict', skill: 'notes' }]);
  expect([a.text('notes'), b.text('notes')]).toEqual([
    steps('notes', { 1: 'From A.' }),
    steps('notes', { 1: 'From B.' }),
  ]);
  expect(remote.git('show', 'main:skills/notes/SKILL.md')).toContain('From A.');
  expect(a.text('pdf')).toContain('Unrelated.');

  expect((await b.run('library.resolve', { id: findings[0].id, choice, picks })).findings).toEqual([]);
  await inTurn(b, a, b);
  for (const each of [a, b]) expect(each.text('notes')).toBe(steps('notes', { 1: line }));
});

test('removals and moves travel, and an edit beats a removal', async () => {
  const { a, b } = await pair(['gone', 'moved', 'one', 'two', 'x', 'y', 'z']);
  await a.run('sources.remove', { skills: ['gone', 'one'] });
  a.edit('two', { 1: 'Wanted.' });
  fs.mkdirSync(a.path(LIBRARY, 'group'));
  fs.renameSync(a.path(LIBRARY, 'moved'), a.path(LIBRARY, 'group/moved'));
  await b.run('sources.remove', { skills: ['two'] });
  b.edit('one', { 1: 'Wanted.' });
  b.edit('moved', { 1: 'Edited.' });
  await inTurn(a, b, a);
  for (const each of [a, b]) {
    expect(each.list(LIBRARY)).toEqual(['group', 'one', 'two', 'x', 'y', 'z']);
    expect(each.text('moved') + each.text('one') + each.text('two')).toMatch(/Edited[^]*Wanted[^]*Wanted/);
  }
});

test('sets, switches and sources travel; paths, harnesses and state do not', async () => {
  const remote = bareRepository();
  const harnesses = { 'claude-code': { skip: ['sql'] }, codex: { skip: ['git'] } };
  const a = machine(remote, ['git', 'sql'], { mode: 'mirror', onDrift: 'merge', harnesses, sets: { work: ['git'] } });
  const b = machine(remote, ['react'], { sets: { work: ['react'] } });
  const kit = tempRepository({ 'pdf/SKILL.md': steps('pdf') });
  await a.run('sources.add', { source: kit.url });
  await inTurn(a, b, a);

  expect(b.list('.claude/skills')).toEqual(['git', 'pdf', 'react']);
  expect(b.read('.skillkeep/config.yaml')).toMatch(/^(?![^]*(mirror|codex))[^]*onDrift: merge/);
  for (const each of [a, b])
    expect((await each.run('sources.sets')).sets).toMatchObject([{ name: 'kit' }, { skills: ['git', 'react'] }]);
  expect(remote.git('ls-tree', '--name-only', 'main')).toBe('skillkeep.json\nskills');
  expect(remote.git('show', 'main:skillkeep.json')).not.toContain(a.dir);

  await b.run('sync.switch', { harnesses: ['codex'], on: true });
  kit.commit({ 'pdf/SKILL.md': steps('pdf', { 1: 'Newer.' }) });
  await b.run('sources.update');
  await a.run('sources.switchSet', { name: 'work', on: false });
  await inTurn(b, a, b);
  expect([a.text('pdf'), a.list('.agents/skills'), b.list('.agents/skills')]).toEqual([
    steps('pdf', { 1: 'Newer.' }),
    ['pdf', 'sql'],
    ['pdf', 'sql'],
  ]);
});

test('a skill with a secret never reaches the remote, while the rest does', async () => {
  const { remote, a } = await pair();
  a.write(`${LIBRARY}/notes/login.sh`, `GITHUB_TOKEN=${TOKEN}\n`);
  a.edit('pdf', { 1: 'Fine.' });
  const held = await runCli(a, 'remote', 'sync', '--json');
  expect([held.code, held.json().pushed, held.stdout.includes(TOKEN)]).toEqual([1, ['pdf'], false]);
  expect(remote.git('log', '--all', '-p')).not.toContain(TOKEN);

  const { id } = held.json().findings.find(({ kind }) => kind === 'secret-withheld');
  await a.run('library.resolve', { id, choice: 'publish' });
  expect((await a.exchange()).pushed).toEqual(['notes']);
  a.edit('notes', { 1: 'Later.' });
  expect((await a.exchange()).pushed).toEqual(['notes']);
  a.write(`${LIBRARY}/notes/more.md`, TOKEN.replace('Zq7', 'Yw4'));
  expect((await a.exchange()).withheld).toEqual(['notes']);
});

test('what a .gitignore excludes stays on its machine through pushes, pulls and conflicts', async () => {
  const { remote, a, b } = await pair();
  a.write(LIBRARY, { '.gitignore': '\uFEFF*.log\r\nwork/\r\n', 'work/SKILL.md': steps('work') });
  a.write(`${LIBRARY}/notes`, { '.gitignore': '.env\n!kept.log\n', '.env': TOKEN, 'run.log': '', 'kept.log': '' });
  expect(await a.exchange()).toMatchObject({ pushed: ['notes'], withheld: [] });
  expect(await a.exchange()).toMatchObject({ pushed: [], pulled: [] });

  b.edit('notes', { 1: 'From B.' });
  await inTurn(b, a);
  b.edit('notes', { 1: 'B again.' });
  a.edit('notes', { 1: 'From A.' });
  await b.exchange();
  const { id } = (await a.exchange()).findings.find(({ kind }) => kind === 'conflict');
  await a.run('library.resolve', { id, choice: 'adopt' });
  await inTurn(a, b);
  expect([a.text('notes'), a.read(`${LIBRARY}/notes/.env`)]).toEqual([steps('notes', { 1: 'B again.' }), TOKEN]);
  expect(b.list(`${LIBRARY}/notes`)).toEqual(['.gitignore', 'SKILL.md', 'kept.log']);
  expect(remote.git('log', '--all', '--name-only')).not.toMatch(/\.env|run\.log|work/);
});

test('an env file stays here whatever it holds, unless it is an example or a .gitignore takes it back by name', async () => {
  const { remote, a } = await pair();
  a.write(`${LIBRARY}/notes`, {
    '.gitignore': '!*\n',
    '.env.local': 'PORT=25\r\nexport SMTP_PASS = "correct horse"\r\n',
  });
  a.write(`${LIBRARY}/pdf`, { '.env.example': 'API_KEY=mine\n', '.env': 'PORT=80\n', '.gitignore': '!.env\r\n' });
  const { notes, ...moved } = await a.exchange();
  expect(moved).toMatchObject({ pushed: ['notes', 'pdf'], withheld: [] });
  expect(notes).toContain('notes keeps .env.local on this machine.');
  expect(remote.git('ls-tree', '-r', '--name-only', 'main').match(/\S*\.env.*/g)).toEqual([
    'skills/pdf/.env',
    'skills/pdf/.env.example',
  ]);
});

test('caches that a removed skill leaves behind stop neither its removal nor its return', async () => {
  const { a, b } = await pair();
  for (const each of [a, b]) each.write(`${LIBRARY}/pdf/scripts/__pycache__/fill.pyc`, '');
  await a.run('sources.remove', { skills: ['pdf'] });
  await inTurn(a, b);
  expect(b.list('.claude/skills')).toEqual(['notes']);

  await a.run('sources.add', { source: tempRepository({ 'pdf/SKILL.md': steps('pdf', { 1: 'Back.' }) }).url });
  await inTurn(a, b);
  expect(b.text('pdf')).toContain('Back.');
  await a.run('sources.lock');
  await a.run('sources.remove', { skills: ['pdf'] });
  expect((await a.run('sources.install')).installed).toEqual(['pdf']);
});

test('allowing one private key does not allow the next', async () => {
  const { a } = await pair();
  const key = () => generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  a.write(`${LIBRARY}/notes/key.pem`, key());
  const { id } = (await a.exchange()).findings.find(({ kind }) => kind === 'secret-withheld');
  await a.run('library.resolve', { id, choice: 'publish' });
  expect((await a.exchange()).pushed).toEqual(['notes']);
  a.write(`${LIBRARY}/notes/key.pem`, key());
  expect((await a.exchange()).withheld).toEqual(['notes']);
});

test('a push that loses a race is merged and made again, never forced', async () => {
  const { remote, a, b } = await pair();
  byHand(remote, (clone) => writeFiles(clone, { 'README.md': 'Mine' }));
  const before = remote.git('rev-parse', 'main');
  b.edit('pdf', { 1: 'From B.' });
  await b.exchange();
  const rival = remote.git('rev-parse', 'main');
  remote.git('update-ref', 'refs/heads/main', before);
  // Puts the rival's commit in place between A's fetch and its push.
  const racer = `[ -e raced ] || { touch raced; git update-ref refs/heads/main ${rival}; }`;
  fs.writeFileSync(path.join(remote.dir, 'racer'), `#!/bin/sh\n(${racer}) >&2\nexec "$@"\n`, { mode: 0o755 });
  a.write('.gitconfig', `[uploadpack]\npackObjectsHook = ${path.join(remote.dir, 'racer')}\n`);
  a.edit('notes', { 1: 'From A.' });

  expect(await a.exchange()).toMatchObject({ pushed: ['notes'] });
  expect(remote.git('rev-parse', 'main^')).toBe(rival);
  expect(a.text('pdf')).toContain('From B.');
});

test('being offline changes nothing, is no error, and the next sync catches up', async () => {
  const { remote, a, b } = await pair();
  const { address, close } = await serve(() => {});
  close();
  a.write('.gitconfig', `[url "http://${address}/"]\ninsteadOf = ${remote.dir}\n`);
  a.edit('notes', { 1: 'On a train.' });
  await expect(a.exchange()).rejects.toThrow(/Cannot reach/);
  expect((await a.sync()).findings).toMatchObject([{ kind: 'remote-failed', severity: 'info' }]);

  a.remove('.gitconfig');
  expect((await a.exchange()).findings).toEqual([]);
  await b.exchange();
  expect(b.text('notes')).toContain('On a train.');
});

test('losing the state, a skill file, the library or the branch deletes nothing anywhere', async () => {
  const { remote, a, b } = await pair();
  const inRemote = () => remote.git('ls-tree', '--name-only', 'main:skills');
  await b.run('library.undo');
  expect(await b.exchange()).toMatchObject({ pulled: ['notes', 'pdf'], pushed: [] });

  a.remove(`${LIBRARY}/notes/SKILL.md`);
  expect((await a.exchange()).pushed).toEqual([]);
  a.remove(LIBRARY);
  await expect(a.exchange()).rejects.toMatchObject({ name: 'UserError' });
  expect(inRemote()).toBe('notes\npdf');

  b.remove((await b.run('sync.status')).state.path);
  b.remove(`${LIBRARY}/pdf`);
  expect((await b.exchange()).pulled).toEqual(['pdf']);
  remote.git('update-ref', '-d', 'refs/heads/main');
  await b.exchange();
  expect([b.list(LIBRARY), inRemote()]).toEqual([['notes', 'pdf'], 'notes\npdf']);
});

test('losing origins.json or the config takes no source or set from the other machine', async () => {
  const { remote, a, b } = await pair();
  const kit = tempRepository({ 'sql/SKILL.md': steps('sql'), 'git/SKILL.md': steps('git') });
  const added = async (home) => (await home.run('sources.list')).sources[0].skills.map(({ name }) => name);
  await a.run('sources.defineSet', { name: 'work', skills: ['notes'] });
  await a.run('sources.add', { source: kit.url, skills: ['sql'] });
  await inTurn(a, b);

  a.remove('.skillkeep/origins.json');
  await a.exchange();
  expect(await added(a)).toEqual(['sql']);
  a.remove('.skillkeep/origins.json');
  await a.run('sources.add', { source: kit.url, skills: ['git'] });
  a.configure({ harnesses: { 'claude-code': true } });
  await a.run('sources.configure', { remote: remote.dir });
  await inTurn(a, b);
  for (const each of [a, b]) {
    expect(await added(each)).toEqual(['git', 'sql']);
    expect(each.read('.skillkeep/config.yaml')).toContain('work');
  }
});

test("the library's own repository and the remote's other files are left alone", async () => {
  const remote = bareRepository();
  byHand(remote, (clone) => writeFiles(clone, { 'README.md': 'Mine', 'skills/docs/index.md': 'Not a skill' }));
  const a = machine(remote, ['notes', 'docs']);
  git(a.path('.skillkeep'), 'init', '-q');
  const before = a.snapshot();
  expect(await a.exchange({ dryRun: true })).toMatchObject({ pushed: ['notes'], summary: 'Would push notes.' });
  expect([a.snapshot(), remote.git('rev-list', '--count', 'main')]).toEqual([before, '1']);

  const own = a.snapshot('.skillkeep/.git');
  expect((await a.exchange()).notes[0]).toMatch(/docs was left out.*in the way/);
  expect(a.snapshot('.skillkeep/.git')).toEqual(own);
  expect(remote.git('ls-tree', '-r', '--name-only', 'main').split('\n')).toEqual([
    'README.md',
    'skillkeep.json',
    'skills/docs/index.md',
    'skills/notes/SKILL.md',
  ]);
});

test('what a remote holds is checked like any source', async () => {
  const { remote, a } = await pair();
  byHand(remote, (clone) => {
    fs.symlinkSync('../../..', path.join(clone, 'skills/notes/out'));
    writeFiles(clone, { 'skills/.hidden/SKILL.md': steps('hidden') });
  });
  expect(await a.exchange()).toMatchObject({
    pulled: [],
    pushed: [],
    notes: [expect.stringContaining('leads outside'), expect.stringContaining('.hidden')],
  });
  expect([a.list(LIBRARY), a.list(`${LIBRARY}/notes`)]).toEqual([['notes', 'pdf'], ['SKILL.md']]);

  byHand(remote, (clone) => writeFiles(clone, { 'skillkeep.json': '{ "version": 3 }' }));
  await expect(a.exchange()).rejects.toThrow(/newer than this Skillkeep/);
  await expect(a.run('sources.configure', { remote: 'https://me:hunter2@example.invalid/kit' })).rejects.toThrow(
    /^(?!.*hunter2).*must not hold a login/,
  );
});

test('the daemon syncs only when told to, and asks before a sweeping removal', async () => {
  const { remote, a, b } = await pair(['one', 'two', 'three']);
  a.edit('one', { 1: 'From A.' });
  await a.exchange();
  const timers = vi.spyOn(globalThis, 'setTimeout');
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void (vi.useRealTimers(), timers.mockRestore()));
  const daemon = await b.daemon();
  const [tick] = timers.mock.calls.find(([work]) => work.name === 'tick');
  const later = () => (vi.setSystemTime(Date.now() + 600_000), tick());

  await later();
  await daemon.run('sources.configure', { auto: true });
  await daemon.run('sync.pause', { paused: true });
  await later();
  expect(b.text('one')).toBe(steps('one'));
  await daemon.run('sync.pause', { paused: false });
  await later();
  expect(b.text('one')).toContain('From A.');

  const before = b.snapshot();
  await later();
  expect(
    Object.entries(b.snapshot()).filter(([file, stamp]) => before[file] !== stamp && fs.lstatSync(file).isFile()),
  ).toEqual([]);

  byHand(remote, (clone) => fs.rmSync(path.join(clone, 'skills'), { recursive: true }));
  await later();
  await expect.poll(daemon.findings).toMatchObject([{ kind: 'remote-failed', severity: 'warning' }]);
  expect(b.list(LIBRARY)).toHaveLength(3);
});
