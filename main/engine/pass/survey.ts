import fs from 'node:fs';
import { getOrCreate } from '../../../shared/collections';
import type { Config } from '../../../shared/config/config';
import { errorMessage, UserError } from '../../../shared/errors';
import { type Hold, unreadable } from '../../../shared/findings/library';
import { nameKey } from '../../../shared/text';
import { parseConfig } from '../../core/config';
import { guard } from '../../core/guard';
import { isIgnored } from '../../core/ignored';
import { readConfigText } from '../../disk/config';
import { isAbsence, isSystemError, signature, stat, unlessFailing } from '../../disk/files';
import { fileHistoryName, LIBRARY_ORIGIN } from '../../disk/history';
import { defaultLibrary } from '../../disk/host';
import { isSkillFolder } from '../../disk/library';
import { originsPath } from '../../disk/origins';
import { bytesOf } from '../../disk/path-content';
import { gitOperation } from '../../disk/working-tree';
import { audienceOf, buildLayout, isCurrent, type Layout, type Root } from './layout';
import { emptyIndex, indexLibrary, type LibraryIndex, movedSkills } from './library';
import type { PassRequest, Picture, Run, Workshop } from './run';

/** What a pass is to look at. */
export interface Survey extends Pick<Run, 'picture' | 'listings'> {
  /** Null for everything. */
  scope: Set<string> | null;
}

export function configStampOf({ places }: Workshop): string {
  return [places.config.path, originsPath(places)].map((file) => signature(unlessFailing(() => stat(file)))).join();
}

function holdOn({ host }: Workshop, layout: Layout, library: LibraryIndex): Hold | undefined {
  return guard({ ...library, gitOperation: gitOperation(layout.library.real, host) });
}

export function isCandidate(root: Root, name: string): boolean {
  return !name.startsWith('.') && !isIgnored(name) && !root.isOwned(name);
}

function spell(picture: Picture, name: string): string {
  const key = nameKey(name);
  getOrCreate(picture.spellings, key, () => new Set()).add(name);
  return key;
}

function listRoots(picture: Picture): Map<Root, Set<string>> {
  const listings = new Map<Root, Set<string>>();
  for (const root of picture.layout.roots.values()) {
    if (root.role !== 'ordinary') continue;
    try {
      const names = fs.readdirSync(root.real).filter((name) => isCandidate(root, name));
      listings.set(root, new Set(names));
      for (const name of names) spell(picture, name);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      if (isAbsence(error)) listings.set(root, new Set());
      else picture.closed.set(root, unreadable(undefined, root.real, errorMessage(error), audienceOf(root)));
    }
  }
  return listings;
}

function blank(layout: Layout, configStamp: string, configText?: string, hold?: Hold): Picture {
  const library = emptyIndex();
  return {
    configText,
    configStamp,
    layout,
    library,
    hold,
    reports: new Map(),
    spellings: new Map(),
    closed: new Map(),
    troubles: [],
  };
}

function hasSlots(records: Run['records']): boolean {
  return [...records.values()].some(({ slots }) => Object.keys(slots).length > 0);
}

export function lastWorkingConfigText({ history, places }: Workshop): Buffer | undefined {
  const archive = history.of(fileHistoryName(places.config.path));
  const tree = archive.tree(archive.latest(LIBRARY_ORIGIN)?.version ?? '');
  return tree && bytesOf(tree);
}

function lastWorkingConfig(workshop: Workshop): Config {
  try {
    return parseConfig(lastWorkingConfigText(workshop)?.toString() ?? '', workshop.places.config.path);
  } catch (error) {
    if (error instanceof UserError) return {};
    throw error;
  }
}

/** A picture of the config alone. */
function readConfig(workshop: Workshop, { supposed }: PassRequest, before?: Picture): Picture {
  const { host, places, state } = workshop;
  const memory = supposed?.memory ?? state.memory;
  const records = supposed?.records ?? state.skills;
  const configStamp = configStampOf(workshop);
  const file = places.config.path;
  let text: string | undefined;
  let layout: Layout;
  try {
    text = supposed?.configText ?? readConfigText(file);
    if (text === undefined && memory.configured)
      throw new UserError(`${file} is missing. Put it back, or run "skillkeep init".`);
    const config = text === undefined ? {} : parseConfig(text, file);
    // An editor that has truncated the file, or a lost list, must not read as "switch everything off".
    if (text !== undefined && !config.harnesses && hasSlots(records)) {
      throw new UserError(`${file}:1: It lists no harnesses any more. If you mean that, write "harnesses: {}".`);
    }
    layout = buildLayout(config, host, places, memory);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const last = before?.layout ?? buildLayout(lastWorkingConfig(workshop), host, places, memory, new Map());
    return blank(last, configStamp, text, { cause: 'config', reason: error.message });
  }

  return blank(layout, configStamp, text);
}

function surveyAll(workshop: Workshop, request: PassRequest, before?: Picture): Survey {
  const { host, places, state } = workshop;
  const { supposed } = request;
  const picture = readConfig(workshop, request, before);
  const { layout } = picture;
  // Under a wrong config the last one that worked still says where the library is.
  if (picture.hold && !state.memory.configured) return { picture, scope: null };
  picture.library = indexLibrary(layout, supposed?.records ?? state.skills, host, supposed?.library);
  if (picture.hold) return { picture, scope: null };
  // A default library that never held anything is not lost, only not made yet.
  const isToBeMade = supposed?.configText || layout.library.path === defaultLibrary(places);
  if (picture.library.known === 0 && isToBeMade) picture.library.missing = false;
  picture.hold = holdOn(workshop, layout, picture.library);
  return { picture, listings: listRoots(picture), scope: null };
}

/** Amends the picture for some names. Returns nothing when more may have changed than they can account for. */
function surveySome(workshop: Workshop, request: PassRequest, picture: Picture): Survey | undefined {
  if (request.reselect && picture.configStamp !== '' && !picture.hold && picture.closed.size === 0) {
    const { layout, configStamp, configText, hold } = readConfig(workshop, request, picture);
    if (!hold) Object.assign(picture, { layout, configStamp, configText });
  }
  if (picture.hold || picture.configStamp !== configStampOf(workshop) || !isCurrent(picture.layout)) return undefined;
  const scope = new Set([...request.scope!].map((name) => spell(picture, name)));
  const hasGone = (key: string): boolean => {
    const skill = picture.library.skills.get(key);
    return skill
      ? !unlessFailing(() => isSkillFolder(skill.path))
      : workshop.state.skills.get(key)?.library !== undefined;
  };
  const relists = request.relist || picture.library.vanished.length > 0 || [...scope].some(hasGone);
  const library = relists ? indexLibrary(picture.layout, workshop.state.skills, workshop.host) : picture.library;
  if (holdOn(workshop, picture.layout, library)) return undefined;
  if (relists)
    for (const key of [...movedSkills(picture.library, library), ...library.vanished.map(nameKey)]) scope.add(key);
  picture.library = library;
  return { picture, scope };
}

/** Returns nothing when it would take a full survey, which an eager pass never makes. */
export function survey(workshop: Workshop, request: PassRequest, before?: Picture): Survey | undefined {
  const scoped = request.scope && before ? surveySome(workshop, request, before) : undefined;
  if (scoped || request.timing === 'eager') return scoped;
  return surveyAll(workshop, request, before);
}
