import path from 'node:path';
import { UserError } from '../../../shared/errors';
import { nameKey } from '../../../shared/text';
import { allPaths, skillFileOf, type Tree } from '../../core/tree';
import { storedActions, summaryOf } from '../../disk/actions';
import { isSkillHistory } from '../../disk/history';
import { expandPath } from '../../disk/host';
import { isSkillFolder } from '../../disk/library';
import { listLocal, readLocal } from '../../disk/local-files';
import { isLibraryMove } from '../../disk/transfer';
import { readTree } from '../../disk/tree';
import { act } from '../action/act';
import { Action } from '../action/action';
import { comparisonOf, type Side } from '../action/settle';
import { actionNamed, planUndo } from '../action/undo';
import type { Handlers } from '../instance';
import { ensureConfig, firstConfig } from '../settings/init';
import { skillNamed } from '../settings/settings';
import { localVersionsOf, storedTree, versionsOf } from './history';
import { candidatesIn, planImport } from './import';
import { findingFor, planResolve, sidesOf } from './resolve';
import { planRestore } from './restore';

export const commands: Handlers<'library'> = {
  async 'library.candidates'(engine, choice) {
    const { index } = await engine.look();
    const config = index.configText === undefined && firstConfig(engine.host, engine.places, choice);
    return { candidates: candidatesIn(config ? await engine.inTurn(() => engine.indexFor(config)) : index) };
  },

  async 'library.import'(given, input) {
    const { paths, all } = input;
    const isPreview = !all && !paths?.length;
    let planned: ReturnType<typeof planImport> | undefined;
    const outcome = await act(given, { ...input, dryRun: input.dryRun || isPreview }, async (action, engine) => {
      ensureConfig(action);
      const isFirstRun = action.index.configText === undefined && action.configText;
      const index = isFirstRun ? await engine.indexFor(action.configText!) : action.index;
      planned = planImport(action, index, { paths, all: all || isPreview });
    });
    return { ...outcome, ...planned! };
  },

  async 'library.compare'({ host }, { left, right }) {
    const side = (typed: string): Side => {
      const folder = expandPath(typed, host, process.cwd());
      if (!isSkillFolder(folder)) throw new UserError(`${folder} is not a skill.`);
      return { label: path.dirname(folder), path: folder, tree: readTree(folder, host) };
    };
    return comparisonOf({ ours: side(left), theirs: side(right) });
  },

  async 'library.diff'(engine, { id }) {
    const { index, findings } = await engine.look();
    const finding = findingFor(findings, id);
    return {
      finding,
      ...comparisonOf(await sidesOf(new Action(index, findings), finding), finding.choices.includes('merge')),
    };
  },

  async 'library.resolve'(engine, input) {
    const { id, choice, dryRun } = input;
    const mayTrim = choice === 'make-manual' || choice === 'switch-off';
    const isTrim = mayTrim && findingFor((await engine.look()).findings, id).cause === 'budget';
    // Logs can be large, so they are read before the lock is taken.
    const reader = isTrim ? engine.part((await import('../catalog/usage')).UsageReader) : undefined;
    const usage = await reader?.usage({ keeps: !dryRun });
    return act(engine, input, (action) => planResolve(action, { ...input, usage }), {
      despiteConfig: choice === 'restore',
    });
  },

  async 'library.skill'(engine, input) {
    const index = await engine.glance([input.skill]);
    const skill = skillNamed(index, input.skill);
    const tree = readTree(skill.path, engine.host);
    return {
      name: skill.name,
      path: skill.path,
      text: tree.get(skillFileOf(tree) ?? '')?.bytes.toString() ?? '',
      files: allPaths(tree).map((file) => ({
        path: file,
        size: tree.get(file)!.size,
        executable: tree.get(file)!.executable,
      })),
      slots: index.slots(skill.key).map(({ path: file, method, harnesses }) => ({ path: file, method, harnesses })),
    };
  },

  async 'library.history'(engine, { skill, limit }) {
    const index = await engine.glance(skill === undefined ? undefined : [skill]);
    const actions = [...storedActions(engine.places.state.path)]
      .filter(({ changes }) => skill === undefined || changes.some(({ name }) => nameKey(name) === nameKey(skill)))
      .map(summaryOf);
    const local = skill === undefined ? [] : localVersionsOf(index, skill, limit);
    return { versions: versionsOf(index, skill, limit), local, actions };
  },

  async 'library.version'(engine, input) {
    const index = await engine.glance([input.skill]);
    const {
      entry: { version },
      tree,
      isLocal,
    } = storedTree(index, input.skill, input.version);
    const skill = index.skills.get(nameKey(input.skill));
    const folder = skill?.path ?? path.join(index.library.path, input.skill);
    const read = (at: string): Tree =>
      isLocal ? readLocal(at, listLocal(at, [...tree.keys()]), engine.host).files : readTree(at, engine.host);
    const ours = { label: 'Library now', path: folder, tree: skill ? read(skill.path) : new Map() };
    return comparisonOf({ ours, theirs: { label: `Version ${version.slice(0, 8)}`, path: folder, tree } });
  },

  'library.restore': (engine, input) =>
    act(engine, input, (action) => planRestore(action, input.skill, input.version), { about: [input.skill] }),

  'library.actions': async ({ places }) => ({ actions: [...storedActions(places.state.path)].map(summaryOf) }),

  async 'library.undo'(engine, input) {
    const folder = engine.places.state.path;
    engine.checkConfig();
    const { id, changes, transfers = [] } = actionNamed(folder, input.id);
    const names = changes.flatMap(({ name, item }) => item ?? (isSkillHistory(name) ? name : []));
    const about = transfers.some(isLibraryMove) ? undefined : names;
    return act(engine, input, (action) => planUndo(action, actionNamed(folder, id)), { about });
  },

  'library.forget': async (engine, { dryRun = false, skill }) => ({
    dryRun,
    ...(await (await import('./forget')).forget(engine, skill, dryRun)),
  }),
};
