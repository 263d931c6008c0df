import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Output } from '../../shared/commands/index';
import { count } from '../../shared/text';
import { short } from '../state/format';
import { useQuery } from '../state/query';
import { Button, matcher, Search } from '../ui/controls';
import { openDialog } from '../ui/dialog';
import { Empty, Heading, Loaded, Page, Paged, Section } from '../ui/layout';
import { AddSkills } from './add';
import { AddedRow } from './added';
import { Lockfile } from './lock';
import { UpdateSkills } from './update';

function Matching({ sources, query }: Output<'sources.list'> & { query: string }): VNode {
  const matches = matcher(query);
  const found = sources
    .map(({ source, skills }) => ({ source, skills: skills.filter(({ name }) => matches(`${name} ${short(source)}`)) }))
    .filter(({ skills }) => skills.length > 0);
  if (found.length === 0) return <Empty icon="search" title="No source or skill matches" />;
  return (
    <>
      {found.map(({ source, skills }) => (
        <Section
          key={source}
          title={short(source)}
          actions={<span class="muted small">{count(skills.length, 'skill')}</span>}
        >
          <div class="card">
            <Paged items={skills} size={sources.length > 1 ? 10 : 25}>
              {(skill) => <AddedRow key={skill.name} skill={skill} />}
            </Paged>
          </div>
        </Section>
      ))}
    </>
  );
}

export function Sources(): VNode {
  const list = useQuery('sources.list', {});
  const [query, setQuery] = useState('');
  return (
    <Page>
      <div class="line">
        <div class="grow">
          <Heading>Sources</Heading>
        </div>
        {Boolean(list.data?.sources.length) && (
          <>
            <Search label="Search sources" value={query} onInput={setQuery} />
            <Button icon="sync" onClick={() => openDialog(<UpdateSkills />)}>
              Check for updates…
            </Button>
          </>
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
              about="Add skills from a repository or a folder. Updates keep your edits."
            />
          ) : (
            <Matching sources={sources} query={query} />
          )
        }
      </Loaded>
      <Lockfile />
    </Page>
  );
}
