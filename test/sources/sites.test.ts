import { describe, expect, test } from 'vitest';
import { sha256 } from '../../main/core/tree';
import { runCli } from '../cli/run';
import { filesIn } from '../support/engine';
import { LIBRARY, tempHome } from '../support/home';
import { tarGz, zip } from './archives';
import { steps } from './repositories';
import { expectRefused, half, hang, PAGE, proxyTo, redirect, status, website } from './servers';

const [NEW, OLD] = ['/.well-known/agent-skills', '/.well-known/skills'];
const SCHEMA = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';
const NOTES = { notes: { 'SKILL.md': steps('notes'), 'more/a b#1.md': 'More.' } };

/** The routes of an index of version 0.1, from each skill's files. */
function withFiles(skills, at = OLD) {
  const entries = Object.entries(skills);
  const listed = entries.map(([name, files]) => ({ name, description: 'About.', files: Object.keys(files) }));
  const routes = entries.flatMap(([name, files]) =>
    Object.entries(files).map(([file, text]) => [
      `${at}/${name}/${file.split('/').map(encodeURIComponent).join('/')}`,
      text,
    ]),
  );
  return { [`${at}/index.json`]: JSON.stringify({ skills: listed }), ...Object.fromEntries(routes) };
}

/** The routes of an index of version 0.2, from each skill's text or archive. `changes` replaces fields, by skill. */
function withDigests(skills, changes = {}, at = NEW) {
  const listed = Object.entries(skills).map(([name, body]) => ({
    name,
    description: 'About.',
    type: typeof body === 'string' ? 'skill-md' : 'archive',
    url: `files/${name}`,
    digest: `sha256:${sha256(body)}`,
    ...changes[name],
  }));
  const routes = Object.entries(skills).map(([name, body]) => [`${at}/files/${name}`, body]);
  return { [`${at}/index.json`]: JSON.stringify({ $schema: SCHEMA, skills: listed }), ...Object.fromEntries(routes) };
}

async function addFrom(routes, path = '', env = {}) {
  const [site, home] = [await website(routes), tempHome({ env })];
  return { site, home, ...(await runCli(home, 'add', site.url + path)) };
}

test.each([NEW, OLD])('an index of files at %s gives each file', async (at) => {
  const { home, code } = await addFrom({ ...withFiles(NOTES, at), '*': PAGE });
  expect([code, filesIn(home.path(LIBRARY, 'notes'))]).toEqual([0, NOTES.notes]);
});

test.each([NEW, OLD])('an index of digests at %s gives single files and both kinds of archive', async (at) => {
  const script = { content: 'echo hi\n', mode: 0o100755 };
  const skills = {
    a: steps('a'),
    b: zip({ 'SKILL.md': steps('b') }),
    c: tarGz({ 'SKILL.md': steps('c'), 'run.sh': script }),
  };
  const { home, code } = await addFrom({ ...withDigests(skills, {}, at), '*': status(403) });
  expect([code, home.list(LIBRARY), home.mode(`${LIBRARY}/c/run.sh`) & 0o100]).toEqual([0, ['a', 'b', 'c'], 0o100]);
});

test('a site locks, installs and updates, also when it moves to the newer index', async () => {
  const { site, home } = await addFrom(withFiles({ notes: { 'SKILL.md': steps('notes') } }));
  await home.run('sources.lock');
  const locked = () => tempHome({ files: { '.skillkeep/skillkeep.lock': home.read('.skillkeep/skillkeep.lock') } });
  expect((await locked().run('sources.install')).installed).toEqual(['notes']);

  Object.assign(site.routes, withDigests({ notes: steps('notes', { 1: 'New.' }) }));
  await expect(locked().run('sources.install')).rejects.toThrow(/does not match its hash/);
  await home.run('sources.update', { skills: [site.host] });
  expect(home.read(`${LIBRARY}/notes/SKILL.md`)).toBe(steps('notes', { 1: 'New.' }));
});

