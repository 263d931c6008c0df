import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { DiffLine } from '../../shared/diff';
import { printable } from '../../shared/text';
import { Paged } from '../ui/layout';
import { changedWords, type Piece, sideBySide } from './rows';

const SIGNS = { same: '', removed: '−', added: '+' };

function Half({ side, line, pieces }: { side: 'left' | 'right'; line?: DiffLine; pieces?: Piece[] }): VNode {
  if (!line) return <div class={`half ${side} blank`} />;
  return (
    <div class={`half ${side} ${line.kind}`}>
      <span class="number">{line[side]}</span>
      <span class="sign">{SIGNS[line.kind]}</span>
      <span class="code">
        {pieces?.map(({ text, changed }) => (changed ? <mark>{printable(text)}</mark> : printable(text))) ??
          printable(line.text)}
      </span>
    </div>
  );
}

function Pair({ left, right }: { left?: DiffLine; right?: DiffLine }): VNode {
  const words = useMemo(
    () => (left && right && left !== right ? changedWords(left.text, right.text) : null),
    [left?.text, right?.text],
  );
  return (
    <div class="pair">
      <Half side="left" line={left} pieces={words?.left} />
      <Half side="right" line={right} pieces={words?.right} />
    </div>
  );
}

export function Lines({ lines }: { lines: readonly DiffLine[] }): VNode {
  return (
    <Paged items={sideBySide(lines)} size={400}>
      {(row) => <Pair {...row} />}
    </Paged>
  );
}
