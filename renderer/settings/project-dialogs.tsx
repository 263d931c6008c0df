import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Output } from '../../shared/commands/index';
import type { ProjectStatus } from '../../shared/commands/projects';
import { count } from '../../shared/text';
import { perform } from '../state/act';
import { bridge } from '../state/bridge';
import { short, toggled, visible } from '../state/format';
import { Checkbox, FolderField } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { Banner, Paged } from '../ui/layout';
import { SkillPicker } from '../ui/picker';
import { preview } from '../ui/plan';

export function AddProjects(): VNode {
  const [folder, setFolder] = useState('');
  const [found, setFound] = useState<Output<'projects.find'>>();
  const [paths, setPaths] = useState<string[]>([]);
  const [follow, setFollow] = useState(false);

  async function look(): Promise<unknown> {
    const answer = await bridge.run('projects.find', { folder: folder.trim() });
    // The folder is a repository itself, so there is nothing to choose from.
    if (answer.repositories.length === 1 && answer.repositories[0]!.path === answer.folder && answer.complete)
      return perform('projects.add', { paths: [answer.folder] });
    // One with no repository may be a project all the same, or the place where repositories will be.
    const { repositories } = answer;
    const offered = repositories.filter(({ registered, skills }) => !registered && skills > 0).map(({ path }) => path);
    setPaths(repositories.length > 0 ? offered : [answer.folder]);
    setFound(answer);
    return 'stay';
  }

  if (!found) {
    return (
      <Dialog title="Add projects" confirm="Continue" ready={folder.trim() !== ''} onConfirm={look}>
        <FolderField
          label="Folder"
          value={folder}
          placeholder="~/src"
          hint="One project, or a folder to search for repositories."
          onInput={setFolder}
        />
      </Dialog>
    );
  }
  return (
    <Dialog
      title="Add projects"
      confirm={follow ? 'Follow this folder' : `Add ${count(paths.length, 'project')}`}
      ready={follow || paths.length > 0}
      onBack={() => setFound(undefined)}
      onConfirm={() => perform('projects.add', follow ? { paths: [], under: [found.folder] } : { paths })}
    >
      <Checkbox on={follow} onChange={setFollow}>
        Every repository in {short(found.folder)}, and new ones as they appear
      </Checkbox>
      {!found.complete && (
        <Banner tone="warning">
          {short(found.folder)} is too large to search to the end. Try a folder further down.
        </Banner>
      )}
      {found.repositories.length === 0 && !follow && (
        <p class="muted">It holds no repository, so it is added as a project itself.</p>
      )}
      <div class="card">
        <Paged items={found.repositories}>
          {({ path, registered, skills }) => (
            <div class="row slim" key={path}>
              <div class="grow">
                <Checkbox
                  on={follow || registered || paths.includes(path)}
                  disabled={follow || registered}
                  onChange={(on) => setPaths(toggled(paths, path, on))}
                >
                  {short(path)}
                </Checkbox>
              </div>
              <span class="muted small">{registered ? 'Added already' : count(skills, 'skill')}</span>
            </div>
          )}
        </Paged>
      </div>
    </Dialog>
  );
}

interface PlaceProps {
  owner: Pick<ProjectStatus, 'path' | 'name' | 'skills'>;
  /** It is a followed folder. */
  under: boolean;
}

export function PlaceSkills({ owner: { path, name, skills: placed }, under }: PlaceProps): VNode {
  const [skills, setSkills] = useState(placed);
  const title = `Library skills in ${visible(name)}`;
  return (
    <Dialog
      title={title}
      confirm="Continue"
      onConfirm={() => preview('projects.configure', { path, under, skills }, { title, confirm: 'Apply' })}
    >
      <SkillPicker chosen={skills} onChange={setSkills} />
    </Dialog>
  );
}
