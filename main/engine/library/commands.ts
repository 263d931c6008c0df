import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import { allPaths, skillFileOf, type Tree } from '../../core/tree';
import { storedActions } from '../../disk/actions';
import { expandPath } from '../../disk/host';
import { isSkillFolder } from '../../disk/library';
import { listLocal, readLocal } from '../../disk/local-files';
import { readTree } from '../../disk/tree';
import { act } from '../action/act';
import { planUndo } from '../action/undo';
import type { Sides } from '../feature';
import type { Keeper } from '../keeper';
import type { Handlers } from '../session';
import { ensureConfig, firstConfig } from '../sync/init';
import { skillNamed } from '../sync/settings';
import { localVersionsOf, storedTree, versionsOf } from './history';
import { candidatesIn, planImport, supposedPicture } from './import';
import { planResolve } from './resolve';
import { planRestore } from './restore';
import { comparisonOf, findingFor, sidesFor } from './sides';

export const commands: Handlers<'library', Keeper> = {
  async 'library.candidates'(keeper, choice) {
    const { world } = await keeper.look();
    const isFirstRun = keeper.picture!.configText === undefined;
    const picture = isFirstRun
      ? await keeper.inTurn(() => supposedPicture(keeper, firstConfig(keeper.host, keeper.places, choice)))
      : keeper.picture!;
    return { candidates: candidatesIn(picture, world) };
  },

  async 'library.import'(keeper, { dryRun, paths, all }) {
    const isPreview = !all && !paths?.length;
    let planned: ReturnType<typeof planImport> | undefined;
    const outcome = await keeper.act(dryRun || isPreview, async (action) => {
      ensureConfig(action);
      const picture =
        action.picture.configText === undefined && action.configText
          ? await supposedPicture(keeper, action.configText)
          : action.picture;
      if (picture.hold)
        throw new UserError(`Nothing can be imported while writes are on hold. ${action.findings[0]?.message ?? ''}`);
      planned = planImport(action, picture, { paths, all: all || isPreview });
    });
    return { ...outcome, ...planned! };
  },

  async 'library.compare'({ host }, { left, right }) {
    const side = (typed: string): Sides['left'] => {
      const folder = expandPath(typed, host, process.cwd());
      if (!isSkillFolder(folder)) throw new UserError(`${folder} is not a skill.`);
      return { label: path.dirname(folder), path: folder, tree: readTree(folder, host) };
    };
    return comparisonOf({ left: side(left), right: side(right) }, false);
  },

  async 'library.diff'(keeper, { id }) {
    const finding = findingFor((await keeper.look()).findings, id);
    return { finding, ...comparisonOf(await sidesFor(keeper, finding), finding.choices.includes('merge')) };
  },

  'library.resolve': (keeper, input) =>
    act(keeper, input.dryRun ?? false, (action) => planResolve(keeper, action, input), input.choice === 'restore'),

  async 'library.skill'(keeper, input) {
    const world = await keeper.glance();
    const skill = skillNamed(world, input.skill);
    const tree = readTree(skill.path, keeper.host);
    return {
      name: skill.name,
      path: skill.path,
      text: tree.get(skillFileOf(tree) ?? '')?.bytes.toString() ?? '',
      files: allPaths(tree).map((file) => ({
        path: file,
        size: tree.get(file)!.size,
        executable: tree.get(file)!.executable,
      })),
      slots: world.slots(skill.key).map(({ path: file, method, harnesses }) => ({ path: file, method, harnesses })),
    };
  },

  async 'library.history'(keeper, { skill, limit }) {
    await keeper.glance();
    const actions = [...storedActions(keeper.places.state.path)]
      .filter(({ changes }) => skill === undefined || changes.some(({ name }) => nameKey(name) === nameKey(skill)))
      .map(({ label, at }) => ({ label, at: new Date(at).toISOString() }));
    const local = skill === undefined ? [] : localVersionsOf(keeper, skill, limit);
    return { versions: versionsOf(keeper, skill, limit), local, actions };
  },

  async 'library.version'(keeper, input) {
    const world = await keeper.glance();
    const {
      entry: { version },
      tree,
      isLocal,
    } = storedTree(keeper, input.skill, input.version);
    const skill = world.skills.get(nameKey(input.skill));
    const folder = skill?.path ?? path.join(world.library.path, input.skill);
    const read = (at: string): Tree =>
      isLocal ? readLocal(at, listLocal(at, [...tree.keys()]), keeper.host).files : readTree(at, keeper.host);
    const left = { label: 'Library now', path: folder, tree: skill ? read(skill.path) : new Map() };
    return comparisonOf({ left, right: { label: `Version ${version.slice(0, 8)}`, path: folder, tree } }, false);
  },

  'library.restore': (keeper, { dryRun, skill, version }) =>
    keeper.act(dryRun, (action) => planRestore(keeper, action, skill, version)),
  'library.undo': (keeper, { dryRun }) => keeper.act(dryRun, (action) => planUndo(keeper, action)),

  'library.forget': async (keeper, { dryRun = false, skill }) => ({
    dryRun,
    ...(await (await import('./forget')).forget(keeper, skill, dryRun)),
  }),
};
