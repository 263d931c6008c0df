import type { Line, Source } from './source';

export function escaped(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

/** A pattern for any of the words, the longest first. */
export function anyOf(words: Iterable<string>): string {
  const sorted = [...new Set(words)].sort((a, b) => b.length - a.length);
  return `(?:${sorted.map(escaped).join('|') || '(?!)'})`;
}

/**
 * Finds, in one pass over a file, the lines that are worth showing to each rule. Running every rule's patterns over
 * all the text would take ten times as long.
 *
 * A cue is a whole word in any letter case. With a final `*` it is the start of a word. One that starts with
 * neither a letter nor a digit is found anywhere. `␣` stands for a space.
 */
export class Sieve<Asker extends { cues?: string }> {
  private readonly pattern: RegExp;
  private readonly askers = new Map<string, Asker[]>();

  constructor(askers: readonly Asker[]) {
    const cues = askers.flatMap((asker) =>
      (asker.cues?.toLowerCase().match(/\S+/g) ?? []).map((cue) => {
        const shape = /^[^a-z0-9]/.test(cue) ? 'anywhere' : cue.endsWith('*') ? 'start' : 'word';
        return { asker, shape, text: cue.replace(/(?<=\w)\*$/, '').replaceAll('␣', ' ') };
      }),
    );
    for (const { text } of cues) {
      // Only the longest cue at a place is matched, so it also answers those that it starts with.
      const answered = cues.filter((cue) => cue.text === text || (cue.shape !== 'word' && text.startsWith(cue.text)));
      this.askers.set(text, [...new Set(answered.map(({ asker }) => asker))]);
    }
    const of = (shape: string): string => anyOf(cues.filter((cue) => cue.shape === shape).map(({ text }) => text));
    this.pattern = new RegExp(`\\b(?:${of('word')}\\b|${of('start')})|${of('anywhere')}`, 'gi');
  }

  private next({ text }: Source, from: number): RegExpExecArray | null {
    this.pattern.lastIndex = from;
    return this.pattern.exec(text);
  }

  *lines(source: Source): Generator<[Asker, Line]> {
    const covered = new Map<Asker, number>();
    let line: Line | undefined;
    // Cues may overlap, so each search starts just after the start of the last match.
    for (let match = this.next(source, 0); match; match = this.next(source, match.index + 1)) {
      const { 0: cue, index } = match;
      for (const asker of this.askers.get(cue.toLowerCase()) ?? []) {
        if (index < (covered.get(asker) ?? 0)) continue;
        if (!line || index >= line.covers) line = source.lineAt(index);
        covered.set(asker, line.covers);
        yield [asker, line];
      }
    }
  }
}
