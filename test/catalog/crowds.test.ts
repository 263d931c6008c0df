// Letting one skill speak for a crowd must give the answers that looking at each of them gives.
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { skillText } from '../support/files';
import { tempHome } from '../support/home';
import { on } from './support';

const crowds = vi.hoisted(() => ({ isAllowed: true, formed: 0 }));
vi.mock('../../main/engine/catalog/crowds', async (original) => {
  const { crowdsIn } = await original();
  return {
    crowdsIn(index) {
      const found = crowds.isAllowed ? crowdsIn(index) : [];
      crowds.formed += found.length;
      return found;
    },
  };
});

const NAMES = ['alpha', 'beta', 'gamma', 'delta', 'review', 'commit', 'skill-creator', 'pdf'];
const HARNESSES = ['claude-code', 'codex', 'gemini', 'copilot', 'opencode', 'continue', 'cursor', 'openclaw'];
const ROOTS = ['.claude/skills', '.agents/skills', '.codex/skills', '.gemini/skills', '.copilot/skills'];

const withField = (name, field) => skillText(name).replace('\n---\n', `\n${field}\n---\n`);
const FORMS = [
  skillText,
  skillText,
  skillText,
  (name) => `\ufeff${skillText(name)}`,
  (name) => skillText(name).replace(name, 'alpha'),
  (name) => skillText(name).replace('Works with', 'Long. '.repeat(1500)),
  (name) => withField(name, 'disable-model-invocation: true'),
];

const name = fc.constantFrom(...NAMES);
const other = fc.oneof(
  fc.tuple(fc.constantFrom(...ROOTS), name).map(([root, one]) => [`${root}/own/SKILL.md`, skillText(one, 'Own.\n')]),
  name.map((one) => [`.claude/commands/${one}.md`, 'A command.\n']),
  name.map((one) => ['.claude/settings.json', JSON.stringify({ skillOverrides: { [one]: 'off' } })]),
  name.map((one) => ['.gemini/settings.json', JSON.stringify({ skills: { disabled: [one] } })]),
);
const setUp = fc.record({
  forms: fc.array(fc.constantFrom(...FORMS), { minLength: NAMES.length, maxLength: NAMES.length }),
  harnesses: fc.subarray(HARNESSES, { minLength: 2, maxLength: 4 }),
  mode: fc.constantFrom('link', 'mirror'),
  others: fc.array(other, { maxLength: 3 }),
});

test('findings and cells are the same with and without crowds', { timeout: 120_000 }, async () => {
  const holds = async ({ forms, harnesses, mode, others }) => {
    const library = Object.fromEntries(NAMES.map((one, at) => [one, { 'SKILL.md': forms[at](one) }]));
    const home = tempHome({
      config: { harnesses: on(...harnesses), mode },
      library,
      files: Object.fromEntries(others),
    });
    await home.sync();
    const answers = async (isAllowed) => {
      crowds.isAllowed = isAllowed;
      const { columns, rows, cells } = await home.run('catalog.grid');
      const spelled = rows.map((row) => ({ ...row, cells: row.cells.map((cell) => cells[cell]) }));
      return { findings: (await home.run('sync.status')).findings, columns, rows: spelled };
    };
    expect(await answers(false)).toEqual(await answers(true));
  };
  await fc.assert(fc.asyncProperty(setUp, holds), { seed: 3, numRuns: 30 });
  expect(crowds.formed).toBeGreaterThan(20);
});
