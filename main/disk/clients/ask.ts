import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import type { Listing, Recipe, Start } from '../../harnesses/recipe';
import type { Host } from '../host';
import { parseJson } from '../store';
import { type Launch, NoAnswer, type Running, withClient } from './process';
import { withScratch } from './scratch';
import { type Stub, withStub } from './stub';

export interface Question {
  recipe: Recipe;
  /** The file to start. */
  program: string;
  /** The folder to start it in. */
  dir: string;
  /** Its whole environment, `HOME` and `PATH` included. The recipe's variables are added. */
  env: Host['env'];
  seconds: number;
}

type Command = Omit<Launch, 'stdio'>;

/** OpenCode prints every skill's whole text: about 100 MB for 10,000 skills. */
const ANSWER_BYTES = 400 * 2 ** 20;
const TOO_LONG = `printed more than ${ANSWER_BYTES / 2 ** 20} MB`;

function understood<T>(read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw new NoAnswer('answered in a form that Skillkeep does not know', { cause });
  }
}

/** Through a file, since some clients exit before a pipe drains. */
async function printed(command: Command, scratch: string): Promise<{ stdout: string; stderr: string }> {
  const file = path.join(scratch, 'output');
  const output = fs.openSync(file, 'w');
  try {
    const stderr = await withClient({ ...command, stdio: ['ignore', output, 'pipe'] }, ({ exited }) => exited);
    if (fs.fstatSync(output).size > ANSWER_BYTES) throw new NoAnswer(TOO_LONG);
    return { stdout: stripVTControlCharacters(fs.readFileSync(file, 'utf8')), stderr };
  } finally {
    fs.closeSync(output);
  }
}

/** The first thing heard that the recipe takes for the answer. */
function firstAnswer(
  read: (heard: unknown) => Listing[] | undefined,
  { exited }: Running,
  subscribe: (hear: (heard: unknown) => void, fail: (error: Error) => void) => void,
): Promise<Listing[]> {
  return new Promise((resolve, reject) => {
    exited.then(() => reject(new NoAnswer('exited without answering')), reject);
    subscribe((heard) => {
      try {
        const answer = understood(() => read(heard));
        if (answer) resolve(answer);
      } catch (error) {
        reject(error);
      }
    }, reject);
  });
}

function converse(command: Command, messages: object[], read: Parameters<typeof firstAnswer>[0]): Promise<Listing[]> {
  return withClient({ ...command, stdio: 'pipe' }, (running) =>
    firstAnswer(read, running, (hear, fail) => {
      const { stdin, stdout } = running.child;
      let bytes = 0;
      stdout!.on('data', (chunk: Buffer) => (bytes += chunk.length) > ANSWER_BYTES && fail(new NoAnswer(TOO_LONG)));
      // Launchers print banners between the messages.
      readline.createInterface({ input: stdout! }).on('line', (line) => hear(parseJson(line)));
      // The input stays open, or the client would leave before it answers. If it has left, its status says why.
      stdin!.on('error', () => {}).write(messages.map((message) => `${JSON.stringify(message)}\n`).join(''));
    }),
  );
}

function prepared<T>(
  { recipe, env, ...question }: Question,
  work: (command: Command, start: Start, stub: Stub, scratch: string) => Promise<T>,
): Promise<T> {
  return withScratch((scratch) =>
    withStub((stub) => {
      const start = { dir: question.dir, stub: stub.url, config: path.join(scratch, 'config.yaml') };
      // JSON is also YAML.
      if (recipe.config) fs.writeFileSync(start.config, JSON.stringify(recipe.config(start)));
      const quiet = { TERM: 'dumb', NO_COLOR: '1', FORCE_COLOR: undefined };
      const command = {
        ...question,
        args: recipe.args(start),
        env: { ...env, ...quiet, ...stub.env, ...recipe.env?.(start) },
      };
      return work(command, start, stub, scratch);
    }),
  );
}

/** Everything that the client lists, built-in and disabled skills too. Rejects with `NoAnswer`. */
export function askCatalog(question: Question): Promise<Listing[]> {
  const { recipe } = question;
  return prepared(question, async (command, start, stub, scratch) => {
    switch (recipe.kind) {
      case 'print': {
        const { stdout } = await printed(command, scratch);
        return understood(() => recipe.read(stdout));
      }
      case 'converse':
        return converse(command, recipe.messages(start), recipe.read);
      case 'request':
        return withClient({ ...command, stdio: ['ignore', 'ignore', 'pipe'] }, (running) =>
          firstAnswer(recipe.read, running, (hear) => stub.requests.on('request', hear)),
        );
    }
  });
}

/** Rejects with `NoAnswer`. */
export function askVersion(question: Question): Promise<string> {
  return prepared(question, async (command, _start, _stub, scratch) => {
    const { stdout, stderr } = await printed({ ...command, args: ['--version'] }, scratch);
    // Pi prints it to standard error.
    const version = /\d{1,9}\.\d{1,9}\.\d{1,9}(?:-[\w.]{0,40}\w)?/.exec(stdout.slice(0, 2000) || stderr)?.[0];
    if (!version) throw new NoAnswer('did not give its version');
    return version;
  });
}
