// Reads a harness's own settings. They are written elsewhere, as slots.
import path from 'node:path';
import { getOrCreate, isRecord, valueAt } from '../../shared/collections';
import { errorMessage } from '../../shared/errors';
import { effectOf, switchesOf, syntaxOf } from '../core/catalog/switches';
import type { Settings, Switch, View } from '../core/catalog/view';
import { LIMITS } from '../core/limits';
import { Entries } from '../core/parts/entry';
import type { Switches } from '../harnesses/behaviour';
import { type Harness, known } from '../harnesses/harness';
import { type HarnessRoot, moverOf, relocate, withOwnRoot } from '../harnesses/roots';
import { readBytes, realPath, stat, unlessFailing } from './files';
import { expandPath, type Host, isAtOrInside, isInside } from './host';
import { parseJson } from './store';
import { tracking } from './working-tree';

/** One set-up of a harness on this machine. */
export interface Account {
  id: string;
  name: string;
  enabled: boolean;
  facts: Harness;
  env: Host['env'];
  roots: HarnessRoot[];
  /** What Skillkeep's config says of it. */
  settings?: { settings?: boolean };
}

const ownRootOf = ({ roots }: Account): string | undefined =>
  roots.find(({ own, from }) => own && from === 'config')?.path;

/** Locates a file that the registry spells from `~`, for this account of the harness. */
export function locate(account: Account, host: Host, spelled: string): string {
  const { facts, env } = account;
  return relocate(facts, spelled, withOwnRoot(facts, { ...host, env }, ownRootOf(account))).path;
}

/** A root of another shape than the harness's own does not say where the account keeps its other files. */
export function tellsItsFolder(account: Account, { platform }: Host): boolean {
  return ownRootOf(account)?.endsWith(moverOf(account.facts, platform)?.ending ?? '') ?? true;
}

/** Locates paths that the registry spells from `~`, or from the folder that the harness starts in. */
export function locateAll(
  account: Account,
  host: Host,
  spelled: readonly string[] = [],
  dir?: string,
): Pick<Settings, 'path' | 'scope'>[] {
  return spelled.flatMap((file): Pick<Settings, 'path' | 'scope'>[] => {
    if (file.startsWith('~')) return [{ path: locate(account, host, file), scope: 'user' }];
    return dir === undefined ? [] : [{ path: path.join(dir, file), scope: 'project' }];
  });
}

interface Read extends Pick<Settings, 'value' | 'exists' | 'fault'> {
  /** It cannot be read, and may say something about skills. */
  isDoubt?: boolean;
}

function readSettings(file: string, isStrict: boolean): Read {
  const stats = unlessFailing(() => stat(file));
  if (!stats) return { exists: false };
  let text: string | undefined;
  try {
    if (!stats.isFile() || stats.size > LIMITS.configBytes) throw new RangeError('it is not a file of at most 4 MB');
    const bytes = readBytes(file);
    text = new TextDecoder().decode(bytes);
    const value = isStrict ? parseJson(text.trim() || '{}') : new Entries(bytes, syntaxOf(file)).data;
    return {
      exists: true,
      value,
      ...(value === undefined && { fault: 'the harness ignores it, since it is not plain JSON' }),
    };
  } catch (error) {
    return { exists: true, fault: errorMessage(error), isDoubt: !text || /skill|plugin|permission|trust/i.test(text) };
  }
}

/** One value that a strict harness does not know makes it ignore the whole file. */
function withoutInvalid(read: Read, switches: Switches): Read {
  const map = switches.strict && switches.values ? valueAt(read.value, switches.at) : undefined;
  const [name] = Object.entries(isRecord(map) ? map : {}).find(([, value]) => !effectOf(switches, value)) ?? [];
  const fault = `the harness ignores it, since ${switches.at.join('.')}.${name} has a value that it does not know`;
  return name === undefined ? read : { exists: true, fault };
}

