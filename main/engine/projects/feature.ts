import type { Config } from '../../../shared/config/config';
import { UserError } from '../../../shared/errors';
import type { Finding } from '../../../shared/findings/finding';
import { excludeFailed, projectMissing, unknownChoices } from '../../../shared/findings/projects';
import type { Step } from '../../../shared/status';
import { editProject, removeProject } from '../../disk/project-config';
import { projectsOf, type Project } from '../../disk/projects';
import type { Feature, Inspection, Upkeep } from '../feature';
import type { Action } from '../session';
import type { World } from '../world';
import { unknownIn, unchosen } from './chosen';
import { contextChoices, contextFindings } from './context-files';
import { keepExcluded } from './exclude';
import { ProjectMemory, type ProjectData } from './memory';
import { plannedShares, shareOwnSkills } from './share';
import { shareChoices, shareFindings } from './share-findings';
import { watchedPaths } from './watched';

/** What the projects' own files give rise to. It depends on no library skill. */
function fileFindings(world: World, projects: readonly Project[], data: ProjectData): Finding[] {
  return projects.flatMap((project) =>
    project.problem
      ? [projectMissing(project, project.problem)]
      : [...contextFindings(world, project), ...(project.share ? shareFindings(world, project, data) : [])],
  );
}

/** A change in a project asks for a full pass, so a save in the library need not look at the projects again. */
const lastFileFindings = new WeakMap<Config, Finding[]>();

function inspect({ world, changed }: Inspection): Finding[] {
  const projects = projectsOf(world.config, world.host, world.places);
  if (projects.length === 0) return [];
  const { data } = new ProjectMemory(world.places);
  const inFiles = (changed && lastFileFindings.get(world.config)) || fileFindings(world, projects, data);
  lastFileFindings.set(world.config, inFiles);
  const unknown = unknownIn(world);
  const inConfig = projects.flatMap((project) => {
    const { skills, sets } = unknown(project);
    return skills.length + sets.length > 0 ? unknownChoices(project, skills, sets) : [];
  });
  const failures = Object.entries(data.excludes).flatMap(([file, code]) => (code ? excludeFailed(file, code) : []));
  return [...inFiles, ...inConfig, ...failures];
}

function upkeep(world: World, tools: Upkeep): Step[] {
  const memory = new ProjectMemory(world.places);
  if (tools.dryRun) return plannedShares(world, memory.data, tools.history);
  const steps = [...(tools.changed ? [] : shareOwnSkills(world, memory, tools)), ...keepExcluded(world, memory)];
  memory.save();
  return steps;
}

/** A daemon's findings lag behind the disk until its watcher has spoken. */
function assertCurrent(world: World, { id, paths }: Finding): void {
  const projects = projectsOf(world.config, world.host, world.places);
  if (fileFindings(world, projects, new ProjectMemory(world.places).data).some((open) => open.id === id)) return;
  throw new UserError(`${paths.join(' or ')} has changed since it was shown. Look at it again.`);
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
      return { skills: unchosen(current.skills, skills), sets: unchosen(current.sets, sets) };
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
    assertCurrent(action.world, finding);
    return choicesFor(finding).resolve(action, finding, input, session);
  },
};
