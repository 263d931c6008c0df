// Random stories on a real disk. TEST_SEQUENCES and TEST_SEED give a longer or another run.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Player } from './model/player';
import { stories } from './model/stories';

/** Each of these is made at least once in this many stories, or the generator has stopped reaching it. */
const ONE_IN = 60;
const CHOICES = [
  ...['keep-library', 'adopt', 'merge', 'keep-both', 'keep-source'].map((choice) => `slot ${choice}`),
  ...['keep-library', 'adopt', 'merge', 'keep-both'].map((choice) => `upstream ${choice}`),
  'loss restore',
  'loss accept',
  'unmanaged adopt',
  'dismiss',
  'undo',
  'redo',
];

const numRuns = Number(process.env.TEST_SEQUENCES ?? 120);

test(
  'any mix of edits, commands and passes loses nothing, runs as previewed, can be undone, and converges',
  { timeout: numRuns * 10_000 },
  async () => {
    const made = [];
    const play = async (story) => void made.push(...(await new Player(story).play()));
    await fc.assert(fc.asyncProperty(stories, play), {
      numRuns,
      seed: Number(process.env.TEST_SEED ?? 1),
      endOnFailure: 'TEST_SEED' in process.env,
    });
    const counts = CHOICES.map((choice) => [choice, made.filter((one) => one === choice).length]);
    if (process.env.TEST_SEQUENCES) console.info(Object.fromEntries(counts));
    expect(counts.filter(([, count]) => count < numRuns / ONE_IN)).toEqual([]);
  },
);