/** Why a switch cannot go into a file as it is. */
function misfit({ value, fault }: Settings, { at, shape }: Switches): string | undefined {
  const kindAt = (depth: number): string => (depth === at.length && shape !== 'map' ? 'list' : 'map');
  const depth = [0, ...at.map((_, index) => index + 1)].find((length) => {
    const inner = valueAt(value, at.slice(0, length));
    return inner !== undefined && !(kindAt(length) === 'list' ? Array.isArray(inner) : isRecord(inner));
  });
  return (
    fault ??
    (depth === undefined ? undefined : `${at.slice(0, depth).join('.') || 'it'} is not written as a ${kindAt(depth)}`)
  );
}

/** Reads each file once. Make a new one to see later changes. */
export class HarnessFiles {
  private readonly files = new Map<string, Read>();

  constructor(readonly host: Host) {}

  /** Undefined when the file is absent or cannot be read. */
  value(file: string): unknown {
    return this.read(file).value;
  }

  /** Those of these files that were read, and may hold a setting that could not be. */
  doubts(files: readonly string[]): string[] {
    return files.filter((file) => this.files.get(file)?.isDoubt);
  }

  /** Weakest first. */
  settings(account: Account, dir?: string): Settings[] {
    const switches = known(account.facts.switches);
    const needsTrust = dir !== undefined && known(account.facts.trust) !== undefined;
    const trusted = needsTrust ? this.trust(account, dir) : true;
    return locateAll(account, this.host, switches?.files, dir).map((file) => {
      const { value, exists, fault } = withoutInvalid(this.read(file.path, switches!.strict), switches!);
      if (file.scope === 'user') return { ...file, value, exists, fault };
      if (trusted === false) return { ...file, exists, fault: 'you told the harness not to trust this folder' };
      return { ...file, value, exists, fault, proviso: trusted ? switches!.proviso : 'once you trust the folder' };
    });
  }

  switches(account: Account, settings: readonly Settings[]): Switch[] {
    const switches = known(account.facts.switches);
    const resolve = (spelled: string, base: string): string => {
      const file = expandPath(spelled, this.host, base);
      return unlessFailing(() => realPath(file)) ?? file;
    };
    return switches ? switchesOf(switches, settings, resolve) : [];
  }

  /** The file that Skillkeep may write a switch to: the user's strongest, or with `dir`, an untracked one of that project. */
  editable(account: Account, dir?: string): ReturnType<View['editable']> {
    const { facts, settings: config } = account;
    const switches = known(facts.switches);
    if (!switches || facts.evidence.switches?.how !== 'executed')
      return { obstacle: 'it has no switch that Skillkeep can set' };
    if (config?.settings === false) return { obstacle: '"settings: false" keeps Skillkeep out of its settings' };
    const own = this.settings(account);
    const local = dir !== undefined && switches.local !== undefined && path.join(dir, switches.local);
    const file =
      dir === undefined
        ? (own.findLast(({ exists }) => exists) ?? own[0])
        : this.settings(account, dir).find((one) => one.path === local);
    if (!file) return { obstacle: "a project's settings cannot switch your skills off in it" };
    const real = realPath(file.path);
    if (dir !== undefined && (!isInside(real, dir) || own.some((one) => realPath(one.path) === real)))
      return { obstacle: `${file.path} is not this project's alone` };
    if (dir !== undefined && tracking(real, this.host) !== false) return { obstacle: `git tracks ${file.path}` };
    const problem = misfit(file, switches);
    return problem ? { obstacle: `${file.path} cannot take a switch (${problem})` } : { file: file.path };
  }

  /** What the user told the harness about this folder. The longest rule decides. */
  trust(account: Account, dir: string): boolean | undefined {
    const trust = known(account.facts.trust);
    const variable = trust && this.host.env[trust.variable];
    if (variable === 'true' || variable === 'false') return variable === 'true';
    const rules = trust && this.value(locate(account, this.host, trust.file));
    const [, level] =
      Object.entries(isRecord(rules) ? rules : {})
        .filter(([folder, level]) =>
          isAtOrInside(dir, realPath(level === 'TRUST_PARENT' ? path.dirname(folder) : folder)),
        )
        .sort(([a], [b]) => b.length - a.length)[0] ?? [];
    return level === undefined ? undefined : level !== 'DO_NOT_TRUST';
  }

  private read(file: string, isStrict = false): Read {
    return getOrCreate(this.files, file, () => readSettings(file, isStrict));
  }
}
