import { hasErrors } from '../../../shared/findings/finding';
import type { HarnessStatus, Location, Status } from '../../../shared/status';
import { count } from '../../../shared/text';
import type { Output } from '../output';
import { bold, dim, green, red, yellow, type Text } from '../text';

export function verdict(status: Status): Text {
  const settled = status.configured && !status.paused && status.pending === 0;
  return bold((hasErrors(status.findings) ? red : settled ? green : yellow)(status.verdict));
}

/** The rung of the ladder that gave a location. */
function rung({ from }: Location): Text {
  return dim(from === 'default' ? 'default' : `from ${from}`);
}

export function printLocations(out: Output, status: Status): void {
  out.gap();
  out.table([
    [dim('Library'), status.library.path, [rung(status.library), dim(`, ${count(status.skills, 'skill')}`)]],
    [dim('Config'), status.config.path, [rung(status.config), !status.configured && dim(', not written yet')]],
    [dim('State'), status.state.path, rung(status.state)],
  ]);
}

function harnessRows({ id, enabled, installed, custom, roots }: HarnessStatus, reasons: boolean): Text[][] {
  if (enabled === null) return [[id, dim('-'), dim('installed, not in the config')]];
  if (!enabled) return [[id, yellow('off')]];
  const missing = !installed && !custom && dim('; client not found');
  if (roots.length === 0) return [[id, green('on'), dim('no root in use', missing)]];
  return roots.map((root, index) => [
    index === 0 && id,
    index === 0 && green('on'),
    root.path,
    root.method,
    root.skills,
    [rung(root), missing],
    ...(reasons ? [dim(root.reason)] : []),
  ]);
}

export function printHarnesses(out: Output, { harnesses }: Status, reasons = false): void {
  out.gap();
  out.table(
    harnesses.flatMap((harness) => harnessRows(harness, reasons)),
    {
      head: ['Harness', '', 'Root', 'Method', 'Skills', 'Location', ...(reasons ? ['Why this method'] : [])],
      right: [4],
    },
  );
}
