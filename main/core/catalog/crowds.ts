// A crowd is a group of library skills that no harness tells apart, except by the size of their lines in its prompt. One
// of them is put to the catalog's rules, and speaks for all. So any rule that reads a name or a size has its part here.
import { type Harness, known, STANDARD_NAME } from '../../harnesses/harness';
import type { Header } from '../header';
import { SKILL_FILE } from '../tree';
import { groupKey, type View } from './view';

/** Tells the skills whose name and size every one of these harnesses takes. */
export function ordinaryTo(harnesses: readonly Harness[]): (folder: string, header: Header) => boolean {
  const largest = Math.min(...harnesses.map(({ limits }) => known(limits)?.fileBytes ?? Infinity));
  return (folder, { name, key, size }) => name === folder && !key && size <= largest && STANDARD_NAME.test(folder);
}

/** The keys of the skills that something in a view names. Undefined if it may single out any skill. */
export function singledOutBy({ facts, roots, switches, commands, bundled }: View): string[] | undefined {
  const isOdd = roots.some(
    ({ survey, isCrowded, scope }) =>
      isCrowded && (scope !== 'user' || survey.hasIgnoreFile || survey.byEntry.has(SKILL_FILE)),
  );
  if (isOdd || switches.some(({ match }) => typeof match !== 'string')) return undefined;
  const names = [
    ...roots.flatMap(({ spec }) => spec.reserved ?? []),
    // A switch may go by a path.
    ...switches.flatMap(({ match }) => String(match).split('/')),
    ...commands.map(({ name }) => name),
    ...bundled.keys(),
    ...Object.keys(known(facts.prompt)?.budget?.bundled ?? {}),
  ];
  return [...names.map(groupKey), ...roots.flatMap(({ survey }) => [...survey.byKey.keys()])];
}
