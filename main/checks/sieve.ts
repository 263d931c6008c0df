import { escapeRegExp } from '../../shared/text';
import type { Line, Source } from './source';

/** A pattern for any of the words, the longest first. */
export function anyOf(words: Iterable<string>): string {
  const sorted = [...new Set(words)].sort((a, b) => b.length - a.length);
  return `(?:${sorted.map(escapeRegExp).join('|') || '(?!)'})`;
}

interface Cue {
  /** Its asker's place among the askers. */
  asker: number;
  length: number;
  endsWord: boolean;
}

export interface Shown<Asker> {
  asker: Asker;
  line: Line;
}

interface Progress {
  /** By asker, how far it has been shown the text. */
  covered: number[];
  /** The last one shown, which the next asker may want too. */
  line: Line | undefined;
}

const ASCII = 128;
const IN_WORD = Uint8Array.from({ length: ASCII }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));
/** By UTF-16 unit, its column in a table of moves. All that is not ASCII counts as a zero, which no cue has. */
const COLUMN = new Uint8Array(2 ** 16);
for (let code = 0; code < ASCII; code++) COLUMN[code] = String.fromCharCode(code).toLowerCase().charCodeAt(0);

/** The two states in which no cue has begun. Only between words can one that starts with a letter begin. */
const BETWEEN_WORDS = 0;
const WITHIN_WORD = 1;

/** A text is walked in stretches of this many characters, each copied here, since an array is quicker than a string. */
const STRETCH = 2 ** 15;
/** No cue is longer, so a walk that starts this early is in the right state when it reaches its own part. */
const RUN_UP = 40;
const units = new Uint16Array(2 * STRETCH);
const unitBytes = Buffer.from(units.buffer);
/** Where cues end in the stretch, each with its state in the low half. */
const ends = new Int32Array(STRETCH);

/**
 * Walks `length` units after the run-up, and answers how many ends it noted, in no order. Each move has to wait for the
 * one before, so four parts are walked side by side, which takes little longer than one.
 */
const walk = walker(units, COLUMN);

/** V8 builds a closure's constants into its code. A variable of the module would be checked anew for each character. */
function walker(given: Uint16Array, columns: Uint8Array): (moves: Int16Array, length: number) => number {
  const text = given;
  const column = columns;
  return (moves, length) => {
    const part = (length + 3) >> 2;
    const last = RUN_UP + part;
    let count = 0;
    // The masks change no index, and spare the checks of bounds.
    for (let at = 0, a = 0, b = 0, c = 0, d = 0; at < last; at++) {
      a = moves[(a << 7) | column[text[at & 0xffff]!]!]!;
      b = moves[(b << 7) | column[text[(at + part) & 0xffff]!]!]!;
      c = moves[(c << 7) | column[text[(at + 2 * part) & 0xffff]!]!]!;
      d = moves[(d << 7) | column[text[(at + 3 * part) & 0xffff]!]!]!;
      if ((a | b | c | d) >= 0) continue;
      const place = at - RUN_UP;
      if (place >= 0) {
        if (a < 0) ends[count++] = (place << 16) - a;
        if (b < 0) ends[count++] = ((place + part) << 16) - b;
        if (c < 0) ends[count++] = ((place + 2 * part) << 16) - c;
        if (d < 0) ends[count++] = ((place + 3 * part) << 16) - d;
      }
      a = Math.abs(a);
      b = Math.abs(b);
      c = Math.abs(c);
      d = Math.abs(d);
    }
    return count;
  };
}

/**
 * Finds, in one pass over a file, the lines that are worth showing to each rule. It is an Aho-Corasick automaton,
 * so its cost does not grow with the number of rules.
 *
 * A cue is a whole ASCII word in any letter case. With a final `*` it is the start of a word. One that starts with
 * neither a letter nor a digit is found anywhere. `␣` stands for a space.
 */
export class Sieve<Asker extends { cues?: string }> {
  /** By state, the cues that end there. */
  private readonly ending: Cue[][] = [[], []];
  /** By state and character, the next state. It is negative where a cue ends. */
  private readonly moves: Int16Array;

