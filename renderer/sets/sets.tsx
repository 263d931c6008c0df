import type { VNode } from 'preact';
import type { SkillSet } from '../../shared/commands/sources';
import { count, listed, someSkills } from '../../shared/text';
import { act } from '../state/act';
import { harnessName, harnessNames, lastPart, tokens, visible } from '../state/format';
import { useQuery } from '../state/query';
import { Button, Switch } from '../ui/controls';
import { openDialog } from '../ui/dialog';
import { Icon } from '../ui/icon';
import { Badge, Empty, Heading, Loaded, Page, Paged } from '../ui/layout';
import { AssignSet, EditSet } from './set-dialogs';

const KINDS = { named: '', folder: 'Folder', source: 'Source', gone: 'Gone' };

function SetRow({ set, others }: { set: SkillSet; others: SkillSet[] }): VNode {
  const { name, kind, on, skills, missing, offFor, kept } = set;
  const title = visible(name);
  const assigned = [...set.harnesses.map(harnessName), ...set.projects.map(lastPart)];
  return (
    <div class="row" role="group" aria-label={title}>
      <Switch on={on} label={`Use ${title}`} onChange={(next) => act('sources.switchSet', { name, on: next })} />
      <div class="grow">
        <div class="line">
          <span class="row-title clip">{title}</span>
          {KINDS[kind] && <Badge>{KINDS[kind]}</Badge>}
          {missing.length > 0 && (
            <Badge tone="warning" icon="warning">
              {missing.length} not in the library
            </Badge>
          )}
        </div>
        <div class="muted small clip">{visible(skills.slice(0, 20).join(', '))}</div>
        {assigned.length > 0 && <div class="muted small">Assigned to {visible(listed(assigned))}</div>}
        {offFor.length > 0 && <div class="muted small">Off for {harnessNames(offFor)}</div>}
        {kept.map(({ harness, skills: some }) => (
          <div class="line small">
            <Icon name="warning" tone="warning" />
            <span>
              {harnessName(harness)} keeps {visible(someSkills(some))} as an exception
            </span>
            <Button kind="quiet" onClick={() => act('sync.switch', { harnesses: [harness], skills: some, on: false })}>
              Remove the exception
            </Button>
          </div>
        ))}
      </div>
      <div class="place">
        <span>{count(skills.length, 'skill')}</span>
        <span class="muted small" title="What its names and descriptions add to every conversation">
          about {tokens(set.tokens)} tokens
        </span>
      </div>
      <div class="set-actions line">
        {kind === 'named' && (
          <Button
            kind="quiet"
            icon="pencil"
            title="Choose its skills"
            label={`Edit ${title}`}
            onClick={() => openDialog(<EditSet set={set} others={others} />)}
          />
        )}
        {(kind === 'named' || kind === 'gone') && (
          <Button
            kind="quiet"
            icon="close"
            title="Delete the set and keep its skills"
            label={`Delete ${title}`}
            onClick={() => act('sources.defineSet', { name, remove: true })}
          />
        )}
        <Button onClick={() => openDialog(<AssignSet name={name} />)}>Assign…</Button>
      </div>
    </div>
  );
}

export function Sets(): VNode {
  const query = useQuery('sources.sets', {});
  return (
    <Page>
      <div class="line">
        <div class="grow">
          <Heading>Sets</Heading>
          <p class="muted">Switch a group of skills as a whole, here or from the tray.</p>
        </div>
        <Button icon="plus" onClick={() => openDialog(<EditSet others={query.data?.sets ?? []} />)}>
          New set…
        </Button>
      </div>
      <Loaded query={query}>
        {({ sets }) =>
          sets.length === 0 ? (
            <Empty
              icon="layers"
              title="No sets yet"
              about="Make one from any skills. Each grouping folder in the library and each source is a set by itself."
            />
          ) : (
            <div class="card">
              <Paged items={sets}>{(set) => <SetRow key={set.name} set={set} others={sets} />}</Paged>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
