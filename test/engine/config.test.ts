import { expect, test } from 'vitest';
import { LINK } from '../support/engine';
import { tempHome } from '../support/home';

const FILE = '.skillkeep/config.yaml';
const homeWith = (text) => tempHome({ library: ['notes'], files: { [FILE]: text } });

test.each([
  ['harnesses:\n  claud-code: true\n', ':2: There is no harness "claud-code". Did you mean claude-code?'],
  ['mode: auto\nharneses: {}\n', ':2: "harneses" is not a setting. Did you mean harnesses?'],
  ['harnesses:\ncodex: true\n', ':2: "codex" is not a setting. A harness goes under "harnesses:"'],
  ['\n\nmode: copy\n', ':3: "mode" must be one of auto, link, mirror.'],
  ['harnesses:\n  codex: 3\n', ':2: "harnesses.codex" must be true or false, or a map of settings.'],
  ['harnesses:\n  codex:\n    mode: 1\n', ':3: "harnesses.codex.mode" must be one of'],
  ['harnesses:\n  work: { like: claude, root: ~/w }\n', ':2: There is no harness "claude". Did you mean claude-code?'],
  ['harnesses:\n  work: { like: codex }\n', ':2: "work" needs a "root".'],
  ['harnesses:\n\tcodex: true\n', ':2: This is not valid YAML'],
  ['mode: auto\nmode: link\n', ':2: This is not valid YAML'],
  ['mode: auto\nharnesses:\u00a0{}\n', ':2: This line has a no-break space.'],
  ['mode: auto\rharnesses: {}\r', ':1: A line ends in a bare carriage return.'],
  ['```yaml\nmode: auto\n```\n', ':1: This line is a Markdown fence.'],
  ['- codex\n', ':1: the config must be a map of settings.'],
  ['version: 2\nnew: 1\n', ':1: It has version 2, which needs a newer Skillkeep.'],
  [Buffer.from('\ufeffmode: auto\n', 'utf16le'), ':1: It is not UTF-8 text.'],
])('a wrong config gets its file, line and cause, and nothing is written: %j', async (text, message) => {
  const home = homeWith(text);
  const before = home.snapshot();
  await expect(home.sync()).rejects.toThrow(home.path(FILE) + message);
  await expect(home.run('sync.switch', { harnesses: ['pi'], on: true })).rejects.toThrow(message);
  expect(home.snapshot()).toEqual(before);
});

test.each([
  ['a BOM and CRLF', '\ufeffharnesses:\r\n  claude-code: true\r\n'],
  ['empty keys', 'projects:\nsets:\nharnesses:\n    claude-code :   True   \n'],
  ['letter case and yes', 'Mode: Link\nondrift: ASK\nHarnesses:\n  Claude-Code: yes\n  codex: Off\n'],
  ['JSON', '{"harnesses": {"claude-code": true}, "library": "$HOME/.skillkeep/skills/"}'],
])('a config typed with %s works, and can be saved', async (_, text) => {
  const home = homeWith(text);
  await home.sync();
  expect(home.isLink(`${LINK}/notes`)).toBe(true);
  await home.run('sync.configure', { mode: 'mirror' });
  expect(home.isLink(`${LINK}/notes`)).toBe(false);
  await home.run('sync.switch', { harnesses: ['claude-code'], on: false });
  expect(home.list(LINK)).toEqual([]);
});

test('saving keeps comments and line endings, and writes through a link', async () => {
  const text = '# Mine\r\nharnesses:\r\n  claude-code: true # daily\r\n  codex: { mode: mirror }\r\n';
  const home = tempHome({ library: ['notes'], files: { 'dots/config.yaml': text } });
  home.remove(FILE);
  home.link(FILE, 'dots/config.yaml');
  await home.run('sync.switch', { harnesses: ['claude-code'], on: false, skills: ['notes'] });
  await home.run('sync.switch', { harnesses: ['codex'], on: false });
  expect(home.read('dots/config.yaml')).toMatch(
    /^# Mine\r\n.*\r\n.*skip.*notes.* # daily\r\n.*mirror, enabled: false }\r\n$/,
  );
  await home.run('sync.switch', { harnesses: ['claude-code'], on: true, skills: ['notes'] });
  await home.run('sync.switch', { harnesses: ['codex'], on: true });
  expect([home.isLink(FILE), home.read('dots/config.yaml')]).toEqual([true, text]);
});

test('a second account links like its harness, and any other folder is mirrored', async () => {
  const home = tempHome({ library: ['notes'] });
  await home.run('sync.target', { id: 'work', like: 'claude-code', root: '~/work/skills' });
  await home.run('sync.target', { id: 'agent', root: '~/agent' });
  expect([LINK, 'work/skills', 'agent'].map((root) => home.isLink(`${root}/notes`))).toEqual([true, true, false]);
  await home.run('sync.target', { id: 'agent', remove: true });
  expect(home.list('agent')).toEqual([]);
  await expect(home.run('sync.switch', { harnesses: ['gemni'], on: true })).rejects.toThrow('Did you mean gemini?');
});
