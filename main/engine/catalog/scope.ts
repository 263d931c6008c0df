import { getOrCreate, groupBy } from '../../../shared/collections';
import type { Finding } from '../../../shared/findings/finding';
import { spendingOf } from '../../core/catalog/budgets';
import { catalogOf, withRelatives } from '../../core/catalog/catalog';
import { type Context, libraryKeyOf } from '../../core/catalog/context';
import { isOffered, lineOf, sendsNoCatalog } from '../../core/catalog/cost';
import { findingsOf } from '../../core/catalog/sightings';
import { type Sighting, troublesOf } from '../../core/catalog/troubles';
import { type Entry, groupKey, type View } from '../../core/catalog/view';
import { explainRefusal } from './context';
import type { KeptSurveys } from './kept';
import { Ledger, type Spent } from './ledger';

const entriesIn = (views: readonly View[], keys?: ReadonlySet<string>): Entry[] =>
  views.flatMap((view) => catalogOf(view, { keys, unlimited: true }));

/** The findings of the user scope or of one project, kept by key so that an edit redoes only its own. */
export class Scope {
  /** By the id of each enabled harness. */
  readonly ledgers = new Map<string, Ledger>();
  private readonly troubles = new Map<string, { findings: Finding[]; sightings: Sighting[] }>();
  /** The keys that were put to the rules one by one, as those of a crowd are not. */
  private readonly examined = new Set<string>();
  /** All of the views that bears on the crowds, and on the skills that are examined. */
  private readonly shapes = { crowds: '', examined: '' };

  /** A project's scope holds only the names that the project has. The rest is as in the `user` scope. */
  constructor(private readonly project?: { dir: string; user: Scope }) {}

  /** Comes before `update`, if the views' surveys are kept ones. A crowd that has a trouble is broken up. */
  takeCrowds(views: readonly View[], context: Context, kept: KeptSurveys): void {
    this.follow(views);
    const shape = JSON.stringify(
      views.map((view) => [
        this.ledgers.get(view.id)?.spending.description,
        sendsNoCatalog(view),
        view.roots.flatMap((root) => (root.isCrowded ? [root.path, root.rank, root.from] : [])),
      ]),
    );
    if (shape === this.shapes.crowds) return;
    this.shapes.crowds = shape;

    const offers = kept.crowds.flatMap(({ members }) => {
      const [key] = members.keys();
      const entries = key === undefined ? [] : entriesIn(kept.sample(views, key));
      const isFine = Object.values(troublesOf(entries, context)).flat().length === 0;
      if (isFine && entries.every(({ name }) => name === key))
        return entries.filter(isOffered).map(({ view, root }) => ({ harness: view.id, root, members }));
      kept.setApart(members.keys());
      return [];
    });
    for (const [id, ledger] of this.ledgers) ledger.putCrowds(offers.filter(({ harness }) => harness === id));
  }

  /** `touched` are the keys that may have changed since the last update. `named` are those that a project switches. */
  update(views: readonly View[], context: Context, touched: ReadonlySet<string>, named: readonly string[] = []): void {
    this.follow(views);
    const shape = JSON.stringify([
      [...this.ledgers.values()].map(({ spending }) => [spending.room, spending.description]),
      views.map((view) => [
        view.roots.map((root) => [root.path, root.survey.real, root.trusted, root.prefix]),
        view.switches.map(({ effect, match }) => `${effect} ${match}`),
        view.settings.map(({ fault }) => fault),
        view.commands,
        view.unreadable,
        [...view.bundled.keys()],
        sendsNoCatalog(view),
      ]),
    ]);
    const isWhole = shape !== this.shapes.examined;
    this.shapes.examined = shape;
    if (isWhole) for (const ledger of this.ledgers.values()) ledger.revise();
    let keys = isWhole ? undefined : withRelatives(views, touched);
    const stale = new Set(keys ?? this.examined);
    if (this.project) keys = withRelatives(views, this.ownKeys(views, named, keys));

    const here = { ...context, project: this.project?.dir };
    for (const [key, namesakes] of groupBy(entriesIn(views, keys), (entry) => entry.key)) {
      stale.delete(key);
      this.examine(key, namesakes, here);
    }
    for (const key of stale) {
      for (const kept of [this.examined, this.troubles]) kept.delete(key);
      for (const ledger of this.ledgers.values()) ledger.put(key, undefined);
    }
  }

  findings(context: Context): Finding[] {
    const troubles = [...this.troubles.values()];
    const sightings = troubles.flatMap((one) => one.sightings);
    const overruns = [...this.ledgers.values()].flatMap((ledger) => ledger.overrun());
    return [...troubles.flatMap((one) => one.findings), ...findingsOf(sightings, context), ...overruns];
  }

  private follow(views: readonly View[]): void {
    for (const view of views.filter(({ enabled }) => enabled)) {
      const project = this.project && { dir: this.project.dir, user: this.project.user.ledgers.get(view.id)! };
      const spending = spendingOf(view);
      const ledger = getOrCreate(this.ledgers, view.id, () => new Ledger(view, spending, project));
      Object.assign(ledger, { view, spending });
    }
  }

  private examine(key: string, namesakes: readonly Entry[], context: Context): void {
    const { findings, refused, sightings } = troublesOf(namesakes, context);
    findings.push(...refused.map(explainRefusal));
    if (findings.length + sightings.length > 0) this.troubles.set(key, { findings, sightings });
    else this.troubles.delete(key);
    for (const [id, ledger] of this.ledgers) {
      const lines = namesakes.flatMap((entry): Spent[] => {
        const line = entry.view.id === id && lineOf(entry, ledger.spending);
        return line ? [Object.assign(line, { skill: libraryKeyOf(entry) })] : [];
      });
      ledger.put(key, lines);
    }
    this.examined.add(key);
  }

  private ownKeys(views: readonly View[], named: readonly string[], among?: ReadonlySet<string>): string[] {
    const surveys = new Set(
      views.flatMap(({ roots }) => roots.filter(({ scope }) => scope === 'project').map(({ survey }) => survey)),
    );
    const commands = views.flatMap((view) => view.commands.filter(({ scope }) => scope === 'project'));
    const others = [...named, ...commands.map(({ name }) => name)].map(groupKey);
    return [
      ...[...surveys].flatMap(({ byKey }) => [...(among ?? byKey.keys())].filter((key) => byKey.has(key))),
      ...others.filter((key) => among?.has(key) ?? true),
    ];
  }
}
