import fs from 'node:fs';
import { expect, test } from 'vitest';
import { relationOf } from '../../main/core/context-file';
import { choose, gitStatus, ofProjects, SHOP, shopHome } from './support';

const RULES = '# Rules\n\nUse tabs.\n\nRun the tests.\n';
const DRIFTED = RULES.replace('tabs', 'spaces');
const [AGENTS, CLAUDE] = [`${SHOP}/AGENTS.md`, `${SHOP}/CLAUDE.md`];

test.each([
  ['duplicate', RULES, `\uFEFF${RULES.replaceAll('\n', '  \r\n')}\r\n`],
  ['drifted', RULES, DRIFTED],
  ['drifted', RULES, ''],
  ['drifted', RULES, 'AGENTS.md'],
  ['drifted', `# AGENTS.md\n${RULES}`, `# AGENTS.md\nBe brief.\n`],
  ['drifted', RULES, `${RULES}\`\`\`\n@AGENTS.md\n\`\`\`\nWrite \`@AGENTS.md\` to import.\n`],
  ['joined', RULES, `\uFEFF@AGENTS.md\r\n${'Claude only.\n'.repeat(9)}`],
  ['joined', RULES, '@./AGENTS.md'],
  ['joined', RULES, '# Claude\nSee [AGENTS.md](AGENTS.md).\n'],
  ['joined', 'Read CLAUDE.md first.\n', RULES],
])('%s: %j and %j', (relation, shared, copy) => {
  const file = (name, text) => ({ name, bytes: Buffer.from(text) });
  expect(relationOf(file('AGENTS.md', shared), file('CLAUDE.md', copy))).toBe(relation);
});

test('a duplicate becomes a link only by choice, and undo brings the file back', async () => {
  const home = shopHome({ files: { 'AGENTS.md': RULES, 'CLAUDE.md': RULES } });
  expect(ofProjects(await home.sync())).toMatchObject([{ kind: 'context-duplicate', harnesses: ['claude-code'] }]);
  await choose(home, 'link', { dryRun: true });
  expect(gitStatus(home)).toBe('');

  expect(ofProjects(await choose(home, 'link'))).toEqual([]);
  expect(fs.readlinkSync(home.path(CLAUDE))).toBe('AGENTS.md');
  await home.run('library.undo');
  expect(gitStatus(home)).toBe('');
});

test.each([
  ['keep-agents', undefined, RULES],
  ['adopt', undefined, DRIFTED],
  ['merge', { '*': 'both' }, RULES.replace('tabs.', 'tabs.\nUse spaces.')],
])('%s leaves one real file, and can be undone', async (choice, picks, text) => {
  const home = shopHome({ files: { 'AGENTS.md': RULES, 'GEMINI.md': DRIFTED } });
  expect(ofProjects(await choose(home, choice, { picks }))).toEqual([]);
  expect([home.read(AGENTS), home.isLink(AGENTS), home.isLink(`${SHOP}/GEMINI.md`)]).toEqual([text, false, true]);
  await home.run('library.undo');
  expect(gitStatus(home)).toBe('');
});

test('drift can be compared, and neither a merge with no picks nor a stale choice writes', async () => {
  const home = shopHome({ files: { 'AGENTS.md': RULES, 'claude.md': DRIFTED } });
  const [{ id, kind }] = ofProjects(await home.sync());
  expect(kind).toBe('context-drift');
  const { files } = await home.run('library.diff', { id });
  expect(
    files[0].hunks
      .flat()
      .filter((line) => line.kind !== 'same')
      .map(({ text }) => text),
  ).toEqual(['Use tabs.', 'Use spaces.']);
  await expect(choose(home, 'merge')).rejects.toThrow(/clash in 1 place/);
  home.write(`${SHOP}/claude.md`, 'Newer.\n');
  await expect(home.run('library.resolve', { id, choice: 'keep-agents' })).rejects.toThrow(/changed/);
  expect(home.read(`${SHOP}/claude.md`)).toBe('Newer.\n');
});

test('on Windows the copy imports the shared file', async () => {
  const home = shopHome({ files: { 'AGENTS.md': RULES, 'CLAUDE.md': DRIFTED }, platform: 'win32' });
  expect(ofProjects(await choose(home, 'adopt'))).toEqual([]);
  expect([home.read(AGENTS), home.read(CLAUDE)]).toEqual([DRIFTED, '@./AGENTS.md\n']);
});

test('a link either way is one file, and a link out of the project is never written through', async () => {
  const home = shopHome({ files: { 'CLAUDE.md': RULES } });
  home.link(AGENTS, CLAUDE);
  expect(ofProjects(await home.sync())).toEqual([]);

  home.write('.profile', 'Mine.\n');
  home.remove(AGENTS);
  home.link(AGENTS, '.profile');
  expect(ofProjects(await home.sync())[0].choices).toEqual(['keep-agents', 'dismiss']);
  await expect(choose(home, 'adopt')).rejects.toThrow(/adopt/);
  expect(home.read('.profile')).toBe('Mine.\n');
});

test('the daemon notices a context file that drifts', async () => {
  const home = shopHome({ files: { 'AGENTS.md': RULES } });
  const daemon = await home.daemon();
  home.write(CLAUDE, DRIFTED);
  await expect.poll(() => daemon.named('announce').flatMap(ofProjects)).toMatchObject([{ kind: 'context-drift' }]);
});

test('a daemon refuses a choice on a file that changed before its watcher noticed', async () => {
  const home = shopHome({ files: { 'AGENTS.md': RULES, 'CLAUDE.md': DRIFTED } });
  const daemon = await home.daemon();
  const [{ id }] = ofProjects({ findings: daemon.findings() });
  home.write(CLAUDE, 'Newer.\n');
  await expect(daemon.run('library.resolve', { id, choice: 'keep-agents' })).rejects.toThrow(/changed/);
  expect(home.read(CLAUDE)).toBe('Newer.\n');
});
