import fs from 'node:fs';
import { expect, test } from 'vitest';
import { commandsPage } from '../../build/command-docs';
import { configSchemaPage } from '../../build/config-schema';

test.each([
  ['commands.md', commandsPage],
  ['config.schema.json', configSchemaPage],
])('docs/%s is current', (name, page) => {
  const stored = fs.readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
  expect(stored, 'Run `npm run docs`.').toBe(page());
});
