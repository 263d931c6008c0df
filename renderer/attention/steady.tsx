import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useKeys } from '../state/keys';

export interface Line {
  key: string;
  node: VNode;
}

interface SteadyProps {
  lines: Line[];
  /** Changes whenever the person has changed the list, which is then drawn as it is. */
  own: number;
}

/**
 * A list in which no button changes under the pointer. While the pointer is on a control, that line and those above
 * it stay as they are. The rest stays live, so a line that belongs higher up appears at once, just below.
 */
export function Steady({ lines, own }: SteadyProps): VNode {
  const [pointed, setPointed] = useState<string>();
  const pressed = useRef<Element>(undefined);
  const last = useRef({ lines, own });
  const held =
    last.current.own === own
      ? last.current.lines.slice(0, last.current.lines.findIndex(({ key }) => key === pointed) + 1)
      : [];
  const heldKeys = new Set(held.map(({ key }) => key));
  const shown = [...held, ...lines.filter(({ key }) => !heldKeys.has(key))];
  last.current = { lines: shown, own };
  useKeys(() => setPointed(undefined));

  function point({ target }: PointerEvent): void {
    const control = (target as Element).closest('button, input');
    if (control === pressed.current) return;
    pressed.current = undefined;
    setPointed(control?.closest<HTMLElement>('[data-line]')?.dataset.line);
  }

  function leave(): void {
    pressed.current = undefined;
    setPointed(undefined);
  }

  /** Whoever presses a button expects its line to change. */
  function press({ target }: MouseEvent): void {
    pressed.current = (target as Element).closest('.button') ?? undefined;
    if (pressed.current) setPointed(undefined);
  }

  return (
    <div class="listing" onPointerOver={point} onPointerLeave={leave} onClickCapture={press}>
      {shown.map(({ key, node }) => (
        <div key={key} data-line={key}>
          {node}
        </div>
      ))}
    </div>
  );
}
