import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { createProgram } from '../../main/cli/program';
import { skillText } from '../support/files';
import { tempHome } from '../support/home';
import { runCli } from './run';

const FOLDER = fileURLToPath(new URL('../../assets/skills/skillkeep', import.meta.url));
const TEXT = fs.readFileSync(`${FOLDER}/SKILL.md`, 'utf8');

test.each(['validate', 'lint', 'scan'])('%s finds nothing in the guide', async (check) => {
  const report = (await runCli(tempHome(), check, FOLDER, '--json')).json();
  expect(report).toMatchObject({ skills: [{ name: 'skillkeep' }], findings: [], skipped: [] });
});

test('every command and option that the guide names exists', () => {
  const { commands } = createProgram(async () => {});
  const longs = (node) => node.options.map(({ long }) => long);
  const lines = [...TEXT.matchAll(/`skillkeep ([^`]+)`/g)].map(([, line]) => line.match(/"[^"]*"|\S+/g));
  expect(lines.map(([name]) => name)).toEqual(expect.arrayContaining(['new', 'edit', 'rename', 'diagnose', 'undo']));
  for (const [name, ...words] of lines) {
    const node = commands.find((one) => one.name() === name);
    expect(node, name).toBeDefined();
    const { operands, unknown } = node.parseOptions(words);
    const most = node.registeredArguments.at(-1)?.variadic ? Infinity : node.registeredArguments.length;
    expect([unknown, operands.length <= most], name).toEqual([[], true]);
  }
  for (const [, option] of TEXT.matchAll(/`(--[\w-]+)`/g)) expect(commands.flatMap(longs)).toContain(option);
});

test('the guide’s steps work as it gives them', async () => {
  const home = tempHome();
  const made = await runCli(home, 'new', 'notes', '--description', 'Takes notes. Use when asked for notes.', '--json');
  expect((await runCli(home, 'edit', 'notes', '--json')).json().file).toBe(made.json().file);
  for (const check of ['validate', 'lint', 'scan']) expect((await runCli(home, check, 'notes')).code, check).toBe(0);
});

test.each([[['init', '--guide']], [['guide']]])(
  '%s adds it, at the start or later, and it is offered no more',
  async (args) => {
    for (const config of [null, {}]) {
      const home = tempHome({ config, env: { PATH: '' }, files: { '.claude/skills/own/SKILL.md': skillText('own') } });
      expect((await runCli(home, ...args)).stdout).not.toContain('skillkeep guide');
      expect(home.read('.claude/skills/skillkeep/SKILL.md')).toBe(TEXT);
    }
  },
);
