import path from 'node:path';
import { UserError } from '../../shared/errors';
import type { Finding } from '../../shared/findings/finding';
import { writeFailed } from '../../shared/findings/slots';
import type { Outcome, Progress, Status, Step } from '../../shared/status';
import { parseConfig } from '../core/config';
import type { Tree } from '../core/tree';
import { Writer } from '../disk/apply';
import { readConfigText } from '../disk/config';
import { failureReason } from '../disk/files';
import { History } from '../disk/history';
import { type Host, type Places, placesOf } from '../disk/host';
import { withLock } from '../disk/lock';
import { Staging } from '../disk/staging';
import { type Memory, State } from '../disk/state';
import { act } from './action/act';
import type { Draft } from './action/draft';
import { FEATURES } from './features';
import { findingsOf, inOrder, withoutEchoes } from './findings';
import { Inspector } from './inspector';
import { type PassResult, pass } from './pass/pass';
import { type PassRequest, type Picture, type Workshop, dueSteps } from './pass/run';
import type { Session } from './session';
import { statusOf } from './status';
import { Turns } from './turns';
import { type World, worldOf } from './world';

/** What a daemon adds. While it is set, watchers keep the picture current, so looking needs no pass. */
interface Live {
  findings(): Finding[];
  /** Findings are out of date. */
  refresh(): void;
  /** The picture is out of date. */
  rescan(): void;
}

/** One process's engine: its stores, what it last saw, and the order in which its work runs. */
export class Keeper implements Session {
  readonly places: Places;
  readonly workshop: Workshop;
  readonly inspector = new Inspector();
  picture?: Picture;
  live?: Live;
  /** What the features' upkeep would write. */
  private upkeepDue: Step[] = [];
  private readonly turns = new Turns();

  constructor(
    readonly host: Host,
    readonly progress: (progress: Progress) => void = () => {},
    buildThread?: string,
  ) {
    this.places = placesOf(host);
    const folder = this.places.state.path;
    const staging = new Staging(folder);
    const writer = new Writer(host, staging);
    this.workshop = {
      host,
      places: this.places,
      state: new State(folder),
      history: new History(folder),
      staging,
      writer,
      progress,
      buildThread,
    };
  }

  /** One piece of work at a time in this process. It cannot be nested. */
  inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    return this.turns.take(work);
  }

  locked<T>(work: () => T | Promise<T>): Promise<T> {
    return this.inTurn(() => withLock(path.join(this.places.state.path, 'lock'), work));
  }

  /** Throws if the config is wrong. Comes before the lock, which would leave a state folder behind. */
  checkConfig(): void {
    const { path: file } = this.places.config;
    const text = readConfigText(file);
    if (text !== undefined) parseConfig(text, file);
  }

  /** The state as it is on disk now. Call it in turn. */
  memory(): Memory {
    const { state } = this.workshop;
    // What another process wrote is not in the picture, so the next pass must be a full one.
    if (state.refresh() && this.picture) {
      this.picture.configStamp = '';
      this.live?.rescan();
    }
    return state.memory;
  }

  /** A pass and the features' upkeep. Call it in turn, and under the lock unless it only looks. */
  async pass(request: PassRequest): Promise<PassResult | undefined> {
    this.memory();
    const result = await pass(this.workshop, request, this.picture);
    if (!result || request.timing === 'eager') return result;
    const upkept = await this.upkeep(result);
    if (result.mode === 'write') result.steps.push(...upkept);
    if (request.supposed) return { ...result, steps: [...dueSteps(result.picture), ...upkept] };
    this.picture = result.picture;
    this.upkeepDue = result.mode === 'write' ? [] : upkept;
    this.inspector.invalidate(result.scope);
    return result;
  }

  async look(): Promise<{ world: World; findings: Finding[] }> {
    if (!this.live || !this.picture) await this.inTurn(() => this.pass({ mode: 'look' }));
    this.needConfig();
    return { findings: await this.findings(), world: this.world() };
  }

  async glance(): Promise<World> {
    if (!this.live || !this.picture) {
      await this.inTurn(async () => {
        this.memory();
        this.picture = (await pass(this.workshop, { mode: 'look', trusts: () => true }))!.picture;
      });
    }
    this.needConfig();
    return this.world();
  }

  act(dryRun: boolean | undefined, plan: (action: Draft) => void | Promise<void>): Promise<Outcome> {
    return act(this, dryRun ?? false, plan);
  }

  recall(skill: string, version: string): Tree | undefined {
    return this.workshop.history.of(skill).tree(version);
  }

  reinspect(): void {
    this.inspector.invalidate([]);
    this.live?.refresh();
  }

  world(): World {
    return worldOf(this.workshop, this.picture!);
  }

  /** Throws if the config is there and wrong. A missing one is a finding, or a first run. */
  needConfig(): void {
    const { hold, configText } = this.picture!;
    if (hold?.cause === 'config' && configText !== undefined) throw new UserError(hold.reason);
  }

  /** The open findings: errors first, and none that was dismissed. */
  async findings(picture = this.picture!, inspector = this.inspector): Promise<Finding[]> {
    const own = (): Finding[] => findingsOf(this.workshop, picture);
    const daemon = this.live !== undefined && inspector === this.inspector;
    // Under a hold, what the features would say is an effect of it.
    const found = picture.hold
      ? []
      : await inspector.findings(() => ({
          session: this,
          world: worldOf(this.workshop, picture),
          findings: own(),
          daemon,
        }));
    const more = withoutEchoes(found, picture);
    const dismissed = new Set(this.workshop.state.memory.dismissed);
    const all = new Map([...more, ...own(), ...(this.live?.findings() ?? [])].map((finding) => [finding.id, finding]));
    return inOrder([...all.values()].filter(({ id }) => !dismissed.has(id)));
  }

  due(): Step[] {
    return [...dueSteps(this.picture!), ...this.upkeepDue];
  }

  async status(): Promise<Status> {
    const findings = await this.findings();
    return statusOf(this.workshop, this.picture!, findings, this.due().length);
  }

  private async upkeep({ picture, scope, mode }: PassResult): Promise<Step[]> {
    if (picture.hold || picture.configText === undefined) return [];
    const { history, writer, staging } = this.workshop;
    const steps: Step[] = [];
    for (const feature of FEATURES) {
      try {
        const upkeep = { changed: scope, dryRun: mode !== 'write', history, writer };
        steps.push(...((await feature.upkeep?.(worldOf(this.workshop, picture), upkeep)) ?? []));
      } catch (error) {
        const file = (error as NodeJS.ErrnoException).path ?? this.places.state.path;
        picture.troubles = [writeFailed(path.dirname(file), [path.basename(file)], failureReason(error), [])];
      }
    }
    staging.close();
    return steps;
  }
}
