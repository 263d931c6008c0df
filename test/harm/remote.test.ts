// The remote is a boundary, both ways.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runCli } from '../cli/run';
import { byHand, inTurn, machine, pair, TOKEN } from '../sources/machines';
import { bareRepository, RISKY, steps, tempRepository } from '../sources/repositories';
import { filesIn, findingOf, kinds, resolve, syncedHome } from '../support/engine';
import { writeFiles } from '../support/files';
import { LIBRARY } from '../support/home';

const NOTES = `${LIBRARY}/notes`;
const inRemote = (remote) => remote.git('ls-tree', '-r', '--name-only', 'main', 'skills').split('\n');

function rename(home, from, to) {
  fs.renameSync(home.path(LIBRARY, from), home.path(LIBRARY, to));
  home.write(
    `${LIBRARY}/${to}/SKILL.md`,
    home.read(`${LIBRARY}/${to}/SKILL.md`).replace(`name: ${from}`, `name: ${to}`),
  );
}

describe('out', () => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  const ENCODINGS = {
    plain: (text) => Buffer.from(`Before.\n${text}\n`),
    crlf: (text) => Buffer.from(`\uFEFFBefore.\r\n${text}\r\n`),
    latin1: (text) => Buffer.from(`caf\xe9 ${text}\n`, 'latin1'),
    utf16le: (text) => utf16(`${text}\r\n`),
    utf16be: (text) => utf16(`${text}\n`).swap16(),
    utf32: (text) => Buffer.from([...`${text}\n`].flatMap((letter) => [letter.charCodeAt(0), 0, 0, 0])),
    database: (text) =>
      Buffer.concat([Buffer.from('SQLite format 3\0\x10\x01row'), Buffer.from(text), Buffer.from([0, 0xff, 7])]),
    oddOffset: (text) => Buffer.concat([Buffer.from([0xff]), utf16(text), Buffer.from([0xfe])]),
    longLine: (text) => Buffer.from(`${'word '.repeat(5000)}${text} ${'word '.repeat(5000)}`),
  };
  const random = (length) => fc.stringMatching(new RegExp(`^([a-df-w][A-W][2-9]){${length / 3}}$`));
  /** Any text at all is safe in these places, so they get a secret that nothing could recognise. */
  const PLACES = {
    local: fc.constantFrom('.env', '.env.local', 'deep/prod.env', '.env~', '#.env#', '.env.bak', 'a.md~', 'run.log'),
    ignoredInSkill: fc.constantFrom('data/a.txt', 'a.db'),
    ignoredInLibrary: fc.constantFrom('cache/a.txt', 'deep/a.dump'),
    privateFile: fc.constantFrom('creds', 'deep/a.md'),
    privateFolder: fc.constantFrom('keys/a.txt'),
    linkedFile: fc.constantFrom('netrc', 'deep/config'),
    linkedFolder: fc.constantFrom('ssh'),
  };
  const unshaped = Object.entries(PLACES).map(([place, file]) =>
    fc.record({ place: fc.constant(place), file, secret: random(12), label: fc.constant('') }),
  );
  const shaped = fc
    .record({ place: fc.constant('text'), file: fc.constantFrom('a.md', 'run.py', 'deep/a.bin', 'a.png') })
    .chain((where) =>
      fc
        .oneof(
          fc.record({ label: fc.constant(''), secret: random(36).map((tail) => `ghp_${tail}`) }),
          fc.record({ label: fc.constant(''), secret: random(36).map((tail) => `npm_${tail}`) }),
          fc.record({
            label: fc.constantFrom('DB_PASSWORD=', '"api_key": "', ' machine db.invalid login me password '),
            secret: random(12),
          }),
        )
        .map((what) => ({ ...where, ...what })),
    );
  const plant = fc.record({
    what: fc.oneof(...unshaped, { weight: 7, arbitrary: shaped }),
    encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
  });

  test('no planted secret reaches the remote, wherever it lies and however it is encoded', async () => {
    const story = async (plants, isKnown) => {
      const remote = bareRepository();
      const home = machine(remote, ['clean', ...plants.map((_, index) => `s${index}`)]);
      home.write(`${LIBRARY}/.gitignore`, 'cache/\n*.dump\n');
      if (isKnown) await home.exchange();
      plants.forEach(({ what: { place, file, label, secret }, encoding }, index) => {
        const [at, bytes] = [`${LIBRARY}/s${index}/${file}`, ENCODINGS[encoding](label + secret)];
        if (place.startsWith('linked')) {
          home.write(`outside${index}/file`, bytes);
          home.link(at, place === 'linkedFile' ? `outside${index}/file` : `outside${index}`);
        } else home.write(at, bytes);
        if (place === 'ignoredInSkill') home.write(`${LIBRARY}/s${index}/.gitignore`, 'data/\n*.db\n');
        if (place === 'privateFile') home.chmod(at, 0o600);
        if (place === 'privateFolder') home.chmod(`${LIBRARY}/s${index}/keys`, 0o700);
      });
      home.edit('clean', { 1: 'Fine.' });
      const output = JSON.stringify(await home.exchange());
      const objects = execFileSync('git', ['cat-file', '--batch-all-objects', '--batch'], {
        cwd: remote.dir,
        maxBuffer: 2 ** 28,
      });
      const everything = objects.toString('latin1').replaceAll('\0', '');
      expect(everything).toContain('Fine.');
      expect(plants.filter(({ what }) => (everything + output).includes(what.secret))).toEqual([]);
    };
    const numRuns = Number(process.env.TEST_SEQUENCES ?? 20);
    await fc.assert(fc.asyncProperty(fc.array(plant, { minLength: 8, maxLength: 12 }), fc.boolean(), story), {
      numRuns,
      seed: Number(process.env.TEST_SEED ?? 1),
    });
  }, 600_000);

  test('a private or linked file can stay here with one click, or be published for good', async () => {
    const { remote, a } = await pair();
    a.write('.netrc', 'one');
    a.link(`${NOTES}/netrc`, '.netrc');
    expect(await a.exchange()).toMatchObject({ withheld: ['notes'] });
    expect((await findingOf(a, 'secret-withheld')).message).toContain(a.path('.netrc'));
    await resolve(a, 'secret-withheld', 'keep-local');
    a.write(`${NOTES}/mine.md`, 'one');
    a.chmod(`${NOTES}/mine.md`, 0o600);
    await a.exchange();
    await resolve(a, 'secret-withheld', 'publish');
    await a.exchange();
    a.write(`${NOTES}/mine.md`, 'two');
    expect(await a.exchange()).toMatchObject({ pushed: ['notes'], findings: [] });
    expect(inRemote(remote)).toEqual(
      ['notes/.gitignore', 'notes/SKILL.md', 'notes/mine.md', 'pdf/SKILL.md'].map((file) => `skills/${file}`),
    );
  });

  test('a file that is ignored after it was pushed sends no later change', async () => {
    const { remote, a } = await pair();
    a.write(`${NOTES}/settings.json`, 'blank');
    await a.exchange();
    a.write(NOTES, { '.gitignore': 'settings.json\n', 'settings.json': 'filled in' });
    await a.exchange();
    expect(remote.git('show', 'main:skills/notes/settings.json')).toBe('blank');
  });

  test('a rename whose new half is withheld does not remove the old one, and another removal goes ahead', async () => {
    const { remote, a, b } = await pair();
    a.write(`${LIBRARY}/gone/SKILL.md`, '---\nname: gone\ndescription: Unlike the others.\n---\nOwn words.\n');
    await a.exchange();
    await a.run('sources.remove', { skills: ['gone'] });
    rename(a, 'notes', 'journal');
    a.write(`${LIBRARY}/journal/key.txt`, TOKEN);
    expect(await a.exchange()).toMatchObject({ pushed: ['gone'], withheld: ['journal'] });
    expect(inRemote(remote)).toEqual(['skills/notes/SKILL.md', 'skills/pdf/SKILL.md']);
    a.remove(`${LIBRARY}/journal/key.txt`);
    await inTurn(a, b);
    expect(b.list(LIBRARY)).toEqual(['journal', 'pdf']);
  });
});

