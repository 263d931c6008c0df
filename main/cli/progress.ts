import type { Progress } from '../../shared/status';
import { printable } from '../../shared/text';
import type { Stream } from './terminal';

/** Work that is over sooner shows nothing. */
const DELAY_MS = 250;
const FRAME_MS = 80;
const BAR_WIDTH = 20;

function bar(fraction: number): string {
  const filled = '#'.repeat(Math.round(fraction * BAR_WIDTH));
  return `[${filled.padEnd(BAR_WIDTH, '-')}] ${String(Math.floor(fraction * 100)).padStart(3)}%`;
}

/** One line on a terminal's standard error, redrawn in place. */
export class ProgressLine {
  private nextFrame = Date.now() + DELAY_MS;
  private shown = false;

  constructor(private readonly stream: Stream) {}

  show({ label, done, total }: Progress): void {
    const isTransfer = total === 1 && done > 0;
    // The first report of a step is always drawn once due: it may be the only one before a long wait.
    if (!this.stream.isTTY || (Date.now() < this.nextFrame && total > 1)) return;
    this.nextFrame = Date.now() + FRAME_MS;
    // The bar goes first, since the end of a long line is cut off.
    const text = isTransfer
      ? `${bar(Math.min(done, 1))} ${printable(label)}`
      : `${printable(label)}${total > 1 ? ` ${done}/${total}` : '…'}`;
    // Wrapping is off while it is drawn, since only the last row could be erased.
    this.stream.write(`\r\x1b[K\x1b[?7l${text}\x1b[?7h`);
    this.shown = true;
  }

  clear(): void {
    if (this.shown) this.stream.write('\r\x1b[K');
    this.shown = false;
  }
}
