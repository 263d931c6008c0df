import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deltaOf, patched } from '../../shared/delta';

test('a delta turns any value into any other, and leaves the first alone', () => {
  const small = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, 'a', null),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom('x', 'y', 'z'), tie('value'), { noNullPrototype: true }),
    ),
  })).value;
  const property = fc.property(small, small, (before, after) => {
    const copy = structuredClone(before);
    expect(patched(before, deltaOf(before, after))).toEqual(after);
    expect(before).toEqual(copy);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
