import type { VNode } from 'preact';
import { count } from '../../shared/text';
import { short } from '../state/format';
import { useQuery } from '../state/query';
import { Button } from '../ui/controls';
import { openDialog } from '../ui/dialog';
import { Empty, Heading, Loaded, Page, Paged, Section } from '../ui/layout';
import { AddSkills } from './add';
import { AddedRow } from './added';
import { Lockfile } from './lock';
import { UpdateSkills } from './update';

export function Sources(): VNode {
  const list = useQuery('sources.list', {});
  return (
    <Page>
      <div class="line">
        <div class="grow">
          <Heading>Sources</Heading>
          <p class="muted">Skills from repositories and folders. Updates keep your edits.</p>
        </div>
        {Boolean(list.data?.sources.length) && (
          <Button icon="sync" onClick={() => openDialog(<UpdateSkills />)}>
            Check for updates…
          </Button>
        )}
        <Button kind="primary" icon="plus" onClick={() => openDialog(<AddSkills />)}>
          Add skills…
        </Button>
      </div>
      <Loaded query={list}>
        {({ sources }) =>
          sources.length === 0 ? (
            <Empty
              icon="download"
              title="Nothing added yet"
              about="Skills are checked and scanned, and you see the plan, before anything is written."
            />
          ) : (
            sources.map(({ source, skills }) => (
              <Section
                key={source}
                title={short(source)}
                actions={<span class="muted small">{count(skills.length, 'skill')}</span>}
              >
                <div class="card">
                  <Paged items={skills} size={25}>
                    {(skill) => <AddedRow key={skill.name} skill={skill} />}
                  </Paged>
                </div>
              </Section>
            ))
          )
        }
      </Loaded>
      <Lockfile />
    </Page>
  );
}
