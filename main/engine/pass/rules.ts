// Which files of a slot are local. The library's skill decides, wherever the slot lies.
import path from 'node:path';
import { nameKey } from '../../../shared/text';
import { LocalRule } from '../../core/local';
import { LIBRARY_ORIGIN } from '../../disk/history';
import { ruleForCopies, tryListing } from '../../disk/listing';
import { LocalRules } from '../../disk/local-rules';
import type { Picture, Workshop } from './run';

/** Where a skill that has left the library really was. */
export function formerFolder({ history }: Pick<Workshop, 'history'>, { layout }: Picture, name: string): string {
  const { place = name, via } = history.of(name).latest(LIBRARY_ORIGIN) ?? {};
  return via ? path.join(via[1], path.posix.relative(via[0], place)) : path.join(layout.library.real, place);
}

export function ruleForSlots(workshop: Workshop, picture: Picture, name: string, slot: string): LocalRule {
  const own = workshop.state.skills.get(nameKey(name))?.slots[slot]?.own;
  const rules = new LocalRules(workshop.host);
  const skill = picture.library.skills.get(nameKey(name));
  const listing = skill && tryListing(skill.real, rules.at(skill.path, skill.real));
  if (listing) return ruleForCopies(listing).with(own);
  return rules.at(path.join(picture.layout.library.real, name), formerFolder(workshop, picture, name)).with(own);
}
