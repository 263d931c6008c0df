import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Clash, Comparison, DiffLine, Picks } from '../../shared/diff';
import { short } from '../state/format';
import { Segments } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Lines } from './lines';

export interface Picking {
  picks: Picks;
  onPick: (id: string, pick: Picks[string]) => void;
  /** The clash to bring into view. Each jump is a new object, even to the same clash. */
  jump?: { id: string };
}

export function isOpen(clash: Clash, picks: Picks): boolean {
  return !clash.auto && !picks[clash.id];
}

/** The first after `from` that still needs a pick, going round. Once all have one, simply the next. */
export function nextClash(clashes: readonly Clash[], picks: Picks, from?: string): Clash | undefined {
  const start = clashes.findIndex(({ id }) => id === from) + 1;
  const ahead = [...clashes.slice(start), ...clashes.slice(0, start)];
  return ahead.find((clash) => isOpen(clash, picks)) ?? ahead.find(({ auto }) => !auto);
}

function linesOf({ before, library, other, after, at }: NonNullable<Clash['lines']>): DiffLine[] {
  const same = (texts: string[], left: number, right: number): DiffLine[] =>
    texts.map((text, index) => ({ kind: 'same', text, left: left + index, right: right + index }));
  return [
    ...same(before, at.library - before.length, at.other - before.length),
    ...library.map((text, index): DiffLine => ({ kind: 'removed', text, left: at.library + index })),
    ...other.map((text, index): DiffLine => ({ kind: 'added', text, right: at.other + index })),
    ...same(after, at.library + library.length, at.other + other.length),
  ];
}

interface HunkProps extends Picking {
  clash: Clash;
  sides: Pick<Comparison, 'left' | 'right'>;
}

/** One stretch that differs, and which side a merge takes. */
export function HunkChoice({ clash, sides, picks, onPick, jump }: HunkProps): VNode {
  const hunk = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (jump?.id !== clash.id) return;
    const radio = hunk.current!.querySelector<HTMLElement>(':checked') ?? hunk.current!.querySelector('input')!;
    radio.focus({ preventScroll: true });
    hunk.current!.scrollIntoView();
  }, [jump]);
  const pick = picks[clash.id] ?? clash.auto;
  const names = { library: short(sides.left.label), other: short(sides.right.label) };
  const options: [Picks[string], string][] = [
    ['library', names.library],
    ['other', names.other],
  ];
  if (clash.lines?.library.length && clash.lines.other.length && !clash.oneSide) options.push(['both', 'Both']);
  const where = clash.lines ? `line ${clash.lines.at.library}` : 'the whole file';

  return (
    <div ref={hunk} class={`hunk pick-${pick ?? 'none'}`}>
      <div class="hunk-head line">
        {!clash.auto && <Icon name={pick ? 'ok' : 'warning'} tone={pick ? 'ok' : 'warning'} />}
        <span class="grow clip">{clash.auto ? `Changed in ${names[clash.auto]}` : 'Both sides changed this'}</span>
        <span class="muted">Keep</span>
        <Segments
          label={`What to keep of ${where}`}
          value={pick}
          options={options}
          onChange={(next) => onPick(clash.id, next)}
        />
      </div>
      {clash.lines && <Lines lines={linesOf(clash.lines)} />}
    </div>
  );
}
