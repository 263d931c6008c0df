import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SkillSet } from '../../shared/commands/sources';
import { count, nameKey } from '../../shared/text';
import { act, perform } from '../state/act';
import { short, visible } from '../state/format';
import { useQuery } from '../state/query';
import { useStatus } from '../state/status';
import { Button, Checkbox, Field, Switch } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { Banner, Row, Section } from '../ui/layout';
import { SkillPicker } from '../ui/picker';

/** Without `set`, makes a new one. */
export function EditSet({ set, others }: { set?: SkillSet; others: SkillSet[] }): VNode {
  const [name, setName] = useState(set?.name ?? '');
  const [skills, setSkills] = useState(set ? [...set.skills, ...set.missing] : []);
  const taken = !set && others.some((other) => nameKey(other.name) === nameKey(name.trim()));
  return (
    <Dialog
      title={set ? `Skills in ${visible(set.name)}` : 'New set'}
      confirm={set ? 'Save' : 'Create'}
      ready={name.trim() !== '' && skills.length > 0 && !taken}
      onConfirm={() => perform('sources.defineSet', { name: name.trim(), skills })}
    >
      {!set && (
        <Field
          label="Name"
          value={name}
          placeholder="writing"
          hint={taken ? 'There is a set of this name already.' : undefined}
          onInput={setName}
        />
      )}
      <SkillPicker chosen={skills} onChange={setSkills} />
    </Dialog>
  );
}

export function AddToSet({ skills }: { skills: string[] }): VNode {
  const named = useQuery('sources.sets', {}).data?.sets.filter(({ kind }) => kind === 'named') ?? [];
  const [name, setName] = useState('');
  return (
    <Dialog
      title={`Add ${count(skills.length, 'skill')} to a set`}
      confirm="Add"
      ready={name.trim() !== ''}
      onConfirm={() => perform('sources.defineSet', { name: name.trim(), add: skills })}
    >
      <Field label="Set" value={name} hint="A new name makes a new set." onInput={setName} />
      <div class="line wrap">
        {named.map((set) => (
          <Button onClick={() => setName(set.name)}>{visible(set.name)}</Button>
        ))}
      </div>
    </Dialog>
  );
}

export function AssignSet({ name }: { name: string }): VNode {
  const set = useQuery('sources.sets', {}).data?.sets.find((other) => other.name === name);
  const projects = useQuery('projects.list', {}).data?.projects ?? [];
  const harnesses = useStatus().harnesses.filter(({ enabled }) => enabled);
  return (
    <Dialog title={`Assign ${visible(name)}`}>
      <Section title="Harnesses" about="A harness that has sets gets only those. One without any gets every skill.">
        <div class="card">
          {harnesses.map(({ id, name: title }) => (
            <Row title={title}>
              <Switch
                label={title}
                on={set?.harnesses.includes(id) ?? false}
                onChange={(on) => act('sources.assignSet', { name, harnesses: [id], on })}
              />
            </Row>
          ))}
        </div>
      </Section>
      <Section title="Exclusions" about="The harness gets every other skill, and none of this set's.">
        <div class="line wrap">
          {harnesses.map(({ id, name: title }) => (
            <Checkbox
              on={set?.offFor.includes(id) ?? false}
              onChange={(off) => act('sources.switchSet', { name, harnesses: [id], on: !off })}
            >
              Off for {title}
            </Checkbox>
          ))}
        </div>
      </Section>
      <Section title="Projects" about="The set's skills are placed in the project's own roots.">
        {projects.length === 0 ? (
          <Banner tone="info">Add a project in Settings first.</Banner>
        ) : (
          <div class="card">
            {projects.map(({ path, name: title }) => (
              <Row title={visible(title)} about={short(path)}>
                <Switch
                  label={visible(title)}
                  on={set?.projects.includes(path) ?? false}
                  onChange={(on) => act('sources.assignSet', { name, project: path, on })}
                />
              </Row>
            ))}
          </div>
        )}
      </Section>
    </Dialog>
  );
}
