import { expect, test } from 'vitest';
import { sourceName } from '../../main/core/origins';
import { parsePointer } from '../../main/core/source-address';

const HUB = 'https://github.com/acme/kit.git';

test.each([
  ['acme/kit', { source: HUB }],
  ['  acme/kit.git ', { source: HUB }],
  ['github.com/acme/kit', { source: HUB }],
  ['acme/kit/skills/pdf/#v2', { source: HUB, ref: 'v2', path: 'skills/pdf' }],
  ['acme/kit@pdf', { source: HUB, skill: 'pdf' }],
  [
    'git@example.invalid:acme/kit.git#feature/x:skills',
    { source: 'git@example.invalid:acme/kit.git', ref: 'feature/x', path: 'skills' },
  ],
  ['HTTPS://me:pass@Example.invalid/kit.git?token=x', { source: 'https://example.invalid/kit.git' }],
  ['ssh://git:pass@example.invalid:22/kit', { source: 'ssh://git@example.invalid:22/kit' }],
  [
    'https://github.com/acme/kit/tree/main/my%20skills',
    { source: 'https://github.com/acme/kit', refAndPath: 'main/my skills' },
  ],
  [
    'https://example.invalid/a/b/kit/-/blob/v1/pdf/SKILL.md',
    { source: 'https://example.invalid/a/b/kit', refAndPath: 'v1/pdf/SKILL.md' },
  ],
  ['/tmp/c#/kit', { source: '/tmp/c#/kit', local: true }],
  ['C:\\skills', { local: true }],
])('%s is understood', (typed, expected) => {
  expect(parsePointer(typed)).toMatchObject(expected);
});

test.each([
  '',
  'pdf',
  '--upload-pack=true',
  'ext::true',
  'ssh://-oOption/kit',
  'ssh://-oOption@example.invalid/kit',
  'ftp://example.invalid/kit',
  'acme/kit#--force',
  'acme/kit#main:../up',
  'acme/kit\nmore',
])('%j is refused', (typed) => {
  expect(() => parsePointer(typed)).toThrow(/is not a source|not the name of a branch|leads outside/);
});

test.each([
  'me:hunter2@example.invalid/kit',
  'htps://me:hunter2@example.invalid/kit',
  'https://me:hun/ter2@example.invalid/kit',
])('the password in the mistyped %s is not repeated', (typed) => {
  expect(() => parsePointer(typed)).toThrow(/^(?!.*ter2).*is not a source/);
});

test('a source names its set', () => {
  const sources = [HUB, 'git@example.invalid:acme/kit.git', 'file:///srv/git/kit.git', '~/src/kit', 'C:\\src\\kit'];
  expect(sources.map(sourceName)).toEqual(['acme/kit', 'acme/kit', 'kit', 'kit', 'kit']);
});

test.each(['#', '?', '/'])('no part of a password that holds a %s is shown', (mark) => {
  expect(() => parsePointer(`https://me:hunter${mark}two@example.invalid/kit`)).toThrow(/^(?!.*(hunter|two)).*source/);
});
