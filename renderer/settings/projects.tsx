import type { VNode } from 'preact';
import type { ProjectStatus } from '../../shared/commands/projects';
import { count } from '../../shared/text';
import { short, visible } from '../state/format';
import { useQuery } from '../state/query';
import { go } from '../state/route';
import { Button, Switch } from '../ui/controls';
import { openDialog } from '../ui/dialog';
import { Badge, Empty, Loaded, Paged, Row, Section } from '../ui/layout';
import { preview } from '../ui/plan';
import { AddProjects, PlaceSkills } from './project-dialogs';

function Project({ project }: { project: ProjectStatus }): VNode {
  const { path, missing, share, exclude, skills, sets, own, findings, repository } = project;
  const name = visible(project.name);
  const configure = (change: { share?: boolean; exclude?: boolean }, title: string): void =>
    preview('projects.configure', { path, ...change }, { title, confirm: 'Apply' });
  const placed = [...skills, ...sets.map((set) => `the set ${set}`)];
  return (
    <div class="card project" role="group" aria-label={name}>
      <Row title={name} about={short(path)}>
        {missing && (
          <Badge tone="warning" icon="warning">
            Folder not found
          </Badge>
        )}
        {findings.length > 0 && (
          <Button icon="warning" onClick={() => go({ view: 'attention' })}>
            {count(findings.length, 'finding')}
          </Button>
        )}
        <Button
          onClick={() =>
            preview('projects.remove', { paths: [path] }, { title: `Stop watching ${name}`, confirm: 'Stop watching' })
          }
        >
          Remove…
        </Button>
      </Row>
      {!missing && (
        <>
          <Row
            title="Share its own skills with every harness"
            about={`It has ${count(own.length, 'skill')} of its own. One real copy of each is kept.`}
          >
            <Switch
              label="Share its own skills with every harness"
              on={share}
              onChange={(on) => configure({ share: on }, `${on ? 'Share' : 'Stop sharing'} the skills of ${name}`)}
            />
          </Row>
          <Row
            title="Library skills placed here"
            about={<span class="clamp">{visible(placed.join(', ')) || 'None'}</span>}
          >
            <Button onClick={() => openDialog(<PlaceSkills project={project} />)}>Choose…</Button>
          </Row>
          {repository && (share || placed.length > 0) && (
            <Row title="Keep them out of git status" about="Tracked files are never replaced.">
              <Switch
                label="Keep them out of git status"
                on={exclude}
                onChange={(on) => configure({ exclude: on }, `${on ? 'Hide' : 'Show'} placed skills in git status`)}
              />
            </Row>
          )}
        </>
      )}
    </div>
  );
}

export function Projects(): VNode {
  return (
    <Section
      title="Projects"
      about="A project is watched, and written to only when you ask."
      actions={
        <Button icon="plus" onClick={() => openDialog(<AddProjects />)}>
          Add projects…
        </Button>
      }
    >
      <Loaded query={useQuery('projects.list', {})}>
        {({ projects }) =>
          projects.length === 0 ? (
            <Empty
              icon="folder"
              title="No projects yet"
              about="Add one to see which copy of a skill each harness loads inside it."
            />
          ) : (
            <Paged items={projects} size={30}>
              {(project) => <Project key={project.path} project={project} />}
            </Paged>
          )
        }
      </Loaded>
    </Section>
  );
}
