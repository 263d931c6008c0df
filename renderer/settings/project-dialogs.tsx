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

  async function look(): Promise<unknown> {
    const answer = await bridge.run('projects.find', { folder: folder.trim() });
    // The folder is the project itself, so there is nothing to choose from.
    if (answer.repositories.every(({ path }) => path === answer.folder) && answer.complete)
      return perform('projects.add', { paths: [answer.folder] });
    setPaths(answer.repositories.filter(({ registered, skills }) => !registered && skills > 0).map(({ path }) => path));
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
      confirm={`Add ${count(paths.length, 'project')}`}
      ready={paths.length > 0}
      onConfirm={() => perform('projects.add', { paths })}
    >
      {!found.complete && (
        <Banner tone="warning">
          {short(found.folder)} is too large to search to the end. Try a folder further down.
        </Banner>
      )}
      <div class="card">
        <Paged items={found.repositories}>
          {({ path, registered, skills }) => (
            <div class="row slim" key={path}>
              <div class="grow">
                <Checkbox
                  on={registered || paths.includes(path)}
                  disabled={registered}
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

export function PlaceSkills({ project: { path, name, skills: placed } }: { project: ProjectStatus }): VNode {
  const [skills, setSkills] = useState(placed);
  const title = `Library skills in ${visible(name)}`;
  return (
    <Dialog
      title={title}
      confirm="Continue"
      onConfirm={() => preview('projects.configure', { path, skills }, { title, confirm: 'Apply' })}
    >
      <SkillPicker chosen={skills} onChange={setSkills} />
    </Dialog>
  );
}