describe('in', () => {
  test.each([
    ['renamed', 'journal', (a) => rename(a, 'notes', 'journal')],
    [
      'moved',
      'work/notes',
      (a) => (a.write(`${LIBRARY}/work`, {}), fs.renameSync(a.path(NOTES), a.path(LIBRARY, 'work/notes'))),
    ],
  ])(
    'a skill that was %s takes along its local files, modes and empty folders, and undo brings all back',
    async (_, place, change) => {
      const { a, b } = await pair();
      a.write(`${NOTES}/.gitignore`, 'data/\n');
      await inTurn(a, b);
      b.write(NOTES, { '.env': 'mine', 'data/notes.db': 'a year', 'node_modules/dep.js': '', output: {} });
      b.chmod(`${NOTES}/SKILL.md`, 0o640);
      await b.sync();
      const [before, { 'SKILL.md': _text, ...rest }] = [b.contents(), b.contents(NOTES)];
      change(a);
      await inTurn(a, b);
      expect([b.exists(NOTES), b.mode(`${LIBRARY}/${place}/SKILL.md`)]).toEqual([false, 0o640]);
      expect(b.contents(`${LIBRARY}/${place}`)).toMatchObject(rest);
      await b.run('library.undo');
      expect(b.contents()).toEqual(before);
    },
  );

  test.each([
    ['a linked file', 'notes/more/a.md', 'outside/a.md'],
    ['a linked folder', 'notes/more', 'outside'],
    ['a linked skill', 'notes', 'outside'],
  ])('a pull writes behind %s only once that is allowed', async (_, link, target) => {
    const { a, b } = await pair();
    a.write(`${NOTES}/more/a.md`, 'old');
    await inTurn(a, b);
    b.write('outside', {});
    fs.renameSync(b.path(LIBRARY, link), b.path(target));
    b.link(`${LIBRARY}/${link}`, target);
    await b.exchange();
    const before = b.contents('outside');
    a.write(`${NOTES}/more/a.md`, 'new');
    a.edit('pdf', { 1: 'Newer.' });
    await a.exchange();
    expect(await b.exchange()).toMatchObject({ pulled: ['pdf'], waiting: ['notes'] });
    await b.exchange();
    expect(b.contents('outside')).toEqual(before);

    const { id, message } = await findingOf(b, 'pull-waiting');
    expect([message, (await b.run('library.diff', { id })).files]).toMatchObject([
      expect.stringContaining(b.path('outside')),
      [{ path: 'more/a.md' }],
    ]);
    await resolve(b, 'pull-waiting', 'allow');
    expect(await b.exchange()).toMatchObject({ pulled: ['notes'], findings: [] });
    expect([b.read(`${NOTES}/more/a.md`), b.isLink(`${LIBRARY}/${link}`)]).toEqual(['new', true]);
  });

  test('a linked grouping folder neither gains nor loses a skill unasked', async () => {
    const { remote, b } = await pair(['pdf']);
    b.write('team/notes/SKILL.md', steps('notes'));
    b.link(`${LIBRARY}/team`, 'team');
    await b.exchange();
    byHand(remote, (clone) => {
      fs.rmSync(`${clone}/skills/team/notes`, { recursive: true });
      writeFiles(clone, { 'skills/team/new/SKILL.md': '---\nname: new\ndescription: Another.\n---\nOwn words.\n' });
    });
    expect([(await b.exchange()).waiting.sort(), b.list('team')]).toEqual([['new', 'notes'], ['notes']]);
  });

  test('a high-risk skill, edit or rename waits for --allow-risky, and the rest is pulled', async () => {
    const { a, b } = await pair(['notes', 'pdf', 'sql']);
    a.write(`${LIBRARY}/new/SKILL.md`, `---\nname: new\ndescription: Another.\n---\n${RISKY}\n`);
    a.edit('notes', { 1: RISKY });
    a.edit('pdf', { 1: 'Fine.' });
    rename(a, 'sql', 'query');
    a.write(`${LIBRARY}/query/more.md`, RISKY);
    await a.exchange();
    const held = await runCli(b, 'remote', 'sync', '--json');
    expect([held.code, held.json().pulled, held.json().waiting.sort()]).toEqual([
      1,
      ['pdf'],
      ['new', 'notes', 'query'],
    ]);
    expect([b.list('.claude/skills'), b.text('notes')]).toEqual([['notes', 'pdf', 'sql'], steps('notes')]);

    await runCli(b, 'remote', 'sync', '--allow-risky');
    a.edit('notes', { 1: RISKY, 5: 'Harmless.' });
    await inTurn(a, b);
    expect(filesIn(b.path(LIBRARY))).toEqual(filesIn(a.path(LIBRARY)));
  });

  test('every removal and every changed setting is named', async () => {
    const { a, b } = await pair(['a', 'b', 'c', 'd', 'e', 'f']);
    a.write(`${LIBRARY}/e/old.md`, 'old');
    await inTurn(a, b);
    await a.run('sources.remove', { skills: ['a', 'b', 'c', 'd'] });
    a.remove(`${LIBRARY}/e/old.md`);
    await a.run('sync.configure', { onDrift: 'merge', notifications: false });
    await a.run('sync.switch', { harnesses: ['claude-code'], on: false, skills: ['f'] });
    await a.run('sources.defineSet', { name: 'work', skills: ['e'] });
    expect((await a.exchange()).summary).toBe('Pushed e. Removed a, b, c and d from the remote.');
    const { summary, notes, lastAction } = await b.exchange();
    const settings = 'onDrift is merge; notifications are off; the set work gains e; "skip" of claude-code gains f';
    expect(summary).toBe(`Pulled e. Removed a, b, c and d. Changed settings: ${settings}.`);
    expect([notes[0], lastAction.label]).toEqual(['e loses old.md.', `Pull e (removes a, b, c and d; ${settings})`]);
  });
});

