import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mergeTrees } from '../../main/core/merge';
import { place } from '../../main/core/place';
import { reconcile } from '../../main/core/reconcile';
import { treeFile, versionOf } from '../../main/core/tree';

const tree = (files) => new Map(Object.entries(files).map(([path, text]) => [path, treeFile(Buffer.from(text))]));
const content = (a, b) => ({ files: tree({ a, b }), version: versionOf(tree({ a, b })) });

describe('reconcile', () => {
  const [base, newer, half, edit] = [content('1', '1'), content('2', '2'), content('2', '1'), content('mine', '1')];
  const folder = (held) => ({ kind: 'folder', content: held, hasLinks: false, leftovers: false });
  const link = (leadsTo, target = '/library/x') => ({ kind: 'link', target, leadsTo });
  const mirror = { method: 'mirror', base: base.version };
  const linked = { method: 'link', base: base.version, target: '/library/x' };
  const none = undefined;

  test.each([
    ['an unreadable slot', base, 'mirror', { kind: 'unreadable' }, mirror, 'unreadable'],
    ['an absent slot', base, 'link', { kind: 'absent' }, none, 'create'],
    ['a link that resolves to it', base, 'link', link('library', '/other/way'), none, 'record'],
    ['an equal copy', base, 'link', folder(base), none, 'record'],
    ['our link to a former library', base, 'link', link('nothing'), linked, 'replace'],
    ['an unedited mirror', newer, 'mirror', folder(base), mirror, 'update'],
    ['a half-updated mirror', newer, 'mirror', folder(half), mirror, 'update'],
    ['an unedited mirror that should be a link', base, 'link', folder(base), mirror, 'replace'],
    ['an edited mirror', base, 'mirror', folder(edit), mirror, 'drift'],
    ['an edited mirror of a changed skill', newer, 'mirror', folder(edit), mirror, 'conflict'],
    ['our link replaced by a folder', base, 'link', folder(edit), linked, 'drift'],
    ['our link replaced by another', base, 'link', link(edit, '/elsewhere'), linked, 'drift'],
    ["someone else's, and different", base, 'link', folder(edit), none, 'collision'],
    ['a file', base, 'link', { kind: 'other' }, none, 'collision'],
    ["someone else's dead link", base, 'link', link('nothing'), none, 'broken-link'],
    ['our mirror, switched off', base, none, folder(base), mirror, 'remove'],
    ['our link, deleted', none, none, link('nothing'), linked, 'remove'],
    ['our edited mirror, deleted', none, none, folder(edit), mirror, 'drift'],
    ['an equal copy that is not ours, switched off', base, none, folder(base), none, 'forget'],
    ["someone else's, with no library skill", none, none, folder(edit), none, 'unmanaged'],
  ])('%s', (_, desired, method, slot, record, decision) => {
    const manifest = (version) => (version === base.version ? base.files : undefined);
    expect(reconcile({ desired, method, slot, record, manifest })).toBe(decision);
  });
});

test('place finds the cheapest choice of roots that serves everyone who can be served', () => {
  const some = fc.subarray(['a', 'b', 'c', 'd', 'e']);
  const root = fc.record({
    serves: some,
    more: some,
    standing: fc.nat(2),
    fixed: fc.constantFrom(false, false, false, true),
  });
  const property = fc.property(fc.array(root, { maxLength: 6 }), some, (drawn, wanted) => {
    const roots = drawn.map((one) => ({ ...one, seenBy: [...new Set([...one.serves, ...one.more])] }));
    const off = ['a', 'b', 'c', 'd', 'e'].filter((id) => !wanted.includes(id));
    const cost = (chosen) => {
      const all = roots.filter((one) => one.fixed || chosen.includes(one));
      const seen = (id) => all.filter((one) => one.seenBy.includes(id)).length;
      const unserved = wanted.filter((id) => !all.some((one) => one.serves.includes(id))).length;
      const parts = [
        unserved,
        off.filter(seen).length,
        [...wanted, ...off].reduce((sum, id) => sum + Math.max(0, seen(id) - 1), 0),
        all.length,
      ];
      return parts.reduce((sum, part) => sum * 100 + part) * 100 - all.reduce((sum, one) => sum + one.standing, 0);
    };
    const subsets = roots.reduce((all, one) => all.flatMap((subset) => [subset, [...subset, one]]), [[]]);
    expect(cost(place(roots, wanted, off))).toBe(Math.min(...subsets.map(cost)));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

describe('merge', () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'b\n', 'c\n', 'd\n', '\n'), { maxLength: 8 })
    .map((lines) => lines.join(''));
  const file = fc.tuple(text, fc.constantFrom('', 'end')).map((parts) => tree({ f: parts.join('') }));
  const textOf = (merged) => merged.get('f').bytes.toString();

  test('picking one side everywhere gives that side, and a change by one side needs no pick', () => {
    const property = fc.property(file, file, fc.option(file, { nil: undefined }), (library, other, base) => {
      for (const [side, expected] of Object.entries({ library, other })) {
        const picks = Object.fromEntries(mergeTrees(library, other, base).stretches.map(({ id }) => [id, side]));
        expect(textOf(mergeTrees(library, other, base, picks).tree)).toBe(textOf(expected));
      }
      expect(textOf(mergeTrees(library, other, library).tree)).toBe(textOf(other));
      expect(textOf(mergeTrees(library, other, other).tree)).toBe(textOf(library));
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  test("a merge of a CRLF copy keeps the library's line endings", () => {
    const merged = mergeTrees(tree({ f: 'A\n-\nb\n' }), tree({ f: 'a\r\n-\r\nB\r\n' }), tree({ f: 'a\n-\nb\n' }));
    expect(textOf(merged.tree)).toBe('A\n-\nB\n');
  });

  test('a deletion against an edit, and a file against a folder, need a pick', () => {
    const { clashes } = mergeTrees(tree({ x: 'file' }), tree({ f: 'edited', 'x/y': 'inner' }), tree({ f: 'base' }));
    expect(clashes.map(({ id }) => id)).toEqual(['f', 'x/']);
  });
});
