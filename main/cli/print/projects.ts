import path from 'node:path';
import type { Outputs, ProjectStatus } from '../../../shared/commands/projects';
import { count, listed } from '../../../shared/text';
import type { Output } from '../output';
import { dim, red, yellow, type Text } from '../text';

function optIns({ share, skills, sets }: Pick<ProjectStatus, 'share' | 'skills' | 'sets'>): Text {
  const chosen = [...skills, ...sets.map((set) => `the set ${set}`)];
  const parts = [share && 'shares its own skills', chosen.length > 0 && `gets ${listed(chosen)}`].filter(Boolean);
  return parts.join('; ') || dim('watched only');
}

function stateOf(project: ProjectStatus): Text {
  if (project.missing) return red('cannot be reached');
  if (project.waiting) return dim('waits for git to check it out');
  const { pickedUp } = project;
  return [optIns(project), pickedUp?.as === 'worktree' && dim(` (worktree of ${path.basename(pickedUp.from)})`)];
}

export function printProjects(out: Output, { projects, folders, leftOut }: Outputs['projects.list']): void {
  if (projects.length + folders.length + leftOut.length === 0) {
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
    stateOf(project),
  ]);
  if (rows.length > 0) out.table(rows, { head: ['Project', 'Own skills', 'Findings', 'Opt-ins'], right: [1, 2] });
  out.gap();
  out.table([
    ...folders.map((folder): Text[] => [
      'Follows',
      folder.path,
      folder.missing
        ? red('cannot be reached')
        : [optIns(folder), !folder.complete && yellow(' (too large to search to the end)')],
    ]),
    ...leftOut.map((folder) => ['Left out', folder]),
  ]);
  out.next(projects.some(({ findings }) => findings.length > 0) && [['status', '--all'], 'See the findings']);
}

export function printRepositories(out: Output, { folder, repositories, complete }: Outputs['projects.find']): void {
  out.line(`${count(repositories.length, 'repository', 'repositories')} under ${folder}`);
  out.table(
    repositories.map(({ path: at, skills, registered }) => [
      at,
      skills > 0 ? count(skills, 'skill') : '',
      registered ? dim('registered') : '',
    ]),
    { indent: 2 },
  );
  if (!complete) out.paragraph(yellow('The folder is too large to search to the end. Name a smaller one.'));
}