test.each([
  ['.agents/.skill-lock.json', (url) => ({ sourceUrl: `${url}/files/notes`, sourceBaseUrl: `${url}/docs/` })],
  ['.agents/.skill-lock.json', (url) => ({ sourceUrl: `${url}/docs${OLD}/notes/SKILL.md`, skillFolderHash: '' })],
  ['skills-lock.json', (url) => ({ sourceUrl: `${url}/docs`, computedHash: 'abc' })],
])("an import keeps the site that the skills tool's %s gives", async (lock, entry) => {
  const site = await website(withFiles({ notes: { 'SKILL.md': steps('notes') } }, `/docs${OLD}`));
  const skills = { notes: { source: '127.0.0.1', sourceType: 'well-known', ...entry(site.url) } };
  const files = { [lock]: JSON.stringify({ version: 3, skills }), '.agents/skills/notes/SKILL.md': steps('notes') };
  const home = tempHome({ files });
  await runCli(home, 'import', home.path('.agents/skills/notes'));
  expect((await home.run('sources.update')).updates).toMatchObject([{ state: 'current', source: `${site.url}/docs` }]);
  site.routes[`/docs${OLD}/notes/SKILL.md`] = steps('notes', { 1: 'New.' });
  await home.run('sources.update');
  expect(home.read(`${LIBRARY}/notes/SKILL.md`)).toBe(steps('notes', { 1: 'New.' }));
});

describe('which index is read', () => {
  const whole = withDigests({ a: steps('a'), b: steps('b') });

  test.each([
    ['/docs/', ['notes']],
    [`/docs${OLD}/index.json`, ['notes']],
    [`${NEW}/index.json`, ['a', 'b']],
    [`${NEW}/b`, ['b']],
  ])('%s gives %j', async (path, names) => {
    const { home } = await addFrom({ ...whole, ...withFiles(NOTES, `/docs${OLD}`) }, path);
    expect(home.list(LIBRARY)).toEqual(names);
  });

  test("a part of a site without an index never gets the whole site's", async () => {
    const site = await website(whole);
    await expectRefused(
      tempHome(),
      `${site.url}/blog`,
      `has no skill index of its own. For all of that site's skills, give ${site.url}.`,
    );
  });

  test.each([
    [
      'an unknown version',
      { [`${NEW}/index.json`]: JSON.stringify({ $schema: 'later', skills: [] }) },
      /version "later" is unknown/,
    ],
    ['broken JSON', { [`${NEW}/index.json`]: '{"skills": [' }, /not valid JSON/],
    ['no skills', withDigests({}), /lists no skill/],
    ['only missing files', withDigests({ a: steps('a') }, { a: { url: 'none' } }), /a cannot be used: .*404/],
  ])('one with %s gives way to the older index, and is named when there is none', async (_, routes, message) => {
    expect((await addFrom({ ...routes, ...withFiles(NOTES) })).home.list(LIBRARY)).toEqual(['notes']);
    await expectRefused(tempHome(), (await website(routes)).url, message);
  });

  test('a wrong digest does not give way to an index without digests', async () => {
    const site = await website({
      ...whole,
      [`${NEW}/files/a`]: steps('x'),
      [`${NEW}/files/b`]: '',
      ...withFiles(NOTES),
    });
    await expectRefused(tempHome(), site.url, /a cannot be used: .* does not match its digest/);
  });

  test.each(['', '/docs'])('a site with none at "%s" says so', async (path) => {
    await expectRefused(tempHome(), (await website({ '*': PAGE })).url + path, /has no skill index/);
  });
});

