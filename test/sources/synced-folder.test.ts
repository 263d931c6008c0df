import { expect, test } from 'vitest';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';

const FILES = [
  'SKILL.sync-conflict-20260102-030405-ABCDEFG.md',
  '.syncthing.SKILL.md.tmp',
  '~syncthing~SKILL.md.tmp',
  "SKILL (laptop's conflicted copy 2026-01-02).md",
  'SKILL (conflicted copy).md',
  'SKILL (Case Conflict).md',
];
const FOLDERS = [
  'notes.sync-conflict-20260102-030405-ABCDEFG',
  "notes (laptop's conflicted copy 2026-01-02)",
  'notes (Case Conflict 1)',
  'notes (Selective Sync Conflict)',
  '.stversions/notes',
  '.dropbox.cache/notes',
];

test("Syncthing's and Dropbox's temporary and conflict files are never mirrored or deleted", async () => {
  const text = skillText('notes');
  const notes = Object.fromEntries(['SKILL.md', ...FILES].map((name) => [name, text]));
  const copies = Object.fromEntries(FOLDERS.map((name) => [name, { 'SKILL.md': text }]));
  const home = tempHome({
    config: { mode: 'mirror' },
    library: { notes, ...copies, '.stfolder': {}, '.stignore': '' },
  });
  await home.sync();
  expect([home.list('.claude/skills'), home.list('.claude/skills/notes')]).toEqual([['notes'], ['SKILL.md']]);
  expect(home.list(`${LIBRARY}/notes`)).toHaveLength(FILES.length + 1);
});
