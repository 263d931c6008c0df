import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { GridColumn } from '../../shared/commands/catalog';
import { count } from '../../shared/text';
import { AddToSet } from '../sets/set-dialogs';
import { visible } from '../state/format';
import { Button, Select } from '../ui/controls';
import { openDialog } from '../ui/dialog';
import { preview } from '../ui/plan';
import { switchSkills } from './switching';

export function removeSkills(skills: string[], onDone?: () => void): void {
  const title = `Remove ${skills.length === 1 ? visible(skills[0]!) : count(skills.length, 'skill')}`;
  preview('sources.remove', { skills }, { title, confirm: 'Remove', danger: true, onDone });
}

export function Bulk({
  skills,
  columns,
  project,
  onClear,
}: {
  skills: string[];
  columns: GridColumn[];
  project?: string;
  onClear: () => void;
}): VNode {
  const [target, setTarget] = useState('');
  const enabled = columns.filter((column) => column.enabled);
  const harnesses = target ? [target] : enabled.map(({ id }) => id);
  return (
    <>
      <Button kind="quiet" icon="close" label="Clear the selection" onClick={onClear} />
      <strong class="grow clip" id="explanation">
        {skills.length.toLocaleString('en-US')} selected
      </strong>
      <Select
        label="Harness to switch"
        value={target}
        options={[['', 'All harnesses'], ...enabled.map(({ id, name }) => [id, name] as const)]}
        onChange={setTarget}
      />
      {[true, false].map((on) => (
        <Button disabled={harnesses.length === 0} onClick={() => switchSkills(skills, harnesses, on, project)}>
          Switch {on ? 'on' : 'off'}
          {project && ' here'}
        </Button>
      ))}
      <Button onClick={() => openDialog(<AddToSet skills={skills} />)}>Add to set…</Button>
      <Button onClick={() => removeSkills(skills, onClear)}>Remove…</Button>
    </>
  );
}
