import { escapeRegExp } from '../../shared/text';
import type { Line, Source } from './source';

/** A pattern for any of the words, the longest first. */
export function anyOf(words: Iterable<string>): string {
  const sorted = [...new Set(words)].sort((a, b) => b.length - a.length);
  return `(?:${sorted.map(escapeRegExp).join('|') || '(?!)'})`;
}

interface Cue<Asker> {
  asker: Asker;
  length: number;
  startsWord: boolean;
  endsWord: boolean;
}

const ASCII = 128;
const IN_WORD = Uint8Array.from({ length: ASCII }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/**
 * Finds, in one pass over a file, the lines that are worth showing to each rule. It is an Aho-Corasick automaton,
 * so its cost does not grow with the number of rules.
 *
 * A cue is a whole ASCII word in any letter case. With a final `*` it is the start of a word. One that starts with
 * neither a letter nor a digit is found anywhere. `␣` stands for a space.
 */
export class Sieve<Asker extends { cues?: string }> {
  /** By state, the cues that end there. */
  private readonly ending: Cue<Asker>[][] = [[]];
  /** By state and character, the next state. It is negative where a cue ends. */
  private readonly moves: Int16Array;
  /** Where `advance` stopped. */
  private state = 0;

  constructor(askers: readonly Asker[]) {
    const children = [new Map<string, number>()];
    for (const asker of askers) {
      for (const cue of asker.cues?.toLowerCase().match(/\S+/g) ?? []) {
        const text = cue.replace(/(?<=\w)\*$/, '').replaceAll('␣', ' ');
        let state = 0;
        for (const character of text) {
          if (!children[state]?.has(character)) children[state]?.set(character, children.push(new Map()) - 1);
          state = children[state]?.get(character) ?? 0;
        }
        const startsWord = /^[a-z0-9]/.test(cue);
        (this.ending[state] ??= []).push({
          asker,
          length: text.length,
          startsWord,
          endsWord: startsWord && !cue.endsWith('*'),
        });
      }
    }

    // Breadth first, each state starts as a copy of the state of its longest proper suffix.
    const moves = (this.moves = new Int16Array(children.length * ASCII));
    const queue = [{ state: 0, suffix: 0 }];
    for (const { state, suffix } of queue) {
      moves.copyWithin(state * ASCII, suffix * ASCII, (suffix + 1) * ASCII);
      for (const [character, child] of children[state] ?? []) {
        const fallback = Math.abs(moves[state * ASCII + character.charCodeAt(0)] ?? 0);
        const cues = (this.ending[child] = [...(this.ending[child] ?? []), ...(this.ending[fallback] ?? [])]);
        for (const spelling of [character, character.toUpperCase()]) {
          moves[state * ASCII + spelling.charCodeAt(0)] = cues.length > 0 ? -child : child;
        }
        queue.push({ state: child, suffix: fallback });
      }
    }
  }

  /** The offset just past the next cue, or -1. */
  private advance(codes: Uint8Array, from: number, start: number): number {
    const { moves } = this;
    for (let at = from, state = start; at < codes.length; at++) {
      state = moves[state * ASCII + (codes[at]! & (ASCII - 1))]!;
      if (state >= 0) continue;
      this.state = -state;
      return at + 1;
    }
    return -1;
  }

  *lines(source: Source): Generator<[Asker, Line]> {
    const { text } = source;
    const isInWord = (at: number): boolean =>
      at >= 0 && at < text.length && IN_WORD[Math.min(text.charCodeAt(at), ASCII - 1)] === 1;
    // One byte a character is quickest to walk. A character outside ASCII can at worst show a rule one line more.
    const codes = Buffer.from(text, 'latin1');
    const covered = new Map<Asker, number>();
    let line: Line | undefined;
    for (let end = this.advance(codes, 0, 0), state = 0; end >= 0; end = this.advance(codes, end, state)) {
      state = this.state;
      for (const { asker, length, startsWord, endsWord } of this.ending[state] ?? []) {
        const start = end - length;
        if ((startsWord && isInWord(start - 1)) || (endsWord && isInWord(end)) || start < (covered.get(asker) ?? 0))
          continue;
        if (!line || start >= line.covers) line = source.lineAt(start);
        covered.set(asker, line.covers);
        yield [asker, line];
      }
    }
  }
}
