import { UserError } from '../../../shared/errors';
import { command, type Parent } from '../command';
import { printDiagnosis, printLibrary, printSkillDiagnosis } from '../print/catalog';

interface Options {
  skill?: string;
  user?: boolean;
}

export function register(program: Parent): void {
  command(program, 'list', {
    group: 'Library',
    summary: 'List the skills in the library',
    async run({ run }) {
      const { rows } = await run('catalog.grid', {});
      const skills = rows.filter(({ origin }) => origin === 'library');
      return { skills: skills.map(({ name, group, path, description }) => ({ name, group, path, description })) };
    },
    print: (out, { skills }) => printLibrary(out, skills),
  });

  command(program, 'diagnose', {
    group: 'Harnesses',
    summary: 'Show what each harness loads when started in a folder, and why',
    details:
      'It predicts from the files on disk, runs no client and writes nothing. Without a config it covers the installed harnesses.',
    arguments: [['[dir]', 'the folder that the harness starts in; by default the current one']],
    options: [
      ['--skill <name>', 'say why this one skill is or is not loaded'],
      ['--user', 'leave every project out, and show only the user roots'],
    ],
    examples: ['diagnose', 'diagnose ~/src/shop --skill commit', 'diagnose --user'],
    run({ run, absolute }, dir: string | undefined, { skill, user }: Options) {
      if (user && dir !== undefined) throw new UserError('Give either a folder or --user, not both.');
      return run('catalog.diagnose', { dir: user ? undefined : absolute(dir ?? '.'), skill });
    },
    print: (out, diagnosis, _dir, { skill }) =>
      skill === undefined ? printDiagnosis(out, diagnosis) : printSkillDiagnosis(out, diagnosis, skill),
  });
}
