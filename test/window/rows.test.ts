import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedWords, sideBySide } from '../../renderer/diff/rows';

const marked = (pieces) =>
  pieces
    .map(({ text, changed }) => (changed ? `[${text}]` : text))
    .join('')
    .replaceAll('][', '');

test('each side keeps all of its lines, in order', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('same', 'removed', 'added')), (kinds) => {
      const lines = kinds.map((kind, index) => ({ kind, text: String(index) }));
      const rows = sideBySide(lines);
      expect(rows.flatMap(({ left }) => left ?? [])).toEqual(lines.filter(({ kind }) => kind !== 'added'));
      expect(rows.flatMap(({ right }) => right ?? [])).toEqual(lines.filter(({ kind }) => kind !== 'removed'));
    }),
    { seed: 1 },
  );
});

test('a replaced line stands beside its replacement', () => {
  const [old, next, extra] = [{ kind: 'removed' }, { kind: 'added', text: 'a' }, { kind: 'added', text: 'b' }];
  expect(sideBySide([old, next, extra])).toEqual([{ left: old, right: next }, { right: extra }]);
});

test('a changed phrase is marked as one', () => {
  const { left, right } = changedWords('Keep each entry very short please', 'Keep each entry rather long please');
  expect([marked(left), marked(right)]).toEqual([
    'Keep each entry [very short] please',
    'Keep each entry [rather long] please',
  ]);
});

test('lines with little in common, and huge lines, get no marks', () => {
  expect(changedWords('Read the diff first', 'Ask about deadlines')).toBeNull();
  expect(changedWords('word '.repeat(1e6), `${'word '.repeat(1e6)}more`)).toBeNull();
});
