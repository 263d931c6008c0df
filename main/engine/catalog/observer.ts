import path from 'node:path';
import { getOrCreate, groupBy } from '../../../shared/collections';
import { nameKey } from '../../../shared/text';
import { rootsFrom, type Start, type StartRoot } from '../../core/catalog/start';
import { settingAt, textsIn, valueAt } from '../../core/catalog/switches';
import type { Command, SeenRoot, Settings, View } from '../../core/catalog/view';
import { SKILL_FILE } from '../../core/tree';
import { commandsIn } from '../../disk/commands';
import { exists, namesIn, realPath, stat, unlessFailing } from '../../disk/files';
import { type Account, HarnessFiles, locate, locateAll } from '../../disk/harness-settings';
import { expandPath, type Host } from '../../disk/host';
import { installedPlugins, pluginFinder, pluginsAmong } from '../../disk/plugins';
import { type Familiar, type Guide, RootSurvey } from '../../disk/root-survey';
import { favouritesOf } from '../../disk/usage/counter';
import { repositoryOf } from '../../disk/working-tree';
import { type Harness, known } from '../../harnesses/harness';
import type { HarnessRoot } from '../../harnesses/roots';
import type { Index } from '../index';

export interface Options {
  /** Ties what is found to the library. */
  index?: Index;
  /** Read even the slots that the pass found in step. */
  thorough?: boolean;
  /** Passes over the library's other skills. */
  only?: ReadonlySet<string>;
  /** An earlier observer's surveys, and the name keys of what has changed since. */
  since?: { surveys: ReadonlyMap<string, RootSurvey>; changed: ReadonlySet<string> };
}

function startAt(given: string, host: Host): Start {
  const dir = realPath(given);
  const repository = repositoryOf(dir, host);
  // A linked worktree's own git folder is `<main checkout>/.git/worktrees/<name>`.
  const mainCheckout = /^(.*)[/\\]\.git[/\\]worktrees[/\\][^/\\]+$/.exec(repository?.gitFolder ?? '')?.[1];
  return { dir, home: realPath(host.home), gitRoot: repository?.root, mainCheckout };
}

function familiarTo(index: Index, thorough: boolean): Guide['familiar'] {
  return (place, name, real) => {
    // The library may link to a folder in a root by another name.
    const key = index.listing.keys.get(real ?? place) ?? nameKey(name);
    const skill = index.skills.get(key);
    if (!skill) return undefined;
    const isSource = skill.real === (real ?? place);
    const slot = isSource || real !== undefined ? undefined : index.slots(key).find((one) => one.path === place);
    if (!isSource && !slot) return undefined;

    const familiar: Familiar = {
      library: { key, current: slot?.inStep ?? true, ...(slot?.marks && { marks: slot.marks }) },
    };
    const summary = index.summary(key);
    const isMirror = slot?.method === 'mirror';
    if (summary && !thorough && !slot?.marks && familiar.library.current && (isMirror || !summary.irregular)) {
      familiar.content = { realFolder: isMirror ? place : skill.real, headers: summary.headers };
    }
    return familiar;
  };
}

function readsTwice(facts: Harness): boolean {
  return facts.sameName === 'all' && facts.mergesLinks === false;
}

/** Walking up through the home folder meets the user's roots again. They stay the user's, at the better rank. */
function eachOnce(searched: readonly StartRoot[]): StartRoot[] {
  return [...groupBy(searched, ({ root }) => root.path).values()].map((alike) => {
    const { root, certain } = alike.find((one) => one.root.scope === 'user') ?? alike[0]!;
    return { root: { ...root, rank: alike[0]!.root.rank }, certain };
  });
}

/** Gathers what decides the harnesses' catalogs, looking at each folder once. Make a new one to see later changes. */
export class Observer {
  /** By real path, with the entry's name for a survey of one. */
  readonly surveys = new Map<string, RootSurvey>();
  /** The keys of skills that may differ from what the earlier observer saw. */
  readonly touched = new Set<string>();
  private readonly bySpelling = new Map<string, RootSurvey | undefined>();
  readonly files: HarnessFiles;
  private readonly commands = new Map<string, Command[]>();
  private readonly guide: Guide;

  constructor(
    private readonly targets: readonly Account[],
    private readonly host: Host,
    private readonly options: Options = {},
  ) {
    const { index, only, thorough = false } = options;
    this.files = new HarnessFiles(host);
    this.guide = {
      nested: targets.some(({ facts }) => facts.nested === true),
      familiar: index ? familiarTo(index, thorough) : () => undefined,
      pluginAbove: pluginFinder(targets.flatMap(({ facts }) => known(facts.naming)?.pluginManifests ?? [])),
      ignores: only && ((name) => index!.skills.has(nameKey(name)) && !only.has(nameKey(name))),
    };
  }

  /** One per target, started in `dir`, or without it in a folder that has no skills above it. */
  views(dir?: string): View[] {
    const start = dir === undefined ? undefined : startAt(dir, this.host);
    return this.targets.map((target) => this.view(target, start));
  }

  private survey(root: string, only?: string): RootSurvey | undefined {
    const suffix = only === undefined ? '' : `\0${only}`;
    if (this.bySpelling.has(root + suffix)) return this.bySpelling.get(root + suffix);
    const real = unlessFailing(() => (stat(root)?.isDirectory() ? realPath(root) : undefined));
    let survey = real === undefined ? undefined : this.surveys.get(real + suffix);
    if (real !== undefined && !survey) {
      const { since } = this.options;
      const earlier = since?.surveys.get(real + suffix);
      survey = earlier ?? new RootSurvey(real, only).fill(this.guide);
      if (earlier && since) for (const key of earlier.update(this.guide, since.changed)) this.touched.add(key);
      this.surveys.set(real + suffix, survey);
    }
    this.bySpelling.set(root + suffix, survey);
    return survey;
  }

