import path from 'node:path';
import { GUIDE } from '../../../shared/guide';
import type { Finding } from '../../../shared/findings/finding';
import type { Outcome } from '../../../shared/status';
import { kindOf } from '../../../shared/kinds';
import { nameKey } from '../../../shared/text';
import { isLibraryKey } from '../../core/item-keys';
import { allPaths, asSkill, SKILL_FILE, skillBytes, skillFileOf, type Tree } from '../../core/tree';
import { storedActions, summaryOf } from '../../disk/actions';
import { isSkillHistory } from '../../disk/history';
import { expandPath } from '../../disk/host';
import { isSkillFolder } from '../../disk/library';
import { listLocal, readLocal } from '../../disk/local-files';
import { isLibraryMove } from '../../disk/transfer';
import { readTree } from '../../disk/tree';
import { act, type WriteRequest } from '../action/act';
import { Action } from '../action/action';
import { comparisonOf, type Side } from '../action/settle';
import { actionNamed, planUndo } from '../action/undo';
import type { Engine, Handlers } from '../instance';
import type { Index } from '../index';
import { itemDetail, itemSide, planItemRestore } from '../items/commands';
import { itemNameOf, textOfTree } from '../items/documents';
import { itemCandidatesIn } from '../items/import';
import { slashCommandsIn } from '../items/slash-commands';
import { ensureConfig, firstConfig } from '../settings/init';
import { suggestLibraries } from '../settings/library-folder';
import { skillNamed } from '../settings/settings';
import { planChoices } from './choose';
import { localVersionsOf, type Recalled, removedSkills, storedTree, versionsOf } from './history';
import { candidatesIn, planImport } from './import';
import { offerAt } from './offers';
import { type Choice, copyAt, findingFor, sidesOf } from './resolve';
import { planRestore } from './restore';

/** The index, or before there is a config, the one that the installed harnesses would give. */
async function setUpOrNot(engine: Engine): Promise<Index> {
  const index = await engine.glance([]);
  if (index.configText !== undefined) return index;
  return engine.inTurn(() => engine.indexFor(firstConfig(engine.host, engine.places, {})));
}

async function resolve(engine: Engine, request: WriteRequest, choices: readonly Choice[]): Promise<Outcome> {
  const [first] = choices;
  if (choices.length === 1 && (first!.choice === 'update' || first!.choice === 'sync')) {
    const finding = findingFor(await everyFinding(engine), first!.id);
    if (finding.cause === 'source' && finding.choices.includes(first!.choice))
      return (await import('../sources/choices')).runSourceChoice(engine, finding, request);
  }
  const trims = choices.filter(({ choice }) => choice === 'make-manual' || choice === 'switch-off');
  const known = trims.length > 0 ? await everyFinding(engine) : [];
  const isTrim = trims.some(({ id }) => findingFor(known, id).cause === 'budget');
  // Logs can be large, so they are read before the lock is taken.
  const reader = isTrim ? engine.part((await import('../catalog/usage')).UsageReader) : undefined;
  const usage = await reader?.usage({ keeps: !request.dryRun });
  const inputs = choices.map((choice) => ({ ...choice, usage }));
  // What a finding asks to be checked again may be anywhere.
  if (choices.some(({ choice }) => choice === 'retry')) engine.invalidate();
  return act(engine, request, (action, running) => planChoices(action, running, inputs), {
    despiteConfig: choices.some(({ choice }) => choice === 'restore'),
  });
}

/** Open or dismissed. */
async function everyFinding(engine: Engine): Promise<Finding[]> {
  await engine.look();
  return Object.values(await engine.sorted()).flat();
}