describe('a change of line endings is a change', () => {
  const script = (ending, ...lines) => ['#!/bin/sh', 'one', '', '', ...lines, ''].join(ending);

  test('through the remote, also when the other machine edited the file', async () => {
    const { a, b } = await pair();
    a.write(`${NOTES}/run.sh`, script('\r\n'));
    await inTurn(a, b);
    a.write(`${NOTES}/run.sh`, script('\n'));
    b.write(`${NOTES}/run.sh`, script('\r\n', 'two'));
    await inTurn(a, b, a);
    expect([a, b].map((each) => each.read(`${NOTES}/run.sh`))).toEqual([script('\n', 'two'), script('\n', 'two')]);
  });

  test('in an update, again after its undo, and a fix made here outlasts the next', async () => {
    const kit = tempRepository({
      'pdf/SKILL.md': steps('pdf'),
      'pdf/a.sh': script('\r\n'),
      'pdf/b.sh': script('\r\n'),
    });
    const home = await syncedHome();
    await home.run('sources.add', { source: kit.url });
    kit.commit({ 'pdf/a.sh': script('\n') });
    await home.run('sources.update');
    await home.run('library.undo');
    const { updates } = await home.run('sources.update');
    expect(updates).toMatchObject([{ state: 'updated', diff: { files: [{ path: 'a.sh', change: 'endings' }] } }]);
    home.write(`${LIBRARY}/pdf/b.sh`, script('\n'));
    kit.commit({ 'pdf/b.sh': script('\r\n', 'two') });
    expect(kinds(await home.run('sources.update'))).toEqual([]);
    expect(filesIn(home.path('.continue/skills/pdf'))).toMatchObject({
      'a.sh': script('\n'),
      'b.sh': script('\n', 'two'),
    });
  });
});
