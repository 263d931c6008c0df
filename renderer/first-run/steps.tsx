import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { short, toggled } from '../state/format';
import { useSnapshot } from '../state/query';
import { useStatus } from '../state/status';
import { Checkbox, FolderField, matcher, Search } from '../ui/controls';
import { Banner, Loaded, Path, Section } from '../ui/layout';

export function HarnessStep({ chosen, onChange }: { chosen: string[]; onChange: (chosen: string[]) => void }): VNode {
  const list = useSnapshot('harnesses.list', {});
  const found = new Set(useStatus().harnesses.map(({ id }) => id));
  const [query, setQuery] = useState('');
  return (
    <Loaded query={list} waiting="Looking for harnesses…">
      {({ harnesses }) => {
        const installed = harnesses.filter(({ id }) => found.has(id));
        const matches = matcher(query);
        const others = harnesses.filter(
          ({ id, name }) => !found.has(id) && (query ? matches(`${name} ${id}`) : chosen.includes(id)),
        );
        const rows = (entries: typeof harnesses): VNode | false =>
          entries.length > 0 && (
            <div class="card">
              {entries.map(({ id, name, ownRoot }) => (
                <div class="row" key={id}>
                  <div class="grow row-title">
                    <Checkbox on={chosen.includes(id)} onChange={(on) => onChange(toggled(chosen, id, on))}>
                      {name}
                    </Checkbox>
                  </div>
                  {ownRoot && <Path path={ownRoot} />}
                </div>
              ))}
            </div>
          );
        return (
          <>
            <Section title="Found on this computer">
              {rows(installed) || (
                <Banner tone="info">No harness was found. Look one up below, or add it later in Settings.</Banner>
              )}
            </Section>
            <Section
              title="Others"
              actions={
                <Search label={`Search ${harnesses.length - installed.length} more`} value={query} onInput={setQuery} />
              }
            >
              {rows(others) ||
                (query && <p class="muted">No harness matches. Settings can add any folder as a target.</p>)}
            </Section>
          </>
        );
      }}
    </Loaded>
  );
}

/** `folder` is null for the default place. */
export function LibraryStep({
  folder,
  onChange,
}: {
  folder: string | null;
  onChange: (folder: string | null) => void;
}): VNode {
  const { library } = useStatus();
  return (
    <div class="card" role="radiogroup" aria-label="Library folder">
      <label class="row option">
        <input type="radio" name="library" checked={folder === null} onChange={() => onChange(null)} />
        <span class="grow">
          <span class="row-title">A new library</span>
          <span class="muted small">In {short(library.path)}, where no harness looks.</span>
        </span>
      </label>
      <div>
        <label class="row option">
          <input type="radio" name="library" checked={folder !== null} onChange={() => onChange('')} />
          <span class="grow">
            <span class="row-title">A folder I already have</span>
            <span class="muted small">Such as the skills in your dotfiles. They stay where they are.</span>
          </span>
        </label>
        {folder !== null && (
          <div class="option-detail">
            <FolderField label="Folder" value={folder} placeholder="~/dotfiles/skills" onInput={onChange} />
          </div>
        )}
      </div>
    </div>
  );
}
