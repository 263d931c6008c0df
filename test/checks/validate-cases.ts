import { DESCRIPTION, fenced, fields, text } from './skill';

const raw = (content) => ({ 'SKILL.md': content });
const many = (count, folder) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/${n}.txt`, 'x']));
const linking = (body) => ({
  'SKILL.md': text(body),
  'references/forms.md': 'Forms.',
  'references/my notes.md': 'Notes.',
});

/** By rule: what it must flag, and near misses that it must not. */
export const VALIDATE_CASES = {
  'skill-file-missing': {
    flags: [{ 'SKILL.md': null, 'README.md': 'x' }],
    passes: [{ 'SKILL.md': null, 'skill.md': text() }],
  },
  'skill-file-case': { flags: [{ 'SKILL.md': null, 'Skill.md': text() }], passes: [{ 'references/skill.md': 'x' }] },
  'not-utf8': {
    flags: [raw(Buffer.from(`\ufeff${text()}`, 'utf16le')), raw(Buffer.from(text('Café'), 'latin1'))],
    passes: ['Café, and a real \ufffd.'],
  },
  'byte-order-mark': { flags: [raw(`\ufeff${text()}`)], passes: [{ 'references/a.md': '\ufeffText' }] },
  'frontmatter-missing': {
    flags: [raw('# Notes\n'), raw(`\n${text()}`), raw('')],
    passes: [raw(`\ufeff${text()}`), raw(text().replaceAll('\n', '\r\n')), 'One\n\n---\n\nTwo'],
  },
  'unquoted-colon': {
    flags: [
      fields({ description: 'Tidies notes in two passes: sort, then merge.' }),
      fields({ description: 'Use when asked to:' }),
    ],
    passes: [
      fields({ description: '"Two passes: sort, merge."' }),
      fields({ description: 'See https://example.com at 10:30' }),
    ],
  },
  'frontmatter-invalid': {
    flags: [
      raw('---\nname: notes\n'),
      raw('---\n- a\n- b\n---\nx'),
      fields({ description: '[beta] notes' }),
      fields({ license: 'a\nlicense: b' }),
    ],
    passes: [fields({ description: `>\n  ${DESCRIPTION}\n  More: yes.` })],
  },
  'argument-hint-list': {
    flags: [fields({ 'argument-hint': '[ticket id]' })],
    passes: [fields({ 'argument-hint': '"[ticket id]"' })],
  },
  'name-missing': {
    flags: [fields({ name: null }), fields({ name: '""' }), fields({ name: null, Name: 'notes' })],
    passes: [fields({}, '007')],
  },
  'name-invalid': {
    flags: ['Notes', '-notes', 'notes-', 'my--notes', 'my_notes', 'my notes', 'ЗАМЕТКИ'].map((name) =>
      fields({}, name),
    ),
    passes: ['notes-2', 'мои-заметки', '周报'].map((name) => fields({}, name)),
  },
  'name-too-long': {
    flags: [fields({}, 'a'.repeat(65))],
    passes: [fields({}, 'a'.repeat(64)), fields({}, '𠀀'.repeat(64))],
  },
  'name-directory-mismatch': {
    flags: [fields({ name: 'minutes' })],
    passes: [fields({ name: 'cafe\u0301' }, 'café'), fields({}, '007')],
  },
  'name-not-ascii': { flags: [fields({}, '周报')], passes: [fields({ description: `周报. ${DESCRIPTION}` })] },
  'description-missing': {
    flags: [fields({ description: null }), fields({ description: '' }), fields({ description: '" "' })],
    passes: [fields({ description: 'x' })],
  },
  'description-too-long': {
    flags: [fields({ description: 'x'.repeat(1025) })],
    passes: [fields({ description: 'é'.repeat(1024) }), fields({ description: '😀'.repeat(1024) })],
  },
  'description-vague': {
    flags: [fields({ description: 'x'.repeat(19) })],
    passes: [fields({ description: 'x'.repeat(20) })],
  },
  'description-no-trigger': {
    flags: ['Extracts text and tables from PDF files.', 'A toolkit for spreadsheets and charts.'].map((description) =>
      fields({ description }),
    ),
    passes: [
      ...[
        'Use for any task on PDF files.',
        'Run before every release of the app.',
        'Formats SQL. Triggers on "format sql".',
        'Ordena notas cuando el usuario lo pide.',
        '整理会议记录并生成每周的工作总结报告以及待办事项列表',
      ].map((description) => fields({ description })),
      fields({ description: 'Deploys the site to production.', 'disable-model-invocation': true }),
    ],
  },
  'description-truncated': {
    flags: [fields({ description: 'Use when fixing issue #12 and the like' })],
    passes: [
      fields({ description: '"Use when fixing issue #12"' }),
      fields({ description: 'Use when writing C# code\n# a comment' }),
    ],
  },
  'compatibility-too-long': {
    flags: [fields({ compatibility: 'x'.repeat(501) })],
    passes: [fields({ compatibility: 'x'.repeat(500) })],
  },
  'field-type': {
    flags: [
      fields({ description: '[a, b]' }),
      fields({}, '007'),
      fields({ compatibility: '\n  os: linux' }),
      fields({ compatibility: '""' }),
      fields({ 'allowed-tools': '[Read]' }),
    ],
    passes: [fields({ name: '"007"' }, '007'), fields({ 'allowed-tools': 'Bash(git:*) Read', license: 'MIT' })],
  },
  'metadata-not-strings': {
    flags: [fields({ metadata: '\n  version: 1.0' }), fields({ metadata: 'text' })],
    passes: [fields({ metadata: '\n  version: "1.0"' })],
  },
  'extra-keys': {
    flags: [fields({ version: '2' })],
    passes: [fields({ license: 'MIT', metadata: '\n  version: "2"' })],
  },
  'body-empty': { flags: [' '], passes: ['Go.'] },
  'body-too-long': {
    flags: ['word '.repeat(4100), 'a\n'.repeat(510)],
    passes: ['word '.repeat(3900), { 'references/long.md': 'word '.repeat(9000) }],
  },
  'link-missing': {
    flags: [
      'See [the guide](guide.md).',
      'Read `references/tables.md` first.',
      '![chart](assets/chart.png)',
      '[guide]: references/guide.md',
    ].map(linking),
    passes: [
      '[forms](./references/forms.md#top), [all](references/) and [notes](references/my%20notes.md)',
      '[site](https://example.com/a.md), [top](#top), [text](url) and [any](references/{topic}.md)',
      fenced('[guide](guide.md)'),
      'Links look like `[guide](guide.md)`.',
      'Run `scripts/test.sh` in the project.',
      '`house-style` — its\n`references/tables.md` has more.',
      'Create `references/schema.md`.',
    ].map(linking),
  },
  'link-wrong-case': {
    flags: ['[forms](references/FORMS.md)', 'Read `references/Forms.md`.'].map(linking),
    passes: [linking('[FORMS](references/forms.md)')],
  },
  'too-many-files': { flags: [many(60, 'assets')], passes: [many(50, 'assets'), many(60, 'vendor')] },
  'harness-refuses': {
    flags: [fields({ description: `Use when ${'😀'.repeat(600)}` })],
    passes: [fields({ disabled: true }), fields({}, '周报'), ' '],
  },
};
