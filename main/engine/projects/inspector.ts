import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import type { Finding, FindingOf } from '../../../shared/findings/finding';
import { linkStubs, projectsMissing, unknownChoices } from '../../../shared/findings/projects';
import { abridged, count } from '../../../shared/text';
import { editEveryProject, removeProject } from '../../disk/project-config';
import { hasOptIns, type Project, reach } from '../../disk/projects';
import { gitRoot } from '../../disk/working-tree';
import type { Action } from '../action/action';
import type { Index } from '../index';
import type { Inspector } from '../inspection';
import type { Engine } from '../instance';
import { unchosen, unknownIn } from './chosen';
import { noticeComings } from './comings';
import { contextFindings } from './context-files';
import { planLinks, stubsIn, withoutEffectsOfStubs } from './link-stubs';
import { withoutWorktreeRepeats } from './repeats';
import { watchedPaths } from './watched';

/** The projects and followed folders that have an entry in the config. */
const entriesIn = ({ layout }: Index): Project[] => [
  ...layout.projects.filter(({ pickedUp }) => !pickedUp),
  ...layout.pickings.folders,
];

/** The outermost folder that cannot be reached, such as the disk that several projects are on. */
function lostAbove(folder: string): string {
  const above = path.dirname(folder);
  return above !== folder && reach(above).problem ? lostAbove(above) : folder;
}

function missing(index: Index): Finding[] {
  const lost = entriesIn(index).filter(({ problem }) => problem);
  const byCause = groupBy(lost, ({ path: at, problem }) => problem + lostAbove(at));
  return [...byCause.values()].map((some) => projectsMissing(some, some[0]!.problem!));
}

function inFilesOf(index: Index): Finding[] {
  const { host, layout, state } = index;
  const present = layout.projects.filter(({ problem }) => !problem);
  const byPath = new Map(layout.projects.map((project) => [project.path, project]));
  const mainOf = (project: Project): Project =>
    (project.pickedUp?.as === 'worktree' && byPath.get(project.pickedUp.from)) || project;
  // A repository that was only cloned into a followed folder may be anyone's, and its faults are its authors'.
  const isChosen = (project: Project): boolean => !mainOf(project).pickedUp || hasOptIns(project);
  // A worktree gets the cure for a context file from its repository, by a merge.
  const context = present.flatMap((project) =>
    project.pickedUp?.as === 'worktree' ? [] : contextFindings(index, project),
  );
  const families = groupBy(present, (project) => gitRoot(mainOf(project).real, host));
  const stubbed = [...families.values()].flatMap((family) => {
    const stubs = family.flatMap((project) => stubsIn(index, project));
    const linkable = host.platform !== 'win32' && !stubs.some((stub) => state.memory.linkless[path.dirname(stub.path)]);
    return stubs.length > 0 ? linkStubs(mainOf(family[0]!), stubs, { linkable, isChosen: family.some(isChosen) }) : [];
  });
  return [...missing(index), ...stubbed, ...context];
}

function inConfig(index: Index): Finding[] {
  const unknown = unknownIn(index);
  const asking = entriesIn(index)
    .map((entry) => ({ ...entry, ...unknown(entry) }))
    .filter(({ skills, sets }) => skills.length + sets.length > 0);
  return asking.length > 0 ? [unknownChoices(asking)] : [];
}

export function projectInspector(engine: Engine): Inspector {
  let inFiles: Finding[] = [];
  return {
    inspect({ index, changed }) {
      // A change in a project asks for a full pass, so a save in the library need not look at the projects again.
      if (!changed) inFiles = inFilesOf(index);
      return [...inFiles, ...inConfig(index)];
    },
    revise: ({ layout }, findings) => withoutWorktreeRepeats(withoutEffectsOfStubs(findings), layout.projects),
    watched: watchedPaths,
    start: () => noticeComings(engine),
  };
}

export function planProjectChoice(action: Action, { kind, paths }: FindingOf<'project'>): void {
  const { index } = action;
  if (kind === 'project-link-stub') {
    action.label = `Make ${paths.length > 1 ? count(paths.length, 'link') : `${paths[0]} a link`}`;
    return planLinks(action, paths);
  }
  action.label = `${kind === 'project-missing' ? 'Unregister' : 'Tidy the skills chosen for'} ${abridged(paths)}`;
  action.editConfig((document) => {
    if (kind === 'project-missing') {
      for (const folder of paths)
        for (const entry of ['path', 'under'] as const) removeProject(document, folder, index, entry);
      return;
    }
    editEveryProject(document, (current) => {
      const { skills, sets } = unknownIn(index)(current);
      return { skills: unchosen(current.skills, skills), sets: unchosen(current.sets, sets) };
    });
  });
}
