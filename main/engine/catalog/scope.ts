import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import { overBudget } from '../../../shared/findings/catalog';
import type { Finding } from '../../../shared/findings/finding';
import { catalogOf, withRelatives } from '../../core/catalog/catalog';
import type { Context } from '../../core/catalog/context';
import { charactersOf, costOf, isOverBudget, type Weight } from '../../core/catalog/cost';
import { findingsOf } from '../../core/catalog/sightings';
import { type Sighting, troublesOf } from '../../core/catalog/troubles';
import type { View } from '../../core/catalog/view';
import { known } from '../../harnesses/harness';
import { explainRefusal } from './context';

/** The findings of the user scope or of one project, kept by key so that an edit redoes only its own. */
export class Scope {
  private readonly troubles = new Map<string, { findings: Finding[]; sightings: Sighting[] }>();
  /** Per key, what each of its entries adds to the prompt of a harness that has a budget. */
  private readonly sizes = new Map<string, [harness: string, characters: number][]>();
  private readonly weights = new Map<string, Weight>();
  private views: readonly View[] = [];
  private shape = '';

  /** A project's scope holds only the names that the project has. The rest is as in the `user` scope. */
  constructor(private readonly project?: { dir: string; user: Scope }) {}

  /** `touched` are the keys that may have changed since the last update. */
  update(views: readonly View[], context: Context, touched: ReadonlySet<string>): void {
    const shape = JSON.stringify(
      views.map(({ roots, switches, unreadable, bundled }) => [
        roots.map((root) => [root.path, root.survey.real, root.trusted]),
        switches.map(({ off, name, path: file }) => `${off} ${name} ${file}`),
        unreadable,
        [...bundled.keys()],
      ]),
    );
    const isWhole = shape !== this.shape;
    Object.assign(this, { views, shape });
    let keys = isWhole ? undefined : withRelatives(views, touched);
    for (const key of keys ?? [...this.sizes.keys()]) this.forget(key);
    if (this.project) {
      const surveys = new Set(
        views.flatMap(({ roots }) => roots.filter(({ scope }) => scope === 'project').map(({ survey }) => survey)),
      );
      const own = [...surveys].flatMap(({ byKey }) => [...(keys ?? byKey.keys())].filter((key) => byKey.has(key)));
      keys = withRelatives(views, own);
    }

    const entries = views.flatMap((view) => catalogOf(view, { keys, unlimited: true }));
    const here = { ...context, project: this.project && path.basename(this.project.dir) };
    const budgeted = new Set(views.filter(({ enabled, facts }) => enabled && known(facts.prompt)?.budget));
    for (const [key, namesakes] of groupBy(entries, (entry) => entry.key)) {
      const { findings, refused, sightings } = troublesOf(namesakes, here);
      findings.push(...refused.map(explainRefusal));
      if (findings.length + sightings.length > 0) this.troubles.set(key, { findings, sightings });
      this.sizes.set(
        key,
        namesakes.filter(({ view }) => budgeted.has(view)).map((entry) => [entry.view.id, charactersOf(entry)]),
      );
      this.weigh(this.weights, key, 1);
    }
  }

  findings(context: Context): Finding[] {
    const troubles = [...this.troubles.values()];
    const sightings = troubles.flatMap((one) => one.sightings);
    return [...troubles.flatMap((one) => one.findings), ...findingsOf(sightings, context), ...this.budgets()];
  }

  private forget(key: string): void {
    this.weigh(this.weights, key, -1);
    this.sizes.delete(key);
    this.troubles.delete(key);
  }

  private weigh(weights: Map<string, Weight>, key: string, sign: 1 | -1): void {
    for (const [harness, size] of this.sizes.get(key) ?? []) {
      const { skills, characters } = weights.get(harness) ?? { skills: 0, characters: 0 };
      if (size > 0) weights.set(harness, { skills: skills + sign, characters: characters + sign * size });
    }
  }

  private budgets(): Finding[] {
    const { dir, user } = this.project ?? {};
    const weights = new Map((user ?? this).weights);
    for (const key of user ? this.sizes.keys() : []) {
      user?.weigh(weights, key, -1);
      this.weigh(weights, key, 1);
    }
    return this.views.flatMap((view) => {
      const isOver = (all: Map<string, Weight>): boolean =>
        all.has(view.id) && isOverBudget(view.facts, all.get(view.id)!);
      if (!isOver(weights) || (user && isOver(user.weights))) return [];
      const cost = costOf(view.facts, weights.get(view.id)!);
      return overBudget(view, view.searched, cost, known(view.facts.prompt)!.budget!.loses, dir && path.basename(dir));
    });
  }
}