export const commands: Handlers<'library'> = {
  async 'library.candidates'(engine, choice) {
    const { index } = await engine.look();
    const config = index.configText === undefined && firstConfig(engine.host, engine.places, choice);
    const meant = config ? await engine.inTurn(() => engine.indexFor(config)) : index;
    return {
      candidates: await candidatesIn(engine, meant),
      items: itemCandidatesIn(meant),
      commands: slashCommandsIn(meant),
      libraries: config || index.skills.size === 0 ? suggestLibraries(index) : [],
    };
  },

  async 'library.offer'(engine, input) {
    const folder = expandPath(input.path, engine.host, engine.host.home);
    if (isSkillFolder(folder)) return offerAt(engine, folder);
    const { name, path: file, tree } = copyAt(await setUpOrNot(engine), input.path);
    const text = textOfTree(tree)!;
    const { scanSkill } = await import('../../checks/scan');
    const { risk, riskScore, findings } = scanSkill({ name: name!, path: file, tree: asSkill(text) });
    return { name: name!, path: file, text, files: [...tree.keys()], risk, riskScore, findings };
  },

  async 'library.import'(given, input) {
    const isPreview = !input.all && !input.paths?.length;
    let planned: Awaited<ReturnType<typeof planImport>> | undefined;
    const outcome = await act(given, { ...input, dryRun: input.dryRun || isPreview }, async (action, engine) => {
      ensureConfig(action);
      const isFirstRun = action.index.configText === undefined && action.configText;
      const index = isFirstRun ? await engine.indexFor(action.configText!) : action.index;
      planned = await planImport(action, engine, index, { ...input, all: input.all || isPreview });
    });
    return { ...outcome, ...planned! };
  },

  async 'library.new'(engine, input) {
    const [{ planNew }, name] = [await import('./create'), input.name.trim()];
    let file = '';
    const plan = (action: Action): void => void (file = planNew(action, { ...input, name }));
    const outcome = await act(engine, input, plan, { about: [name].filter(isLibraryKey) });
    return { ...outcome, skill: name, file };
  },

  async 'library.guide'(engine, input) {
    const { planGuide } = await import('./create');
    return act(engine, input, planGuide, { about: [GUIDE] });
  },

  async 'library.rename'(engine, input) {
    const [{ planRename }, name] = [await import('./rename'), input.name.trim()];
    const about = [input.skill, name].filter(isLibraryKey);
    return { ...(await act(engine, input, (action) => planRename(action, input.skill, name), { about })), skill: name };
  },

  'library.search': async (engine, { text }) => (await import('./search')).search(await engine.glance([]), text),

  'library.removed': async (engine) => ({ skills: removedSkills(await engine.glance([])) }),

  async 'library.compare'(engine, { left, right }) {
    const index = await setUpOrNot(engine);
    return comparisonOf({ ours: copyAt(index, left), theirs: copyAt(index, right) });
  },

  async 'library.diff'(engine, { id }) {
    const findings = await everyFinding(engine);
    const finding = findingFor(findings, id);
    const sides = await sidesOf(new Action(engine.index, findings), finding);
    return { finding, ...comparisonOf(sides, finding.choices.includes('merge')) };
  },

  'library.resolve': (engine, input) => resolve(engine, input, [input]),

  'library.resolveAll': (engine, input) => resolve(engine, input, input.choices),

  async 'library.skill'(engine, input) {
    const index = await engine.glance([input.skill]);
    const item = itemNameOf(index, input.skill);
    if (item) return itemDetail(index, item);
    const skill = skillNamed(index, input.skill);
    const tree = readTree(skill.path, engine.host);
    return {
      name: skill.name,
      path: skill.path,
      file: path.join(skill.path, skillFileOf(tree) ?? SKILL_FILE),
      text: skillBytes(tree).toString(),
      files: allPaths(tree).map((file) => ({
        path: file,
        size: tree.get(file)!.size,
        executable: tree.get(file)!.executable,
      })),
      slots: index.slots(skill.key).map(({ path: file, method, harnesses }) => ({ path: file, method, harnesses })),
    };
  },

  async 'library.history'(engine, { skill: typed, limit }) {
    const index = await engine.glance(typed === undefined ? undefined : [typed]);
    const skill = typed && (itemNameOf(index, typed) ?? typed);
    const actions = [...storedActions(engine.places.state.path)]
      .filter(
        ({ changes }) =>
          skill === undefined ||
          changes.some(({ name, item = '' }) => nameKey(kindOf(item) ? item : name) === nameKey(skill)),
      )
      .map(summaryOf);
    const local = skill === undefined ? [] : localVersionsOf(index, skill, limit);
    return { versions: versionsOf(index, skill, limit), local, actions };
  },

  async 'library.version'(engine, input) {
    const index = await engine.glance([input.skill]);
    const item = itemNameOf(index, input.skill);
    if (item)
      return comparisonOf({ ours: itemSide(index, item, input.against), theirs: itemSide(index, item, input.version) });
    const stored = storedTree(index, input.skill, input.version);
    const skill = index.skills.get(nameKey(input.skill));
    const folder = skill?.path ?? path.join(index.library.path, input.skill);
    const read = (at: string): Tree =>
      stored.isLocal
        ? readLocal(at, listLocal(at, [...stored.tree.keys()]), engine.host).files
        : readTree(at, engine.host);
    const sideOf = ({ entry, tree }: Recalled): Side => ({
      label: `Version ${entry.version.slice(0, 8)}`,
      path: folder,
      tree,
    });
    const ours =
      input.against === undefined
        ? { label: 'Library now', path: folder, tree: skill ? read(skill.path) : new Map() }
        : sideOf(storedTree(index, input.skill, input.against));
    return comparisonOf({ ours, theirs: sideOf(stored) });
  },

  'library.restore': (engine, input) =>
    act(
      engine,
      input,
      (action) => {
        const item = itemNameOf(action.index, input.skill);
        (item ? planItemRestore : planRestore)(action, item ?? input.skill, input.version);
      },
      { about: [input.skill] },
    ),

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
