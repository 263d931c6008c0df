import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { HarnessEntry } from '../../shared/commands/harnesses';
import type { Mode } from '../../shared/status';
import { capitalised, nameKey } from '../../shared/text';
import { short, visible } from '../state/format';
import { useStatus } from '../state/status';
import { Button, Field, FolderField, Select } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { Path, Row } from '../ui/layout';
import { preview } from '../ui/plan';

/** For a badge, then in full. */
export const PROVENANCE: Record<HarnessEntry['provenance']['how'], [string, string]> = {
  executed: ['measured', 'Measured by running it'],
  source: ['from its source', 'Read in its source'],
  docs: ['from its docs', "Read in its maker's docs"],
  reported: ['second-hand', 'Reported by others'],
  config: ['from your config', 'Given in your config'],
};

export const MODES: [Mode, string][] = [
  ['auto', 'Automatic'],
  ['link', 'Link'],
  ['mirror', 'Mirror'],
];

const LINKS = { yes: 'Follows them', no: 'Does not follow them', unknown: 'Not known' };

function paths(list: string[]): VNode[] | string {
  return list.length === 0
    ? 'None'
    : list.map((path) => (
        <div>
          <Path path={path} />
        </div>
      ));
}

export function HarnessDetails({ entry }: { entry: HarnessEntry }): VNode {
  const { id, provenance } = entry;
  const name = visible(entry.name);
  const { harnesses, settings } = useStatus();
  const status = harnesses.find((harness) => harness.id === id);
  const unlist = (): void =>
    preview(
      'sync.target',
      { id, remove: true },
      { title: `Stop managing ${name}`, confirm: 'Stop managing', danger: true },
    );
  return (
    <Dialog title={name} aside={entry.enabled !== null && <Button onClick={unlist}>Stop managing…</Button>}>
      {status?.enabled && (
        <div class="card">
          <Row
            title="Method"
            about={status.roots.map((root) => (
              <div>
                {short(root.path)}: {short(root.reason)}
              </div>
            ))}
          >
            <Select
              label="Method"
              value={status.mode ?? settings.mode}
              options={MODES}
              onChange={(mode) =>
                preview('sync.target', { id, mode }, { title: `Change the method for ${name}`, confirm: 'Change' })
              }
            />
          </Row>
        </div>
      )}
      <dl class="facts">
        <dt>Reads</dt>
        <dd>{paths(entry.userRoots)}</dd>
        <dt>In a project</dt>
        <dd>{paths(entry.projectRoots)}</dd>
        <dt>Links</dt>
        <dd>{LINKS[entry.links]}</dd>
        <dt>How we know</dt>
        <dd>
          {PROVENANCE[provenance.how][1]}
          {provenance.date && `, ${provenance.date}`}
          <div class="muted small">{short(provenance.source)}</div>
        </dd>
        <dt>On this computer</dt>
        <dd>{capitalised(short(entry.verification.text))}</dd>
      </dl>
    </Dialog>
  );
}

export function AddTarget({ entries }: { entries: HarnessEntry[] }): VNode {
  const [id, setId] = useState('');
  const [root, setRoot] = useState('');
  const [like, setLike] = useState('');
  const input = { id: id.trim(), root: root.trim(), like: like || undefined };
  const taken = entries.some((entry) => nameKey(entry.id) === nameKey(input.id));
  return (
    <Dialog
      title="Custom target"
      confirm="Continue"
      ready={Boolean(input.id && input.root) && !taken}
      onConfirm={() => preview('sync.target', input, { title: `Add ${input.id}`, confirm: 'Add' })}
    >
      <Field
        label="Name"
        value={id}
        placeholder="work-claude"
        hint={taken ? 'A harness has this name already.' : undefined}
        onInput={setId}
      />
      <FolderField label="Skills folder" value={root} placeholder="~/work-claude/skills" onInput={setRoot} />
      <div class="card">
        <Row title="Behaves like" about="For a second account of a known harness.">
          <Select
            label="Behaves like"
            value={like}
            options={[
              ['', 'Any other folder'],
              ...entries.filter(({ custom }) => !custom).map((entry) => [entry.id, entry.name] as const),
            ]}
            onChange={setLike}
          />
        </Row>
      </div>
    </Dialog>
  );
}
