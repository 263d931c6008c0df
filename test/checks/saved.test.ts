import { expect, test } from 'vitest';
import { validateSkill } from '../../main/checks/validate';
import { skill, text } from './skill';

const validate = (saved) => validateSkill(skill({ 'SKILL.md': saved }));

test.each([
  ['no final newline', text().trimEnd()],
  ['spaces after the values', text().replace(/(?<!---)\n/g, '  \n')],
  ['blank lines and comments', text().replace('name:', '\n# Mine\nname:')],
  ['quoted keys and values', text().replace('name: notes', `"name":   'notes'`)],
])('%s makes no difference', (_, saved) => {
  expect(validate(saved)).toEqual([]);
});

test.each([
  ['a no-break space', text().replace('description: ', 'description:\u00a0')],
  ['carriage return', text().replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\ufeff${text()}`, 'utf16le')],
  ['Blank space comes before', `\n${text()}`],
  ['spelled Name', text().replace('name:', 'Name:')],
])('the one error names its cause: %s', (cause, saved) => {
  expect(validate(saved).filter(({ severity }) => severity === 'error')).toMatchObject([
    { reason: expect.stringContaining(cause) },
  ]);
});
