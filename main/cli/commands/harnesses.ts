import { command, type Parent, wholeNumber } from '../command';
import { printHarnesses, printVerification } from '../print/harnesses';

export function register(program: Parent): void {
  command(program, 'harnesses', {
    group: 'Harnesses',
    summary: 'List every known harness, its root, and how that is known',
    options: [['--installed', 'only those that are installed or in the config']],
    examples: ['harnesses', 'harnesses --installed'],
    async run({ run }, { installed }: { installed?: boolean }) {
      const list = await run('harnesses.list', {});
      if (!installed) return list;
      return { ...list, harnesses: list.harnesses.filter((entry) => entry.installed || entry.enabled !== null) };
    },
    print: (out, { harnesses }) => printHarnesses(out, harnesses),
  });

  command(program, 'verify', {
    group: 'Harnesses',
    summary: 'Ask the installed clients what they load, and compare',
    details:
      'It starts each client with no login and no model call, first in a scratch home and then in yours, where the client may write its own files. It exits with 1 unless every one is verified.',
    writes: true,
    arguments: [['[harness...]', 'which to ask; by default, all that are installed or switched on']],
    options: [
      ['--dir <dir>', 'start them in this project, which you trust: they read its settings'],
      wholeNumber('--timeout <seconds>', 'how long to wait for each answer (default: 60)', 1, 3600),
    ],
    examples: ['verify', 'verify claude-code codex --dir .'],
    run: ({ run, dryRun, absolute }, harnesses: string[], { dir, timeout }: { dir?: string; timeout?: number }) =>
      run('harnesses.verify', { dryRun, harnesses, dir: absolute(dir), timeout }),
    print: (out, result) => printVerification(out, result),
    failed: ({ ok, dryRun }) => !ok && !dryRun,
  });
}
