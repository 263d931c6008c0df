import { Command } from 'commander';
import { description, version } from '../../package.json';
import { GROUPS, type Parent } from './command';
import * as catalog from './commands/catalog';
import * as checks from './commands/checks';
import * as harnesses from './commands/harnesses';
import * as library from './commands/library';
import * as projects from './commands/projects';
import * as sources from './commands/sources';
import * as sync from './commands/sync';
import * as system from './commands/system';

const AREAS = [sync, library, catalog, harnesses, projects, sources, checks, system];

/** The whole tree of commands. `configure` runs first, since commands copy their parent's settings when declared. */
export function createProgram(execute: Parent['execute'], configure?: (program: Command) => void): Command {
  const program = new Command('skillkeep')
    .description(description)
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'show this help')
    .helpCommand(false)
    // Lets a command have an option that the program also has.
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText('after', '\nStart with `skillkeep init`. `skillkeep COMMAND --help` explains one command.');
  configure?.(program);
  for (const area of AREAS) area.register({ node: program, execute });

  const rank = (node: Command): number => GROUPS.findIndex((group) => node.helpGroup() === `${group}:`);
  (program.commands as Command[]).sort((a, b) => rank(a) - rank(b));
  return program;
}
