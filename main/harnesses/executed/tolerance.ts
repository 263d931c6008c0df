import type { Trait } from '../behaviour';

const COLUMNS = [
  'claude-code',
  'codex',
  'copilot',
  'gemini',
  'opencode',
  'qwen',
  'cline',
  'openclaw',
  'pi',
  'continue',
];

/** Whether each client listed a skill with the trait: yes, no, or it depends on more than the trait says. */
// prettier-ignore
const MEASURED: Partial<Record<Trait, string>> = {
  'bom':                  'y n y y y y y y n n',
  'not-utf8':             'y n y y y y y y y y',
  'utf-16':               'y n n ? n n y n n n',
  'no-frontmatter':       'y n n n n n y n n n',
  'late-frontmatter':     'y n n n n n y n n ?',
  'spaced-fence':         'y y y y y n y y y y',
  'unquoted-colon':       'y y n y y y n y n n',
  'final-colon':          'y n n y y y n y n n',
  'unquoted-symbol':      'y y n y n y n y n n',
  'stray-text':           'y n n y n y n ? n n',
  'broken-yaml':          'y ? n y ? y n ? n n',
  'broken-field':         'y y n y y y n n n n',
  'no-name':              'y y y n n n y y y n',
  'blank-name':           'y y n ? n n y y y n',
  'name-not-text':        'y y n y n y n y n n',
  'long-name':            'y n n y y y y y y y',
  'name-mismatch':        'y y y y y y y y y y',
  'no-description':       'y n y n y n y n n n',
  'blank-description':    'y n n y n n y n n n',
  'empty-description':    'y n y y y n y n n n',
  'description-not-text': 'y n n y n y n y n n',
  'long-description':     'y y n y y y y y y y',
  'empty-body':           'y y y y y y n y y y',
  'list-hint':            'y y n y y y y y y y',
  'metadata-not-map':     'y n y y y y y y y y',
  'flag-not-boolean':     'y y n y y y y y y y',
  'disabled':             'y y y y y y n y y y',
};

export function toleranceOf(id: string): Partial<Record<Trait, boolean>> {
  const column = COLUMNS.indexOf(id) * 2;
  const answers = Object.entries(MEASURED).filter(([, row]) => row[column] !== '?');
  return Object.fromEntries(answers.map(([trait, row]) => [trait, row[column] === 'y']));
}
