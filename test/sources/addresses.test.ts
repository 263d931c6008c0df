import { expect, test } from 'vitest';
import { sourceName } from '../../main/core/origins';
import { parsePointer } from '../../main/core/source-address';
import { kindsOf } from '../../main/core/source-kind';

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
  ['https://github.com/acme/kit/blob/main/pdf.skill', { source: 'https://github.com/acme/kit/raw/main/pdf.skill' }],
  [
    'https://example.invalid/kit.zip?sig=x&ref=v2#:pdf',
    { source: 'https://example.invalid/kit.zip?ref=v2', path: 'pdf' },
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

test.each([
  ['acme/kit.skill', 'git', 'acme/kit.skill'],
  ['https://github.com/acme/kit.zip', 'git', 'acme/kit.zip'],
  ['https://gitlab.com/acme/team/kit.skill', 'git', 'team/kit.skill'],
  ['https://example.invalid/acme/kit.git', 'git', 'acme/kit'],
  ['https://example.invalid/acme/kit', 'git site file', 'acme/kit'],
  ['https://www.example.invalid/', 'site git file', 'example.invalid'],
  ['https://example.invalid/docs/.well-known/skills/index.json', 'site', 'example.invalid/docs'],
  ['https://example.invalid/v1/kit-v1.2.0.tar.gz?dl=1', 'file', 'kit'],
  ['https://example.invalid/oauth-2.skill', 'file git', 'oauth-2'],
  ['https://example.invalid/pdf/SKILL.md', 'file', 'pdf'],
  ['https://github.com/acme/kit/archive/refs/tags/v2.zip', 'file', 'acme/kit'],
  ['https://github.com/acme/kit/releases/latest/download/pdf.skill', 'file', 'pdf'],
])('%s is tried as: %s', (typed, kinds, name) => {
  const { source } = parsePointer(typed);
  expect([kindsOf(source).join(' '), sourceName(source)]).toEqual([kinds, name]);
});
