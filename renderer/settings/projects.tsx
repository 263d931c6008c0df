import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Output } from '../../shared/commands/index';
import type { FollowedFolder, ProjectStatus } from '../../shared/commands/projects';
import { count } from '../../shared/text';
import { act } from '../state/act';
import { short, visible } from '../state/format';
import { useQuery } from '../state/query';
import { go } from '../state/route';
import { Button, Fold, Switch } from '../ui/controls';
import { openDialog } from '../ui/dialog';
import { Badge, Empty, Loaded, Paged, Path, Row, Section } from '../ui/layout';
import { preview } from '../ui/plan';
import { AddProjects, PlaceSkills } from './project-dialogs';

const NOT_FOUND = 'Folder not found';

function Warning({ children }: { children: string }): VNode {
  return (
    <Badge tone="warning" icon="warning">
      {children}
    </Badge>
  );
}

/** A followed folder has the same opt-ins as a project, and hands them to each repository in it. */
function OptIns({ owner }: { owner: ProjectStatus | FollowedFolder }): VNode {
  const { path, share, exclude, skills, sets } = owner;
  const project = 'own' in owner ? owner : undefined;
  const under = !project;
  const name = visible(owner.name);
  const configure = (change: { share?: boolean; exclude?: boolean }, title: string): void =>
    preview('projects.configure', { path, under, ...change }, { title, confirm: 'Apply' });
  const placed = [...skills, ...sets.map((set) => `the set ${set}`)];
  const sharing = `Share ${under ? "each one's" : 'its'} own skills with every harness`;
  return (
    <>
      <Row title={sharing} about={project && `It has ${count(project.own.length, 'skill')} of its own.`}>
        <Switch
          label={sharing}
          on={share}
          onChange={(on) => configure({ share: on }, `${on ? 'Share' : 'Stop sharing'} the skills of ${name}`)}
        />
      </Row>
      <Row
        title={`Library skills placed ${under ? 'in each' : 'here'}`}
        about={<span class="clamp">{visible(placed.join(', ')) || 'None'}</span>}
      >
        <Button onClick={() => openDialog(<PlaceSkills owner={owner} under={under} />)}>Choose…</Button>
      </Row>
      {project?.repository !== null && (share || placed.length > 0) && (
        <Row title="Keep them out of git status" about="Tracked files are never replaced.">
          <Switch
            label="Keep them out of git status"
            on={exclude}
            onChange={(on) => configure({ exclude: on }, `${on ? 'Hide' : 'Show'} placed skills in git status`)}
          />
        </Row>
      )}
    </>
  );
}

/** One that was picked up takes its settings from elsewhere, so they start folded. */
function Project({ project }: { project: ProjectStatus }): VNode {
  const { path, missing, findings, pickedUp, waiting } = project;
  const [open, setOpen] = useState(!pickedUp);
  const name = visible(project.name);
  const wording = pickedUp
    ? { title: `Leave out ${name}`, confirm: 'Leave out' }
    : { title: `Stop watching ${name}`, confirm: 'Stop watching' };
  return (
    <div class="project" role="group" aria-label={name}>
      <div class="row slim">
        <Fold open={open} onToggle={() => setOpen(!open)}>
          <span class="row-title">{name}</span>
        </Fold>
        <span class="grow clip">
          <Path path={path} />
        </span>
        {pickedUp && <Badge>{pickedUp.as === 'worktree' ? 'Worktree' : 'Picked up'}</Badge>}
        {waiting && <Badge icon="clock">Waiting for git</Badge>}
        {missing && <Warning>{NOT_FOUND}</Warning>}
        {findings.length > 0 && (
          <Button onClick={() => go({ view: 'attention' })}>{count(findings.length, 'finding')}</Button>
        )}
        <Button kind="quiet" onClick={() => preview('projects.remove', { paths: [path] }, wording)}>
          {pickedUp ? 'Leave out…' : 'Remove…'}
        </Button>
      </div>
      {open && !missing && <OptIns owner={project} />}
    </div>
  );
}

function Folder({ folder }: { folder: FollowedFolder }): VNode {
  const name = short(folder.path);
  const wording = { title: `Stop following ${name}`, confirm: 'Stop following' };
  return (
    <div class="project" role="group" aria-label={name}>
      <div class="row slim">
        <span class="grow row-title">Every repository in {name}</span>
        {folder.missing && <Warning>{NOT_FOUND}</Warning>}
        {!folder.missing && !folder.complete && <Warning>Too large to follow fully</Warning>}
        <Button kind="quiet" onClick={() => preview('projects.remove', { paths: [], under: [folder.path] }, wording)}>
          Remove…
        </Button>
      </div>
      <OptIns owner={folder} />
    </div>
  );
}

function Lists({ projects, folders, leftOut }: Output<'projects.list'>): VNode {
  if (projects.length + folders.length === 0)
    return <Empty icon="folder" title="No projects yet" about="Add one to see what each harness loads inside it." />;
  return (
    <>
      <div class="card">
        {folders.map((folder) => (
          <Folder key={folder.path} folder={folder} />
        ))}
      </div>
      <div class="card">
        <Paged items={projects} size={30}>
          {(project) => <Project key={project.path} project={project} />}
        </Paged>
      </div>
      <div class="card">
        <Paged items={leftOut} size={10}>
          {(path) => (
            <div class="row slim" key={path}>
              <span class="grow clip">
                <Path path={path} />
              </span>
              <Badge>Left out</Badge>
              <Button kind="quiet" onClick={() => act('projects.add', { paths: [path] })}>
                Take back
              </Button>
            </div>
          )}
        </Paged>
      </div>
    </>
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
      <Loaded query={useQuery('projects.list', {})}>{(list) => <Lists {...list} />}</Loaded>
    </Section>
  );
}
