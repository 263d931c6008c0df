import type { Feature } from '../feature';
import { findingsOf } from './inspect';
import { recordsPath } from './records';
import { startSchedule } from './schedule';

export const feature: Feature = {
  inspect: ({ world }) => findingsOf(world),
  resolve: async (action, finding, input) => (await import('./resolve')).resolve(action, finding, input),
  compare: async (world, finding) => (await import('./resolve')).compare(world, finding),
  watched: ({ places }) => ['conflicts', 'notices.json', 'allowed.json'].map((name) => recordsPath(places, name)),
  background: startSchedule,
};
