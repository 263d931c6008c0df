import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import { nameKey } from '../../../shared/text';
import { rootsFrom, type Start, type StartRoot } from '../../core/catalog/start';
import { type Settings, switchesOf } from '../../core/catalog/switches';
import type { SeenRoot, View } from '../../core/catalog/view';
import { SKILL_FILE } from '../../core/tree';
import { namesIn, realPath, stat, unlessFailing } from '../../disk/files';
import { pluginFinder, SettingsReader } from '../../disk/harness-settings';
import type { Host } from '../../disk/host';
import { type Familiar, type Guide, RootSurvey } from '../../disk/root-survey';
import { repositoryOf } from '../../disk/working-tree';
import { type Harness, known } from '../../harnesses/harness';
import { type HarnessRoot, relocate, withOwnRoot } from '../../harnesses/roots';
import type { Index } from '../index';
import type { Target } from '../index/layout';

export type ObservedHarness = Pick<Target, 'id' | 'name' | 'enabled' | 'facts' | 'env' | 'roots'>;

export interface Options {
  /** Ties what is found to the library. */
  index?: Index;
  /** Read even the slots that the pass found in step. */
  thorough?: boolean;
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

/** Locates a file that the registry spells from `~`, for this account of the harness. */
export function locate({ facts, env, roots }: ObservedHarness, host: Host, spelled: string): string {
  const ownRoot = roots.find(({ own, from }) => own && from === 'config')?.path;
  return relocate(facts, spelled, withOwnRoot(facts, { ...host, env }, ownRoot)).path;
}

export function settingsFiles(target: ObservedHarness, host: Host, dir?: string): Omit<Settings, 'value'>[] {
  return (known(target.facts.switches)?.files ?? []).flatMap((file): Omit<Settings, 'value'>[] => {
    if (file.startsWith('~')) return [{ path: locate(target, host, file), scope: 'user' }];
    return dir === undefined ? [] : [{ path: path.join(dir, file), scope: 'project' }];
  });
}

function familiarTo(index: Index, thorough: boolean): Guide['familiar'] {
  return (place, name, real) => {
    const key = nameKey(name);
    const skill = index.skills.get(key);
    if (!skill) return undefined;
    const isSource = skill.real === (real ?? place);
    const slot = isSource || real !== undefined ? undefined : index.slots(key).find((one) => one.path === place);
    if (!isSource && !slot) return undefined;

    const familiar: Familiar = { library: { key, current: slot?.inStep ?? true } };
    const summary = index.summary(key);
    const isMirror = slot?.method === 'mirror';
    if (summary && !thorough && familiar.library.current && (isMirror || !summary.irregular)) {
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
  /** By real path. */
  readonly surveys = new Map<string, RootSurvey>();
  /** The keys of skills that may differ from what the earlier observer saw. */
  readonly touched = new Set<string>();
  private readonly bySpelling = new Map<string, RootSurvey | undefined>();
  private readonly guide: Guide;

  constructor(
    private readonly targets: readonly ObservedHarness[],
    private readonly host: Host,
    private readonly options: Options = {},
  ) {
    const { index, thorough = false } = options;
    this.guide = {
      nested: targets.some(({ facts }) => facts.nested === true),
      familiar: index ? familiarTo(index, thorough) : () => undefined,
      pluginAbove: pluginFinder(targets.flatMap(({ facts }) => known(facts.naming)?.pluginManifests ?? [])),
    };
  }

  /** One per target, started in `dir`, or without it in a folder that has no skills above it. */
  views(dir?: string): Promise<View[]> {
    const start = dir === undefined ? undefined : startAt(dir, this.host);
    return Promise.all(this.targets.map((target) => this.view(target, start)));
  }

  private survey(root: string): RootSurvey | undefined {
    if (this.bySpelling.has(root)) return this.bySpelling.get(root);
    const real = unlessFailing(() => (stat(root)?.isDirectory() ? realPath(root) : undefined));
    let survey = real === undefined ? undefined : this.surveys.get(real);
    if (real !== undefined && !survey) {
      const { since } = this.options;
      const earlier = since?.surveys.get(real);
      survey = earlier ?? new RootSurvey(real).fill(this.guide);
      if (earlier && since) for (const key of earlier.update(this.guide, since.changed)) this.touched.add(key);
      this.surveys.set(real, survey);
    }
    this.bySpelling.set(root, survey);
    return survey;
  }

  private async view(target: ObservedHarness, start: Start | undefined): Promise<View> {
    const { id, name, enabled, facts } = target;
    const { host } = this;
    const reader = new SettingsReader();
    const [switches, plugins, trust] = [known(facts.switches), known(facts.plugins), known(facts.trust)];
    const words = [switches?.at[0], plugins?.enabledBy].filter((word) => word !== undefined);
    const settings: Settings[] = [];
    for (const file of settingsFiles(target, host, start?.dir)) {
      settings.push({ ...file, value: await reader.read(file.path, words) });
    }
    const trusted =
      start && trust && (await reader.trust(locate(target, host, trust.file), start.dir, host.env[trust.variable]));

    const searched = [
      ...target.roots.map((root): StartRoot => ({ root, certain: true })),
      ...(start ? rootsFrom(facts, start, target.env) : []),
    ]
      .filter(({ unless }) => unless === undefined || !this.survey(unless))
      .sort((a, b) => a.root.rank - b.root.rank);
    const roots: SeenRoot[] = [];
    const see = (root: HarnessRoot, certain: boolean, more?: Partial<SeenRoot>): void => {
      const survey = this.survey(root.path);
      if (survey?.unreadable) reader.unreadable.push(root.path);
      const isFirstHand = root.spec.evidence.how !== 'reported' && (!root.spec.needsTrust || trusted !== undefined);
      if (survey) roots.push({ ...root, survey, trusted, certain: certain && isFirstHand, ...more });
    };
    for (const { root, certain } of readsTwice(facts) ? searched : eachOnce(searched)) see(root, certain);

    const own = target.roots.find((root) => root.own);
    if (plugins && own) {
      for (const plugin of await reader.plugins(plugins, locate(target, host, plugins.at), settings, start?.dir)) {
        const prefix = plugins.prefixed ? plugin.name : undefined;
        see({ ...own, path: path.join(plugin.folder, 'skills') }, true, { scope: 'plugin', prefix });
      }
    }
    return {
      id,
      name,
      enabled,
      facts,
      roots,
      platform: host.platform,
      searched: [...new Set(searched.map(({ root }) => root.path))],
      switches: switches ? switchesOf(switches, settings) : [],
      unreadable: reader.unreadable,
      bundled: this.bundled(target),
    };
  }

  /** The registry's names always count, since the harness deletes and rewrites its folder while it runs. */
  private bundled(target: ObservedHarness): View['bundled'] {
    const { names = [], folder } = known(target.facts.bundled) ?? {};
    const bundled: View['bundled'] = new Map(names.map((name) => [name, undefined]));
    if (folder === undefined) return bundled;
    const at = locate(target, this.host, folder);
    for (const name of namesIn(at)) if (!name.startsWith('.')) bundled.set(name, path.join(at, name, SKILL_FILE));
    return bundled;
  }
}
