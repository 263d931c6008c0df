import { sameBytes } from '../../core/tree';
import { readOrigins } from '../../disk/origins';
import { keptTree, openNotices } from '../../disk/source-records';
import type { Index } from '../index';
import type { Engine } from '../instance';
import { follow } from './follow';
import { addedSkills } from './update';
import { hashAt } from './versus';

const HOUR_MS = 3_600_000;
const EVERY_MS = 24 * HOUR_MS;

/** Asks each source for its newest version, once a day, and only takes note of it. */
export async function checkUpdatesIfDue(engine: Engine, index: Index, signal: AbortSignal): Promise<void> {
  const { host, places, history } = engine;
  if (Math.abs(Date.now() - (openNotices(places).data.checkedAt ?? 0)) < EVERY_MS) return;
  const origins = readOrigins(places);
  const skills = addedSkills(index, origins).filter(({ origin }) => !origin.pinned);
  if (skills.length === 0) return;
  const { upstreams, gains } = await follow(engine, { host, signal, base: places.folder }, skills, origins);
  await engine.locked(() => {
    const store = openNotices(places);
    const known = new Map(store.data.outdated.map((notice) => [notice.key, notice]));
    store.data.outdated = [...upstreams].flatMap(([{ key, path, origin }, upstream]) => {
      if ('problem' in upstream) return known.get(key) ?? [];
      const to = upstream.origin.hash!;
      const kept = keptTree(history, key, origin.hash);
      const isKnown = kept ? sameBytes(kept, upstream.tree) : to === (origin.hash ?? hashAt(engine, path, [to]));
      return isKnown ? [] : [{ key, from: origin.hash, to }];
    });
    store.data.gained = [
      ...(store.data.gained ?? []).filter((earlier) => !gains.some(({ source }) => source === earlier.source)),
      ...gains.flatMap(({ source, skills: fresh }) => fresh.map(({ name, path }) => ({ source, name, path }))),
    ];
    // When no source answered, the machine is probably offline, so it asks again in an hour.
    const answered = [...upstreams.values()].some((upstream) => 'tree' in upstream);
    store.data.checkedAt = Date.now() - (answered ? 0 : EVERY_MS - HOUR_MS);
    store.write();
  });
  engine.reinspect();
}
