import { command, family, type Parent } from '../command';
import { printOutcome, printWholeOutcome } from '../print/outcome';
import { printRemote, waysToClashes } from '../print/sources';
import { ALLOW_RISKY, sourceFrom } from './source-argument';

export function registerRemote(program: Parent): void {
  const remote = family(program, 'remote', { group: 'Sources', summary: 'Share the library with your other machines' });

  command(remote, 'status', {
    summary: 'Show the remote and its last sync',
    run: ({ run }) => run('sources.remote', {}),
    print: printRemote,
  });

  command(remote, 'set', {
    summary: 'Name the git repository to share through',
    writes: true,
    arguments: [['[url]', 'owner/repo, a git URL or a bare repository; without it, the present one']],
    options: [
      ['--branch <branch>', 'the branch to use; the default is main'],
      ['--auto', 'let the daemon sync with it every five minutes'],
      ['--no-auto', 'sync only on request'],
    ],
    run: (context, url: string | undefined, options: { branch?: string; auto?: boolean }) =>
      context.run('sources.configure', { ...options, dryRun: context.dryRun, remote: url && sourceFrom(context, url) }),
    print: (out, outcome) => printOutcome(out, outcome, [['remote', 'sync'], 'Pull and push now']),
  });

  command(remote, 'sync', {
    summary: 'Pull, merge and push',
    writes: true,
    heavy: true,
    options: [ALLOW_RISKY],
    run: ({ run, dryRun }, { allowRisky }: { allowRisky?: boolean }) =>
      run('sources.syncRemote', { dryRun, allowRisky }),
    print: (out, outcome) => printWholeOutcome(out, outcome, ...waysToClashes(outcome)),
  });

  command(remote, 'unset', {
    summary: 'Stop using the remote',
    details: 'The library and the repository both keep what they have.',
    writes: true,
    run: ({ run, dryRun }) => run('sources.configure', { dryRun, remote: null }),
    print: (out, outcome) => printOutcome(out, outcome),
  });
}
