import fs from 'node:fs';
import { commandsPage } from './command-docs';
import { configSchemaPage } from './config-schema';

fs.writeFileSync(new URL('../docs/commands.md', import.meta.url), commandsPage());
fs.writeFileSync(new URL('../docs/config.schema.json', import.meta.url), configSchemaPage());
