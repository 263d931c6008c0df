import type { Outputs, ProjectStatus } from '../../../shared/commands/projects';
import { count, listed } from '../../../shared/text';
import type { Output } from '../output';
import { dim, red, yellow, type Text } from '../text';

function optIns({ share, skills, sets }: ProjectStatus): Text {
  const chosen = [...skills, ...sets.map((set) => `the set ${set}`)];
  const parts = [share && 'shares its own skills', chosen.length > 0 && `gets ${listed(chosen)}`].filter(Boolean);
  return parts.join('; ') || dim('watched only');
}

export function printProjects(out: Output, projects: readonly ProjectStatus[]): void {
  if (projects.length === 0) {
    out.line('No project is registered.');
    return out.next(
      [['project', 'add'], 'Register the current repository'],
      [['project', 'find'], 'List the repositories under the current folder'],
    );
  }
  const rows = projects.map((project): Text[] => [
    project.path,
    String(project.own.length),
    project.findings.length > 0 ? yellow(String(project.findings.length)) : '0',
    project.missing ? red('cannot be reached') : optIns(project),
  ]);
  out.table(rows, { head: ['Project', 'Own skills', 'Findings', 'Opt-ins'], right: [1, 2] });
  out.next(projects.some(({ findings }) => findings.length > 0) && [['status', '--all'], 'See the findings']);
}

export function printRepositories(out: Output, { folder, repositories, complete }: Outputs['projects.find']): void {
  out.line(`${count(repositories.length, 'repository', 'repositories')} under ${folder}`);
  out.table(
    repositories.map(({ path, skills, registered }) => [
      path,
      skills > 0 ? count(skills, 'skill') : '',
      registered ? dim('registered') : '',
    ]),
    { indent: 2 },
  );
  if (!complete) out.paragraph(yellow('The folder is too large to search to the end. Name a smaller one.'));
}
