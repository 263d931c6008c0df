import fs from 'node:fs';
import path from 'node:path';
import type { Finding } from '../../../shared/findings/finding';
import {
  pullWaiting,
  remoteFailed,
  secretWithheld,
  sourceConflict,
  updatesAvailable,
} from '../../../shared/findings/sources';
import type { Origins } from '../../core/origins';
import { readOrigins } from '../../disk/origins';
import type { World } from '../world';
import {
  type Conflict,
  conflictPath,
  type Notices,
  openNotices,
  readAllowed,
  readConflicts,
  recordsPath,
} from './records';
import { remoteOf } from './remote/address';

export function outdatedIn({ outdated }: Notices, origins: Origins): Notices['outdated'] {
  return outdated.filter(({ key, from }) => {
    const origin = origins.get(key);
    return origin && !origin.pinned && origin.hash === from;
  });
}

export function findingsOf(world: World): Finding[] {
  const { places, config } = world;
  if (!fs.existsSync(recordsPath(places))) return [];
  const notices = openNotices(places).data;
  const conflicts = readConflicts(places);
  const origins: Origins = conflicts.length + notices.outdated.length > 0 ? readOrigins(places) : new Map();
  const remote = remoteOf(config);
  const findings: Finding[] = [];

  const isOpen = (conflict: Conflict): boolean =>
    conflict.kind === 'remote'
      ? !conflict.settled && conflict.source === remote?.shown
      : origins.has(conflict.key) && origins.get(conflict.key)?.hash === conflict.from;
  for (const { kind, key, source, other } of conflicts.filter(isOpen)) {
    const skill = world.skills.get(key);
    const version = world.summary(key)?.version;
    if (!skill || !version) continue;
    const about = { skill: skill.name, path: skill.path, record: conflictPath(places, kind, key) };
    findings.push(sourceConflict({ ...about, content: version + other }, kind, source));
  }

  const outdated = config.checkUpdates ? outdatedIn(notices, origins).filter(({ key }) => world.skills.has(key)) : [];
  if (outdated.length > 0) {
    const names = outdated.map(({ key }) => world.skills.get(key)!.name);
    findings.push(updatesAvailable(names, outdated.map(({ to }) => to).join()));
  }

  if (!remote || notices.remote?.url !== remote.shown) return findings;
  const { failure, withheld, waiting = [] } = notices.remote;
  if (failure) findings.push(remoteFailed(failure.message, failure.offline));
  const allowed = new Set(withheld.length + waiting.length > 0 ? readAllowed(places) : []);
  for (const { key, version, where, permits = [version], files = [] } of withheld) {
    const skill = world.skills.get(key);
    if (!skill || world.summary(key)?.version !== version || permits.every((permit) => allowed.has(permit))) continue;
    findings.push(secretWithheld(skill.name, skill.path, where, version, files.length > 0));
  }
  for (const { key, place, why, permit, other } of waiting.filter((one) => !allowed.has(one.permit))) {
    const folder = world.skills.get(key)?.path ?? path.join(world.library.real, place);
    findings.push(pullWaiting(path.posix.basename(place), folder, why, permit, other !== undefined));
  }
  return findings;
}
