import path from 'node:path';
import { getOrCreate, groupBy, valueAt } from '../../../shared/collections';
import { nameKey } from '../../../shared/text';
import { rootsFrom, type Start, type StartRoot } from '../../core/catalog/start';
import { settingAt, textsIn } from '../../core/catalog/switches';
import type { Command, SeenRoot, Settings, View } from '../../core/catalog/view';
import { SKILL_FILE } from '../../core/tree';
import { commandsIn } from '../../disk/commands';
import { exists, namesIn, realPath, stat, unlessFailing } from '../../disk/files';
import { type Account, HarnessFiles, locate, locateAll } from '../../disk/harness-settings';
import { expandPath, type Host } from '../../disk/host';
import { installedPlugins, pluginsAmong } from '../../disk/plugins';
import { type Guide, RootSurvey } from '../../disk/root-survey';
import { favouritesOf } from '../../disk/usage/counter';
import { repositoryOf } from '../../disk/working-tree';
import { type Harness, known } from '../../harnesses/harness';
import type { HarnessRoot } from '../../harnesses/roots';
import type { Index } from '../index';
import { guideFor } from './guide';
import type { KeptSurveys } from './kept';

export interface Options {
  /** Ties what is found to the library. */
  index?: Index;
  /** Read even the slots that the pass found in step. */
  thorough?: boolean;
  /** Leaves out every entry that has the name of a library skill. */
  withoutLibrary?: boolean;
  /** Takes the surveys from here, in place of making its own. */
  kept?: KeptSurveys;
}

function startAt(given: string, host: Host): Start {
  const dir = realPath(given);
  const repository = repositoryOf(dir, host);
  // A linked worktree's own git folder is `<main checkout>/.git/worktrees/<name>`.
  const mainCheckout = /^(.*)[/\\]\.git[/\\]worktrees[/\\][^/\\]+$/.exec(repository?.gitFolder ?? '')?.[1];
  return { dir, home: realPath(host.home), gitRoot: repository?.root, mainCheckout };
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
  private readonly surveys = new Map<string, RootSurvey>();
  private readonly bySpelling = new Map<string, RootSurvey | undefined>();
  readonly files: HarnessFiles;
  private readonly commands = new Map<string, Command[]>();
  private readonly guide: Guide;

  constructor(
    private readonly targets: readonly Account[],
    private readonly host: Host,
    private readonly options: Options = {},
  ) {
    const { index, thorough, withoutLibrary } = options;
    this.files = new HarnessFiles(host);
    this.guide = guideFor(targets, index, thorough);
    if (withoutLibrary) this.guide.passesOver = (_root, name) => index?.skills.has(nameKey(name)) ?? false;
  }

  /** One per target, started in `dir`, or without it in a folder that has no skills above it. */
  views(dir?: string): View[] {
    const start = dir === undefined ? undefined : startAt(dir, this.host);
    const views = this.targets.map((target) => this.view(target, start));
    this.options.kept?.examineNamedIn(views);
    return views;
  }

  private survey(root: string, only?: string): RootSurvey | undefined {
    const suffix = only === undefined ? '' : `\0${only}`;
    if (this.bySpelling.has(root + suffix)) return this.bySpelling.get(root + suffix);
    const real = unlessFailing(() => (stat(root)?.isDirectory() ? realPath(root) : undefined));
    const own = (at: string): RootSurvey =>
      getOrCreate(this.surveys, at + suffix, () => new RootSurvey(at, only).fill(this.guide));
    const survey = real === undefined ? undefined : (this.options.kept?.of(real, only) ?? own(real));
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
      const isCrowded = survey && this.options.kept?.isCrowded(survey.real);
      if (survey) roots.push({ ...root, survey, isCrowded, trusted, certain: certain && isFirstHand, ...more });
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
