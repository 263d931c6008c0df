// Sorts the library's plain skills into crowds. See `core/catalog/crowds.ts`.
import path from 'node:path';
import { getOrCreate } from '../../../shared/collections';
import { ordinaryTo } from '../../core/catalog/crowds';
import type { Header } from '../../core/header';
import { SKILL_FILE } from '../../core/tree';
import type { Index } from '../index';

export interface Crowd {
  /** The real paths of the folders that hold each member: the roots of its slots, and its own. */
  roots: ReadonlySet<string>;
  /** By key, which is also its name. */
  members: Map<string, Header>;
}

export function crowdsIn({ skills, reports, targets, ruling }: Index): Crowd[] {
  const isOrdinary = ordinaryTo(targets.map(({ facts }) => facts));
  const crowds = new Map<string, Crowd>();
  for (const skill of skills.values()) {
    const { key, name, real } = skill;
    if (!reports.isPlain(key) || real !== skill.path) continue;
    const { summary, slots } = reports.get(key)!;
    const [first, second] = summary!.headers;
    if (second || first?.[0] !== SKILL_FILE || !isOrdinary(name, first[1])) continue;

    let likeness = `${skill.group}\0${first[1].traits}`;
    for (const slot of slots) likeness += slot.path.endsWith(name) ? `\0${slot.root}\0${slot.method}` : `\0${key}`;
    for (const { id } of targets) {
      const { wanted, treatment } = ruling(skill, id);
      likeness += !wanted ? '-' : treatment.as === 'plain' && !treatment.build ? '+' : JSON.stringify(treatment);
    }
    const newCrowd = (): Crowd => ({
      roots: new Set([path.dirname(real), ...slots.map(({ root }) => root)]),
      members: new Map(),
    });
    getOrCreate(crowds, likeness, newCrowd).members.set(key, first[1]);
  }
  return [...crowds.values()].filter(({ members }) => members.size > 1);
}
