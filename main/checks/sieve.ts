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
 * neither a letter nor a digit is found anywhere.
 */
export class Sieve<Asker extends { cues?: string }> {
  private readonly pattern: RegExp;
  private readonly askers = new Map<string, Asker[]>();

  constructor(askers: readonly Asker[]) {
    const cues = askers.flatMap((asker) =>
      (asker.cues?.toLowerCase().match(/\S+/g) ?? []).map((cue) => {
        const shape = /^[^a-z0-9]/.test(cue) ? 'anywhere' : cue.endsWith('*') ? 'start' : 'word';
        return { asker, shape, text: cue.replace(/\*$/, '') };
      }),
    );
    for (const { text } of cues) {
      // A match uses up its text, so it also answers the cues that lie within it.
      const answered = cues.filter((cue) => cue.text === text || (cue.shape !== 'word' && text.includes(cue.text)));
      this.askers.set(text, [...new Set(answered.map(({ asker }) => asker))]);
    }
    const of = (shape: string): string => anyOf(cues.filter((cue) => cue.shape === shape).map(({ text }) => text));
    this.pattern = new RegExp(`\\b(?:${of('word')}\\b|${of('start')})|${of('anywhere')}`, 'gi');
  }

  *lines(source: Source): Generator<[Asker, Line]> {
    const covered = new Map<Asker, number>();
    let line: Line | undefined;
    for (const { 0: cue, index } of source.text.matchAll(this.pattern)) {
      for (const asker of this.askers.get(cue.toLowerCase()) ?? []) {
        if (index < (covered.get(asker) ?? 0)) continue;
        if (!line || index >= line.covers) line = source.lineAt(index);
        covered.set(asker, line.covers);
        yield [asker, line];
      }
    }
  }
}
