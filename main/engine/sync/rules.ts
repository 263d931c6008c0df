// Which files of a slot are local. The item's source decides, wherever the slot lies.
import path from 'node:path';
import { isLibraryKey } from '../../core/item-keys';
import type { LocalRule } from '../../core/local';
import { skillFileOf } from '../../core/tree';
import { LIBRARY_ORIGIN } from '../../disk/history';
import { ruleForCopies, tryListing } from '../../disk/listing';
import { LocalRules } from '../../disk/local-rules';
import type { Index } from '../index';

/** Where an item's source really is, or was before it went. */
export function originalOf({ state, skills, history, library }: Index, key: string, name: string): string {
  const known = skills.get(key)?.real ?? state.record(key)?.folder;
  if (known) return known;
  const { place = name, via } = history.of(name).latest(LIBRARY_ORIGIN) ?? {};
  return via ? path.join(via[1], path.posix.relative(via[0], place)) : path.join(library.real, place);
}

export function ruleForSlots(index: Index, key: string, name: string, slot: string): LocalRule {
  const original = originalOf(index, key, name);
  const spelled = index.skills.get(key)?.path ?? (isLibraryKey(key) ? path.join(index.library.real, name) : original);
  const rule = new LocalRules(index.host).at(spelled, original);
  const listing = (index.skills.has(key) || !isLibraryKey(key)) && tryListing(original, rule);
  const own = index.state.record(key)?.slots[slot]?.own;
  return (listing && skillFileOf(listing.stats) ? ruleForCopies(listing) : rule).with(own);
}
