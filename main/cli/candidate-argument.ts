// A skill outside the library, given by its name.
import type { Candidate } from '../../shared/commands/library';
import { UserError } from '../../shared/errors';
import { nameKey } from '../../shared/text';

export function isBareName(typed: string): boolean {
  return !/[/\\]|^(\.{0,2}|~)$/.test(typed);
}

export function candidateNamed(candidates: readonly Candidate[], typed: string): Candidate | undefined {
  return candidates.find(({ name }) => nameKey(name) === nameKey(typed.trim()));
}

/** The path that a name stands for, which it does only while its copies agree. */
export function onlyCopy({ name, variants }: Candidate): string {
  const paths = variants.map(({ copies }) => copies[0]!.path);
  if (paths.length === 1) return paths[0]!;
  throw new UserError(
    [`The copies of ${name} differ. Give the path of one:`, ...paths.map((at) => `  ${at}`)].join('\n'),
  );
}
