import { UserError } from '../../../shared/errors';
import { realPath } from '../../disk/files';
import { findRepositories } from '../../disk/find-repositories';
import { isAtOrInside } from '../../disk/host';
import { act } from '../action/act';
import type { Handlers } from '../instance';
import { absolute, existingFolder, projectsNow } from './folder';
import { ownSkills } from './own-skills';
import { planAdd, planConfigure, planRemove } from './register';
import { rootsOf } from './roots';
import { listProjects } from './status';

export const commands: Handlers<'projects'> = {
  async 'projects.list'(engine) {
    const { index, findings } = await engine.look();
    return listProjects(index, findings);
  },

  async 'projects.find'(engine, input) {
    const index = await engine.glance();
    const folder = absolute(input.folder, index);
    existingFolder(folder);
    const { found, complete } = await findRepositories(folder, index.host);
    const known = new Set(projectsNow(index).map(({ real }) => real));
    const repositories = found
      .map((at) => ({ at, real: realPath(at) }))
      .filter(({ real }) => !isAtOrInside(real, index.library.real))
      .map(({ at, real }) => ({
        path: at,
        registered: known.has(real),
        skills: ownSkills(index, { real }, rootsOf(index, { real })).skills.size,
      }));
    return { folder, repositories, complete };
  },

  async 'projects.add'(engine, input) {
    const { paths, under = [] } = input;
    if (paths.length + under.length === 0) throw new UserError('There is no repository to register. Name a folder.');
    const searched = new Map<string, string[]>();
    for (const folder of under.map((typed) => absolute(typed, engine))) {
      existingFolder(folder);
      searched.set(folder, (await findRepositories(folder, engine.host)).found);
    }
    return act(engine, input, (action) => planAdd(action, input, searched));
  },

  'projects.remove': (engine, input) => act(engine, input, (action) => planRemove(action, input)),

  'projects.configure': (engine, input) => act(engine, input, (action) => planConfigure(action, input)),
};