  /** The roots that its settings add. They follow the rules of its own root. */
  private extraRoots({ facts }: Account, own: HarnessRoot, settings: readonly Settings[]): StartRoot[] {
    const extra = known(facts.extraFolders);
    const firstOf = (scope: string): number => (scope === 'user' ? own.rank : 0) - 0.5;
    return (extra ? settings : []).flatMap(({ path: file, value, scope }) =>
      textsIn(valueAt(value, extra!.at))
        .filter((spelled) => (extra!.absolute ? path.isAbsolute(spelled) : !/^[!+-]|\*/.test(spelled)))
        .map((spelled) => {
          const folder = expandPath(spelled, this.host, path.dirname(file));
          const rank = extra!.first ? firstOf(scope) : facts.roots.length + 1;
          return { root: { ...own, path: folder, from: 'settings', own: false, scope, rank }, certain: true };
        }),
    );
  }

  private view(target: Account, start: Start | undefined): View {
    const { id, name, enabled, facts } = target;
    const { host, files } = this;
    const dir = start?.dir;
    const settings = files.settings(target, dir);
    const trusted = dir === undefined ? undefined : files.trust(target, dir);
    const own = target.roots.find((root) => root.own);
    const searched = [
      ...target.roots.map((root): StartRoot => ({ root, certain: true })),
      ...(start ? rootsFrom(facts, start, target.env) : []),
      ...(own ? this.extraRoots(target, own, settings) : []),
    ]
      .filter(({ unless }) => unless === undefined || !this.survey(unless))
      .sort((a, b) => a.root.rank - b.root.rank);
    const roots: SeenRoot[] = [];
    const unreadable: string[] = [];
    const see = (root: HarnessRoot, certain: boolean, more?: Partial<SeenRoot>, only?: string): void => {
      const survey = this.survey(root.path, only);
      if (survey?.unreadable) unreadable.push(root.path);
      const isFirstHand = root.spec.evidence.how !== 'reported' && (!root.spec.needsTrust || trusted !== undefined);
      if (survey) roots.push({ ...root, survey, trusted, certain: certain && isFirstHand, ...more });
    };
    for (const { root, certain } of readsTwice(facts) ? searched : eachOnce(searched)) see(root, certain);

    const commands = locateAll(target, host, known(facts.commands), dir).flatMap(({ path: folder, scope }) =>
      this.commandsIn(folder, scope),
    );
    const { prefixed, at: registry } = known(facts.plugins) ?? {};
    for (const { name: plugin, folder, paths } of own && registry ? this.pluginsOf(target, own, dir) : []) {
      const more = { scope: 'plugin', plugin, prefix: prefixed ? plugin : undefined } as const;
      for (const place of paths) {
        if (!exists(path.join(place, SKILL_FILE))) see({ ...own!, path: place }, true, more);
        else see({ ...own!, path: path.dirname(place) }, true, more, path.basename(place));
      }
      if (prefixed && known(facts.commands))
        commands.push(...this.commandsIn(path.join(folder, 'commands'), 'plugin', `${plugin}:`));
    }
    const indexes = [registry, known(facts.trust)?.file].flatMap((file) => (file ? locate(target, host, file) : []));
    const places = new Map<string, ReturnType<View['editable']>>();
    return {
      id,
      name,
      enabled,
      facts,
      roots,
      platform: host.platform,
      searched: [...new Set(searched.map(({ root }) => root.path))],
      settings,
      switches: files.switches(target, settings),
      editable: (scope) => getOrCreate(places, scope, () => files.editable(target, scope === 'user' ? undefined : dir)),
      commands,
      variable: (variable) => settingAt(settings, 'env', variable)?.toString() ?? host.env[variable],
      favourites: () => favouritesOf(target, host),
      unreadable: [...files.doubts([...settings.map((file) => file.path), ...indexes]), ...unreadable],
      bundled: this.bundled(target),
    };
  }

  private pluginsOf(target: Account, own: HarnessRoot, dir?: string): ReturnType<typeof installedPlugins> {
    const holders: string[] = [];
    for (const [entry, found] of this.survey(own.path)?.byEntry ?? [])
      if (found.some(({ parts }) => parts.length > 1)) holders.push(path.join(own.path, entry));
    return [...installedPlugins(this.files, target, dir), ...pluginsAmong(this.files, target, holders, dir)];
  }

  private commandsIn(folder: string, scope: Command['scope'], prefix = ''): Command[] {
    return getOrCreate(this.commands, folder, () => commandsIn(folder, scope, prefix));
  }

  /** The registry's names always count, since the harness deletes and rewrites its folder while it runs. */
  private bundled(target: Account): View['bundled'] {
    const { names = [], folder } = known(target.facts.bundled) ?? {};
    const bundled: View['bundled'] = new Map(names.map((name) => [name, undefined]));
    if (folder === undefined) return bundled;
    const at = locate(target, this.host, folder);
    for (const name of namesIn(at)) if (!name.startsWith('.')) bundled.set(name, path.join(at, name, SKILL_FILE));
    return bundled;
  }
}
