import { PassThrough } from 'node:stream';
import { main } from '../../main/cli/main';

/** The command line in this process. With `terminal`, both ends are one, and each question takes the next answer. */
export async function runCliWith({ terminal = false, columns = 100, answers = [], cwd, until }, home, ...args) {
  const written = { stdout: '', stderr: '' };
  const stdin = Object.assign(new PassThrough(), { isTTY: terminal });
  const waiting = [...answers];
  stdin.on('resume', () => (waiting.length > 0 ? stdin.write(`${waiting.shift()}\n`) : stdin.end()));
  const stream = (name) => ({ isTTY: terminal, columns, write: (text) => (written[name] += text) });
  const code = await main(
    args,
    {
      stdin,
      stdout: stream('stdout'),
      stderr: stream('stderr'),
      cwd: cwd ?? home.dir,
      untilStopped: () => until(() => written.stdout),
    },
    home.host,
  );
  return { code, ...written, json: () => JSON.parse(written.stdout) };
}

export const runCli = (home, ...args) => runCliWith({}, home, ...args);
