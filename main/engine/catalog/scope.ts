import { groupBy } from '../../../shared/collections';
import type { ContextCost } from '../../../shared/commands/catalog';
import type { Finding } from '../../../shared/findings/finding';
import { overBudget } from '../../../shared/findings/switches';
import { byText } from '../../../shared/text';
import { type Line, type Spending, spendingOf } from '../../core/catalog/budgets';
import { catalogOf, withRelatives } from '../../core/catalog/catalog';
import { type Context, libraryKeyOf } from '../../core/catalog/context';
import { commandLines, costOf, cutOf, lineOf } from '../../core/catalog/cost';
import { findingsOf } from '../../core/catalog/sightings';
import { type Sighting, troublesOf } from '../../core/catalog/troubles';
import { groupKey, type View } from '../../core/catalog/view';
import { known } from '../../harnesses/harness';
import { explainRefusal } from './context';

/** One skill's line in one harness's prompt. `skill` is set for the library's. */
type Spent = Line & { harness: string; skill?: string };

/** The findings of the user scope or of one project, kept by key so that an edit redoes only its own. */
export class Scope {
  private readonly troubles = new Map<string, { findings: Finding[]; sightings: Sighting[] }>();
  private readonly lines = new Map<string, Spent[]>();
  /** Counts the changes to `lines`. Most edits make none, and then no budget is spent again. */
  private revision = 0;
  private budgets?: { revision: string; findings: Finding[] };
  private spendings = new Map<View, Spending>();
  private shape = '';

  /** A project's scope holds only the names that the project has. The rest is as in the `user` scope. */
  constructor(private readonly project?: { dir: string; user: Scope }) {}

  /** `touched` are the keys that may have changed since the last update. `named` are those that a project switches. */
  update(views: readonly View[], context: Context, touched: ReadonlySet<string>, named: readonly string[] = []): void {
    this.spendings = new Map(views.filter(({ enabled }) => enabled).map((view) => [view, spendingOf(view)]));
    const shape = JSON.stringify([
      [...this.spendings.values()].map(({ room, description }) => [room, description]),
      views.map(({ roots, switches, settings, commands, unreadable, bundled }) => [
        roots.map((root) => [root.path, root.survey.real, root.trusted, root.prefix]),
        switches.map(({ effect, match }) => `${effect} ${match}`),
        settings.map(({ fault }) => fault),
        commands,
        unreadable,
        [...bundled.keys()],
      ]),
    ]);
    const isWhole = shape !== this.shape;
    this.shape = shape;
    let keys = isWhole ? undefined : withRelatives(views, touched);
    const stale = [...(keys ?? this.lines.keys())];
    const linesText = (): string => (isWhole ? '' : JSON.stringify(stale.map((key) => this.lines.get(key))));
    const before = linesText();
    for (const key of stale) for (const kept of [this.lines, this.troubles]) kept.delete(key);
    if (this.project) keys = withRelatives(views, this.ownKeys(views, named, keys));

    const entries = views.flatMap((view) => catalogOf(view, { keys, unlimited: true }));
    const here = { ...context, project: this.project?.dir };
    for (const [key, namesakes] of groupBy(entries, (entry) => entry.key)) {
      const { findings, refused, sightings } = troublesOf(namesakes, here);
      findings.push(...refused.map(explainRefusal));
      if (findings.length + sightings.length > 0) this.troubles.set(key, { findings, sightings });
      const lines = namesakes.flatMap((entry) => {
        const spending = this.spendings.get(entry.view);
        const line = spending && lineOf(entry, spending);
        return line ? Object.assign(line, { harness: entry.view.id, skill: libraryKeyOf(entry) }) : [];
      });
      this.lines.set(key, lines);
    }
    if (isWhole || linesText() !== before) this.revision++;
  }

  findings(context: Context): Finding[] {
    const troubles = [...this.troubles.values()];
    const sightings = troubles.flatMap((one) => one.sightings);
    return [...troubles.flatMap((one) => one.findings), ...findingsOf(sightings, context), ...this.overruns()];
  }

  /** By the id of each enabled harness. How many skills lose is left uncounted. */
  costs(): Map<string, ContextCost> {
    return new Map(
      [...this.spendings].map(([view, spending]) => [view.id, costOf(view, spending, this.linesIn(view), 0)]),
    );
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

  private linesIn(view: View): (Line & Pick<Spent, 'skill'>)[] {
    const lines: Line[] = commandLines(view, this.spendings.get(view)!);
    const add = (some: readonly Spent[]): void => {
      for (const line of some) if (line.harness === view.id) lines.push(line);
    };
    for (const [key, some] of this.project?.user.lines ?? []) if (!this.lines.has(key)) add(some);
    for (const some of this.lines.values()) add(some);
    return lines;
  }

  private overruns(): Finding[] {
    const { dir: project, user } = this.project ?? {};
    const revision = `${this.revision} ${user?.revision}`;
    if (this.budgets?.revision === revision) return this.budgets.findings;
    const overEverywhere = new Set(user?.overruns().flatMap(({ harnesses }) => harnesses));
    const findings = [...this.spendings].flatMap(([view, spending]) => {
      const lines = spending.room === Infinity || overEverywhere.has(view.id) ? [] : this.linesIn(view);
      const cut = cutOf(lines, spending);
      const dropped = cut.filter(([, sent]) => sent === 'none');
      if (cut.length === 0) return [];
      return overBudget({
        harness: view,
        roots: view.searched,
        cost: costOf(view, spending, lines, cut.length),
        losers: (dropped.length > 0 ? dropped : cut).map(([{ name }]) => name).sort(byText),
        dropsSkills: dropped.length > 0,
        canCut: lines.some(({ skill }) => skill !== undefined),
        hasManual: (known(view.facts.manual) ?? 'none') !== 'none',
        project,
      });
    });
    this.budgets = { revision, findings };
    return findings;
  }
}
