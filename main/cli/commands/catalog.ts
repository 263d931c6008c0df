import { UserError } from '../../../shared/errors';
import { command, type Parent } from '../command';
import { printBriefDiagnosis, printDiagnosis, printSkillDiagnosis } from '../print/catalog';

interface Options {
  skill?: string;
  user?: boolean;
  all?: boolean;
}

export function register(program: Parent): void {
  command(program, 'diagnose', {
    group: 'Harnesses',
    summary: 'Show what each harness loads when started in a folder, and why',
    details:
      'It fits one screen, with what is wrong first. It predicts from the files on disk, runs no client and writes nothing. Without a config it covers the installed harnesses.',
    arguments: [['[dir]', 'the folder that the harness starts in; by default the current one']],
    options: [
      ['--skill <name>', 'say why this one skill is or is not loaded'],
      ['--user', 'leave every project out, and show only the user roots'],
      ['--all', 'list every skill, and every finding in full'],
    ],
    examples: ['diagnose', 'diagnose ~/src/shop --skill commit', 'diagnose --user --all'],
    bulky: true,
    run({ run, absolute }, dir: string | undefined, { skill, user }: Options) {
      if (user && dir !== undefined) throw new UserError('Give either a folder or --user, not both.');
      return run('catalog.diagnose', { dir: user ? undefined : absolute(dir ?? '.'), skill });
    },
    print: (out, diagnosis, _dir, { skill, all }) =>
      skill !== undefined
        ? printSkillDiagnosis(out, diagnosis, skill)
        : all
          ? printDiagnosis(out, diagnosis)
          : printBriefDiagnosis(out, diagnosis),
  });
}
