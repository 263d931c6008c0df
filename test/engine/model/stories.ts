// What can happen in a story. Every skill is one of a few names, so that steps meet.
import fc from 'fast-check';
import { SHOP } from '../../projects/support';
import { LINK, MIRROR } from '../../support/engine';
import { LIBRARY } from '../../support/home';

export const READS = {
  'claude-code': [LINK],
  continue: [MIRROR],
  codex: ['.agents/skills', '.codex/skills'],
  gemini: ['.agents/skills', '.gemini/skills'],
};
export const ROOTS = [...new Set(Object.values(READS).flat())];
/** The project's own skill `own` lies in the first. The second gets a mirror of it, and of the library's `a`. */
export const [OWN, IN_PROJECT] = [`${SHOP}/.agents/skills`, `${SHOP}/.claude/skills`];
/** The source of the library's `b`. */
export const KIT = 'kit';

const name = fc.constantFrom('a', 'b', 'c');
const file = fc.constantFrom('SKILL.md', 'SKILL.md', 'x.md', 'deep/y.md', '.env');
const place = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.tuple(fc.constantFrom(LIBRARY, LIBRARY, MIRROR, ...ROOTS), name).map((parts) => parts.join('/')),
  },
  { weight: 1, arbitrary: fc.constantFrom(`${OWN}/own`, `${IN_PROJECT}/own`, `${IN_PROJECT}/a`, `${KIT}/b`) },
);
const choosing = {
  finding: fc.nat(),
  choice: fc.nat(),
  pick: fc.constantFrom('library', 'other'),
  undoes: fc.boolean(),
};
const step = (kind, weight, fields = {}) => ({ weight, arbitrary: fc.record({ kind: fc.constant(kind), ...fields }) });

const steps = fc.oneof(
  step('write', 8, { at: place, file }),
  step('removeFile', 1, { at: place, file }),
  step('removeSkill', 2, { at: place }),
  step('replace', 1, { at: place }),
  step('rename', 1, { name, to: name }),
  step('renameByCommand', 1, { name, to: name, undoes: fc.boolean() }),
  step('create', 1, { name, undoes: fc.boolean() }),
  step('resolveAll', 1, { choice: fc.nat(), undoes: fc.boolean() }),
  step('sync', 3),
  step('switch', 2, {
    harness: fc.constantFrom(...Object.keys(READS)),
    on: fc.boolean(),
    skill: fc.option(name),
    undoes: fc.boolean(),
  }),
  step('configure', 1, {
    mode: fc.constantFrom('auto', 'mirror'),
    onDrift: fc.constantFrom('ask', 'merge'),
    undoes: fc.boolean(),
  }),
  step('share', 1, { share: fc.boolean(), undoes: fc.boolean() }),
  step('resolve', 3, choosing),
  // These make a trouble and settle it at once, since a story seldom gets there by chance.
  step('clash', 3, {
    pair: fc.constantFrom([`${LIBRARY}/a`, `${MIRROR}/a`], [`${OWN}/own`, `${IN_PROJECT}/own`]),
    ...choosing,
  }),
  step('clashUpstream', 2, choosing),
  step('damage', 1, { name, ...choosing }),
  step('stranger', 1, choosing),
  step('import', 1, { undoes: fc.boolean() }),
  step('update', 1, { undoes: fc.boolean() }),
  step('remove', 1, { name, undoes: fc.boolean() }),
  step('undo', 2, { action: fc.option(fc.nat(), { freq: 2 }) }),
);

export const stories = fc.record({
  /** One engine runs every command and is told of each edit, as in a daemon. Otherwise each command has a new one. */
  staysRunning: fc.boolean(),
  inGit: fc.integer({ min: 0, max: 7 }).map((roll) => roll === 0),
  steps: fc.array(steps, { minLength: 5, maxLength: 10 }),
});
