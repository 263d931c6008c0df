import type { Finding } from '../../../shared/findings/finding';
import { excludeFailed, projectMissing, unknownChoices } from '../../../shared/findings/projects';
import type { Step } from '../../../shared/status';
import { editProject, removeProject } from '../../disk/project-config';
import { projectsOf } from '../../disk/projects';
import type { Feature, Inspection, Upkeep } from '../feature';
import type { Action } from '../session';
import type { World } from '../world';
import { unknownIn, without } from './chosen';
import { contextChoices, contextFindings } from './context-files';
import { keepExcluded } from './exclude';
import { ProjectMemory } from './memory';
import { plannedShares, shareOwnSkills } from './share';
import { shareChoices, shareFindings } from './share-findings';
import { watchedPaths } from './watched';

function inspect({ world }: Inspection): Finding[] {
  const projects = projectsOf(world.config, world.host, world.places);
  if (projects.length === 0) return [];
  const { data } = new ProjectMemory(world.places);
  const unknown = unknownIn(world);
  const failures = Object.entries(data.excludes).flatMap(([file, code]) => (code ? excludeFailed(file, code) : []));
  const found = projects.flatMap((project) => {
    if (project.problem) return [projectMissing(project, project.problem)];
    const { skills, sets } = unknown(project);
    return [
      ...(skills.length + sets.length > 0 ? [unknownChoices(project, skills, sets)] : []),
      ...contextFindings(world, project),
      ...(project.share ? shareFindings(world, project, data) : []),
    ];
  });
  return [...found, ...failures];
}

function upkeep(world: World, tools: Upkeep): Step[] {
  const memory = new ProjectMemory(world.places);
  if (tools.dryRun) return plannedShares(world, memory.data, tools.history);
  const steps = [...shareOwnSkills(world, memory, tools), ...keepExcluded(world, memory)];
  memory.save();
  return steps;
}

function unregister(action: Action, folder: string): void {
  action.editConfig((document) => removeProject(document, folder, action.world));
  action.label = `Unregister ${folder}`;
}

function dropUnknown(action: Action, folder: string): void {
  const { world } = action;
  action.editConfig((document) =>
    editProject(document, folder, world, (current) => {
      const { skills, sets } = unknownIn(world)(current);
      return { skills: without(current.skills, skills), sets: without(current.sets, sets) };
    }),
  );
  action.label = `Tidy the skills chosen for ${folder}`;
}

const choicesFor = ({ kind }: Finding): typeof shareChoices =>
  kind.startsWith('context-') ? contextChoices : shareChoices;

export const feature: Feature = {
  inspect,
  upkeep,
  watched: watchedPaths,
  compare: (world, finding, session) => choicesFor(finding).compare(world, finding, session),
  resolve(action, finding, input, session) {
    if (finding.kind === 'project-missing') return unregister(action, finding.paths[0]!);
    if (finding.kind === 'project-unknown-skill') return dropUnknown(action, finding.paths[0]!);
    return choicesFor(finding).resolve(action, finding, input, session);
  },
};
