import type { Finding, FindingOf } from '../../../shared/findings/finding';
import { projectMissing, unknownChoices } from '../../../shared/findings/projects';
import { editProject, removeProject } from '../../disk/project-config';
import type { Action } from '../action/action';
import type { Inspector } from '../inspection';
import type { Engine } from '../instance';
import { unchosen, unknownIn } from './chosen';
import { noticeComings } from './comings';
import { contextFindings } from './context-files';
import { watchedPaths } from './watched';

export function projectInspector(engine: Engine): Inspector {
  let inFiles: Finding[] = [];
  return {
    inspect({ index, changed }) {
      const { projects } = index.layout;
      // A change in a project asks for a full pass, so a save in the library need not look at the projects again.
      if (!changed)
        inFiles = projects.flatMap((project) =>
          project.problem
            ? project.pickedUp
              ? []
              : projectMissing(project, project.problem)
            : contextFindings(index, project),
        );
      const unknown = unknownIn(index);
      const inConfig = projects.flatMap((project) => {
        const { skills, sets } = unknown(project);
        return skills.length + sets.length > 0 ? unknownChoices(project, skills, sets) : [];
      });
      return [...inFiles, ...inConfig];
    },
    watched: watchedPaths,
    start: () => noticeComings(engine),
  };
}

export function planProjectChoice(action: Action, { kind, project }: FindingOf<'project'>): void {
  const { index } = action;
  action.label = kind === 'project-missing' ? `Unregister ${project}` : `Tidy the skills chosen for ${project}`;
  action.editConfig((document) => {
    if (kind === 'project-missing') return removeProject(document, project, index);
    editProject(document, project, index, (current) => {
      const { skills, sets } = unknownIn(index)(current);
      return { skills: unchosen(current.skills, skills), sets: unchosen(current.sets, sets) };
    });
  });
}