describe('a bad entry', () => {
  test.each([
    [{ notes: { 'SKILL.md': steps('notes'), '../other/SKILL.md': 'Out.' } }, /leads outside notes/],
    [{ notes: { 'SKILL.md': steps('notes'), '/out.md': 'Out.' } }, /leads outside notes/],
    [{ notes: { 'SKILL.md': steps('notes'), '..\\out.md': 'Out.' } }, /leads outside notes/],
    [{ '../notes': { 'SKILL.md': steps('notes') } }, /"..\/notes" has no valid name/],
  ])('in %j refuses an index of files before any is fetched', async (skills, message) => {
    const site = await website(withFiles(skills));
    await expectRefused(tempHome(), site.url, message);
    expect(site.seen.filter(({ url }) => url.endsWith('.md'))).toEqual([]);
  });

  test('holds back only its own skill in an index of digests, and each is named with its cause', async () => {
    const bad = {
      digest: [{ digest: `sha256:${'0'.repeat(64)}` }, /does not match its digest/],
      undigested: [{ digest: undefined }, /no SHA-256 digest/],
      local: [{ url: 'data:text/plain,x' }, /not a web address/],
      cut: [{ url: '/cut' }, /cut short/],
      page: [{}, /is a web page/, Buffer.from(PAGE)],
      text: [{}, /has no name and description/, PAGE],
      escape: [{}, /leads outside the archive/, zip({ 'SKILL.md': steps('escape'), '../good/SKILL.md': 'Out.' })],
      link: [{}, /leads outside the archive/, zip({ 'SKILL.md': steps('link'), out: { link: '../good/SKILL.md' } })],
    };
    const each = (pick) => Object.fromEntries(Object.entries(bad).map(([name, row]) => [name, pick(row, name)]));
    const skills = {
      good: steps('good'),
      '../up': steps('up'),
      later: steps('later'),
      ...each((row, name) => row[2] ?? steps(name)),
    };
    const routes = {
      ...withDigests(skills, { later: { type: 'later' }, ...each((row) => row[0]) }),
      '/cut': half(Buffer.alloc(99)),
    };
    const { site, home, code } = await addFrom(routes);
    expect([code, filesIn(home.path(LIBRARY))]).toEqual([1, { 'good/SKILL.md': steps('good') }]);

    const { offers, notes } = await home.run('sources.add', { source: site.url, dryRun: true });
    const reasons = Object.fromEntries(offers.map(({ name, reason }) => [name, reason]));
    expect(reasons).toMatchObject(each((row) => expect.stringMatching(row[1])));
    expect(notes).toContain(`Passed over in the site's index: "../up" (no valid name) and later (an unknown type).`);
  });

  test('a listed file that is missing is named, and one that fails is no deletion', async () => {
    const file = `${OLD}/notes/more/a%20b%231.md`;
    expect((await addFrom({ ...withFiles(NOTES), [file]: status(404) })).stdout).toContain(
      'not on the site: "notes/more/a b#1.md"',
    );

    const { site, home } = await addFrom(withFiles({ ...NOTES, b: { 'SKILL.md': steps('b') } }));
    for (const [code, said] of [
      [500, '500'],
      [404, 'more/a b#1.md'],
    ]) {
      site.routes[file] = status(code);
      const { updates, unmet } = await home.run('sources.update');
      expect([updates.find(({ skill }) => skill === 'notes').state, unmet]).toEqual([
        'failed',
        [expect.stringContaining(said)],
      ]);
      expect(filesIn(home.path(LIBRARY, 'notes'))).toEqual(NOTES.notes);
    }
  });

  test('a listed file that never was there does not stop an update, which names it', async () => {
    const { site, home } = await addFrom({ ...withFiles(NOTES), [`${OLD}/notes/more/a%20b%231.md`]: status(404) });
    site.routes[`${OLD}/notes/SKILL.md`] = steps('notes', { 1: 'New.' });
    expect((await home.run('sources.update')).updates).toMatchObject([
      { state: 'updated', warnings: ['It comes without more/a b#1.md (not on the site).'] },
    ]);
  });
});

test('a login reaches the site, through a proxy and a redirect, and not the other origins that its index names', async () => {
  const files = await website({ '/b': steps('b') });
  const routes = withDigests({ a: steps('a'), b: steps('b') }, { a: { url: '/moved' }, b: { url: `${files.url}/b` } });
  const site = await website({ ...routes, '/moved': redirect(`${NEW}/files/a`) }, { login: 'me:hunter2' });
  const proxy = await proxyTo(site);
  const home = tempHome({ env: { http_proxy: proxy.host, NO_PROXY: files.host } });
  await home.run('sources.add', { source: site.as('me:hunter2') });
  expect([home.list(LIBRARY), files.seen, proxy.seen.length]).toEqual([['a', 'b'], [{ url: '/b' }], 3]);
});

test('a site that stops answering is waited for once, not for each of its files', async () => {
  const skills = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`skill-${at}`, steps(`skill-${at}`)]));
  const site = await website({ [`${NEW}/index.json`]: withDigests(skills)[`${NEW}/index.json`], '*': hang });
  await expectRefused(tempHome({ env: { SKILLKEEP_GIT_TIMEOUT: '0.3' } }), site.url, /timed out/);
  expect(site.seen.length).toBeLessThanOrEqual(7);
  await expect.poll(() => site.open.size).toBe(0);
});

test('an index past its limit is refused', async () => {
  const site = await website({ [`${NEW}/index.json`]: Buffer.alloc(11 * 2 ** 20) });
  await expectRefused(tempHome(), site.url, /index.json is over 10 MB/);
});
