import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { toggled, visible } from '../state/format';
import { useSnapshot } from '../state/query';
import { Checkbox, matcher, Search } from './controls';
import { Loaded, Paged } from './layout';

interface PickerProps {
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** Enter in the filter box leads to what it found. The browser would press the dialog's main button. */
function enterList(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || event.isComposing) return;
  event.preventDefault();
  (event.currentTarget as Element).parentElement!.querySelector<HTMLElement>('.picker input')?.focus();
}

/** Ticks library skills. Those chosen at the start come first. */
export function SkillPicker({ chosen, onChange }: PickerProps): VNode {
  const grid = useSnapshot('catalog.grid', {});
  const [first] = useState(chosen);
  const [query, setQuery] = useState('');
  const ticked = new Set(chosen);
  return (
    <div class="stack">
      <div class="line" onKeyDown={enterList}>
        <Search label="Filter skills" value={query} onInput={setQuery} />
        <span class="muted small">{chosen.length} chosen</span>
      </div>
      <Loaded query={grid}>
        {({ rows }) => {
          const library = rows.filter(({ origin }) => origin === 'library').map(({ name }) => name);
          const names = [...new Set([...first, ...library])].filter(matcher(query));
          return (
            <div class="card picker" role="group" aria-label="Skills">
              {names.length === 0 && <p class="muted">No skill matches.</p>}
              <Paged items={names}>
                {(name) => (
                  <Checkbox key={name} on={ticked.has(name)} onChange={(on) => onChange(toggled(chosen, name, on))}>
                    {visible(name)}
                  </Checkbox>
                )}
              </Paged>
            </div>
          );
        }}
      </Loaded>
    </div>
  );
}
