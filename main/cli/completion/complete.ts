import type { Argument, Command, Option } from 'commander';
import { printable } from '../../../shared/text';
import type { Context } from '../context';
import { shortVersion } from '../print/history';
import { localTime } from '../print/time';

type Offers = { name: string; about?: string }[] | 'files' | 'folders';

interface Position {
  node: Command;
  operands: string[];
  /** The option whose value comes next. */
  awaiting?: Option;
}

function walk(program: Command, words: readonly string[]): Position {
  let position: Position = { node: program, operands: [] };
  // Bash splits `--mode=link` into three words.
  for (const word of words.filter((typed) => typed !== '=')) {
    const { node, operands, awaiting } = position;
    const child = node.commands.find((command) => command.name() === word);
    const option = node.options.find(({ long, short }) => word === long || word === short);
    if (awaiting) position = { node, operands };
    else if (child) position = { node: child, operands: [] };
    else if (option?.required) position = { node, operands, awaiting: option };
    else if (!word.startsWith('-')) operands.push(word);
  }
  return position;
}

/** Values are chosen by the placeholder's name, as in `<skill>`. */
async function valuesFor(slot: Argument | Option, operands: string[], { run }: Context): Promise<Offers> {
  if (slot.argChoices) return slot.argChoices.map((name) => ({ name }));
  const [first = ''] = operands;
  switch ('flags' in slot ? /[<[](\w+)/.exec(slot.flags)?.[1] : slot.name()) {
    case 'dir':
    case 'folder':
    case 'source':
      return 'folders';
    case 'path':
    case 'file':
      return 'files';
    case 'skill':
      return (await run('system.names', { of: 'skills' })).names;
    case 'harness':
      return (await run('system.names', { of: 'harnesses' })).names;
    case 'set':
      return (await run('sources.sets', {})).sets.map(({ name }) => ({ name }));
    case 'version':
      return (await run('library.history', { skill: first })).versions.map(({ version, at }) => ({
        name: shortVersion(version),
        about: localTime(at),
      }));
    case 'finding':
      return (await run('sync.status', {})).findings.map(({ id, title }) => ({ name: id, about: title }));
    case 'choice': {
      const found = (await run('sync.status', {})).findings.find(({ id }) => id.startsWith(first));
      return Object.entries(found?.labels ?? {}).map(([name, about]) => ({ name, about }));
    }
    default:
      return [];
  }
}

async function offersAt({ node, operands, awaiting }: Position, typed: string, context: Context): Promise<Offers> {
  const help = node.createHelp();
  if (awaiting) return valuesFor(awaiting, operands, context);
  if (typed.startsWith('-')) {
    return help.visibleOptions(node).map(({ long = '', description }) => ({ name: long, about: description }));
  }
  if (node.commands.length > 0) {
    return help.visibleCommands(node).map((command) => ({ name: command.name(), about: command.summary() }));
  }
  const last = node.registeredArguments.at(-1);
  const argument = node.registeredArguments[operands.length] ?? (last?.variadic ? last : undefined);
  return argument ? valuesFor(argument, operands, context) : [];
}

/** `files`, `folders`, or `words` and then a line of `word<tab>description` for each. The last word is unfinished. */
export async function complete(program: Command, words: readonly string[], context: Context): Promise<string[]> {
  const typed = words.at(-1) === '=' ? '' : (words.at(-1) ?? '');
  const offers = await offersAt(walk(program, words.slice(0, -1)), typed, context);
  if (typeof offers === 'string') return [offers];
  const typeable = offers.filter(
    ({ name }) => name.startsWith(typed) && !name.includes('\t') && printable(name) === name,
  );
  return ['words', ...typeable.map(({ name, about = '' }) => `${name}\t${printable(about)}`)];
}
