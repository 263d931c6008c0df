import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { useStatus } from '../state/status';
import { Findings, type Marks } from './findings';
import { openOrDismissed, Resolve } from './resolve';

export function Attention({ at }: { at: { subject?: string; notes?: boolean } }): VNode {
  const status = useStatus();
  // Looked up once for each visit: a finding neither leaves the screen nor takes it over by itself.
  const opened = useMemo(() => openOrDismissed(status, at.subject), [at]);
  const visited = useRef<string>(undefined);
  // Kept here, so that they outlast a look at one finding.
  const [marks, setMarks] = useState<Marks>({ ticked: new Set(), unfolded: new Set(), pages: 1, changes: 0 });
  if (!opened) return <Findings at={at} from={visited.current} marks={marks} onMark={setMarks} />;
  visited.current = opened.subject;
  return <Resolve key={opened.subject} opened={opened} />;
}