  constructor(private readonly askers: readonly Asker[]) {
    const children = [new Map<number, number>(), new Map<number, number>()];
    for (const [asker, { cues }] of askers.entries()) {
      for (const cue of cues?.toLowerCase().match(/\S+/g) ?? []) {
        const text = cue.replace(/(?<=\w)\*$/, '').replaceAll('␣', ' ');
        if (text.length >= RUN_UP) throw new RangeError(`The cue ${cue} is too long.`);
        let state = BETWEEN_WORDS;
        for (const code of Buffer.from(text)) {
          if (!children[state]!.has(code)) children[state]!.set(code, children.push(new Map()) - 1);
          state = children[state]!.get(code)!;
        }
        const endsWord = /^[a-z0-9]/.test(cue) && !cue.endsWith('*');
        (this.ending[state] ??= []).push({ asker, length: text.length, endsWord });
      }
    }

    const moves = (this.moves = new Int16Array(children.length * ASCII));
    moves.set(IN_WORD, BETWEEN_WORDS * ASCII);
    moves.set(IN_WORD, WITHIN_WORD * ASCII);
    // Breadth first, each state starts as a copy of the state of its longest proper suffix.
    const queue = [{ state: BETWEEN_WORDS, suffix: BETWEEN_WORDS }];
    for (const { state, suffix } of queue) {
      moves.copyWithin(state * ASCII, suffix * ASCII, (suffix + 1) * ASCII);
      for (const [code, child] of children[state]!) {
        const fallback = Math.abs(moves[state * ASCII + code]!);
        const cues = (this.ending[child] = [...(this.ending[child] ?? []), ...this.ending[fallback]!]);
        const move = (moves[state * ASCII + code] = cues.length > 0 ? -child : child);
        if (state === BETWEEN_WORDS && !/[a-z0-9]/.test(String.fromCharCode(code)))
          moves[WITHIN_WORD * ASCII + code] = move;
        queue.push({ state: child, suffix: fallback });
      }
    }
  }

  /** The lines for each asker in the stretch that starts at `from`. */
  private inStretch(source: Source, from: number, progress: Progress): Shown<Asker>[] {
    const { text } = source;
    const runUp = Math.min(from, RUN_UP);
    const stretch = text.slice(from - runUp, from + STRETCH);
    const length = stretch.length - runUp;
    units.fill(0, 0, RUN_UP).fill(0, RUN_UP + length, RUN_UP + length + 4);
    unitBytes.write(stretch, 2 * (RUN_UP - runUp), 'utf16le');

    const shown: Shown<Asker>[] = [];
    const { covered } = progress;
    const found = ends.subarray(0, walk(this.moves, length)).sort();
    for (let index = 0; index < found.length; index++) {
      const end = from + (found[index]! >> 16) + 1;
      const goesOn = end < text.length && IN_WORD[COLUMN[text.charCodeAt(end)]!] === 1;
      const cues = this.ending[found[index]! & 0xffff]!;
      for (let place = 0; place < cues.length; place++) {
        const cue = cues[place]!;
        const start = end - cue.length;
        if ((cue.endsWord && goesOn) || start < covered[cue.asker]!) continue;
        if (!progress.line || start >= progress.line.covers) progress.line = source.lineAt(start);
        covered[cue.asker] = progress.line.covers;
        shown.push({ asker: this.askers[cue.asker]!, line: progress.line });
      }
    }
    return shown;
  }

  /** A stretch at a time, so that a long file never has all its lines in memory. */
  *stretches(source: Source): Generator<Shown<Asker>[]> {
    const progress: Progress = { covered: this.askers.map(() => 0), line: undefined };
    for (let from = 0; from < source.text.length; from += STRETCH) yield this.inStretch(source, from, progress);
  }

  *lines(source: Source): Generator<Shown<Asker>> {
    for (const shown of this.stretches(source)) yield* shown;
  }
}
