import { Command, InvalidArgumentError, Option, type Argument } from 'commander';
import { hasErrors, type Finding } from '../../shared/findings/finding';
import { tuneFor } from '../engine/tuning';
import type { Context, Flags } from './context';
import type { Output } from './output';

/** The headings of `skillkeep --help`, in order. */
export const GROUPS = ['Sync', 'Library', 'Harnesses', 'Projects', 'Sources', 'Checks', 'System'] as const;

/** Where commands are declared: the program, or a command that has subcommands. */
export interface Parent {
  node: Command;
  /** Prepares a run of one command, and takes its exit status. */
  execute(flags: Flags, work: (context: Context) => Promise<number>): Promise<void>;
}

interface About {
  /** One short line, with no full stop. */
  summary: string;
  /** More for its own `--help`. */
  details?: string;
  /** Needed at the top level only. */
  group?: (typeof GROUPS)[number];
}

/** `NoInfer`, which for a list of parameters would forbid a function that takes fewer. */
type Given<List extends unknown[]> = [List][List extends unknown ? 0 : never];

interface Declaration<Parameters extends unknown[], Result extends object | undefined> extends About {
  /** `['<skill>', 'what it is']`, or commander's own object. */
  arguments?: ([usage: string, description: string] | Argument)[];
  /** `['--name <name>', 'what it does']`, or commander's own object. */
  options?: ([flags: string, description: string] | Option)[];
  /** Without `skillkeep`. */
  examples?: string[];
  /** Adds `--dry-run`, and `--all` to list its every write. */
  writes?: boolean;
  /** Its JSON is large, so it is not indented. */
  bulky?: boolean;
  /** It plans over the whole library, so it spends some time on collecting garbage to keep its memory down. */
  heavy?: boolean;
  /** Gets each argument and then the options. Its result is what `--json` prints; undefined prints nothing. */
  run(context: Context, ...parameters: Parameters): Promise<Result>;
  /** The result for people. */
  print?(out: Output, result: Result, ...parameters: Given<Parameters>): void;
  /** Whether to exit with 1. By default, when the result's `findings` hold an error. */
  failed?(result: NoInfer<Result>, ...parameters: Given<Parameters>): boolean;
}

export const LIST_ALL = 'with --dry-run: list every write, in place of a summary';

/** Commander has no place for examples, and the manual repeats them. */
export const examplesOf = new WeakMap<Command, string[]>();

function describe(parent: Parent, name: string, { summary, details, group }: About): Command {
  const node = parent.node.command(name).summary(summary);
  if (group) node.helpGroup(`${group}:`);
  return node.description(details ? `${summary}. ${details}` : `${summary}.`);
}

/** Declares a command, with `--json`, `--help` and its exit status. */
export function command<Parameters extends unknown[], Result extends object | undefined>(
  parent: Parent,
  name: string,
  declaration: Declaration<Parameters, Result>,
): Command {
  const { examples, run, print, failed = hasOpenErrors } = declaration;
  const node = describe(parent, name, declaration);
  for (const argument of declaration.arguments ?? []) {
    node.addArgument(Array.isArray(argument) ? node.createArgument(...argument) : argument);
  }
  for (const option of declaration.options ?? [])
    node.addOption(Array.isArray(option) ? new Option(...option) : option);
  // A command's own `--all` says what to act on.
  const listFlag = node.options.some(({ long }) => long === '--all') ? 'verbose' : 'all';
  if (declaration.writes) {
    node.option('--dry-run', 'show what would change, and write nothing');
    node.option(`--${listFlag}`, LIST_ALL);
  }
  node.option('--json', 'print JSON');
  if (examples) {
    examplesOf.set(node, examples);
    node.addHelpText('after', `\nExamples:\n${examples.map((line) => `  skillkeep ${line}`).join('\n')}`);
  }

  return node.action(() => {
    const options = { ...node.opts() };
    const flags: Flags = { json: options.json, dryRun: options.dryRun };
    if (declaration.writes) {
      // Taken silently, `undo --all` would seem to have undone everything.
      if (options[listFlag] && !flags.dryRun) throw new InvalidArgumentError(`--${listFlag} goes with --dry-run.`);
      if (flags.dryRun) flags.listing = options[listFlag] ?? `--${listFlag}`;
      delete options[listFlag];
    }
    return parent.execute(flags, async (context) => {
      if (declaration.heavy) await tuneFor('heavy');
      const parameters = [...node.processedArgs, options] as Given<Parameters>;
      const result = await run(context, ...parameters);
      if (result === undefined) return 0;
      if (context.json) context.out.json(result, declaration.bulky ? undefined : 2);
      else print?.(context.out, result, ...parameters);
      return failed(result, ...parameters) ? 1 : 0;
    });
  });
}

/** Declares a command that only holds others, as `service` holds `service install`. */
export function family(parent: Parent, name: string, about: About): Parent {
  return { ...parent, node: describe(parent, name, about).helpCommand(false) };
}

function hasOpenErrors(result: object | undefined): boolean {
  return hasErrors((result as { findings?: Finding[] }).findings ?? []);
}

/** An option that may be given several times. Its value is a list, or undefined. */
export function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description} (repeatable)`).argParser((value, earlier: string[] = []) => [
    ...earlier,
    value,
  ]);
}

export function oneOf(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

export function wholeNumber(flags: string, description: string, least = 0, most = Infinity): Option {
  return new Option(flags, description).argParser((typed) => {
    const value = Number(typed);
    if (/^\d+$/.test(typed) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least}${most === Infinity ? ' up' : ` to ${most}`}.`);
  });
}
