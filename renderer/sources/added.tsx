import type { VNode } from 'preact';
import type { AddedSkill } from '../../shared/commands/sources';
import { removeSkills } from '../skills/bulk';
import { act } from '../state/act';
import { visible } from '../state/format';
import { go } from '../state/route';
import { useStatus } from '../state/status';
import { Button, Link } from '../ui/controls';
import { openDialog } from '../ui/dialog';
import { Badge } from '../ui/layout';
import { clashesOf } from './clashes';
import { UpdateSkills } from './update';

export function PinButton({ skill: { name, pinned }, kind }: { skill: AddedSkill; kind?: 'quiet' }): VNode {
  return (
    <Button
      kind={kind}
      title="Updates leave a pinned skill alone"
      onClick={() => act('sources.pin', { skills: [name], pinned: !pinned })}
    >
      {pinned ? 'Unpin' : 'Pin'}
    </Button>
  );
}

export function AddedRow({ skill }: { skill: AddedSkill }): VNode {
  const { name, ref, commit, pinned, outdated } = skill;
  const [clash] = clashesOf(useStatus(), [name]);
  return (
    <div class="row slim" role="group" aria-label={visible(name)}>
      <div class="grow line">
        <Link onClick={() => go({ view: 'skills', skill: name })}>{visible(name)}</Link>
        {pinned && <Badge icon="pin">Pinned</Badge>}
        {clash && (
          <Button icon="error" onClick={() => go({ view: 'attention', subject: clash.subject })}>
            Review the clash
          </Button>
        )}
        {outdated && !clash && (
          <Badge tone="info" icon="download">
            New version
          </Badge>
        )}
      </div>
      <span class="path">{visible([ref, commit?.slice(0, 7)].filter(Boolean).join(' '))}</span>
      <div class="line joined">
        <Button kind="quiet" disabled={pinned} onClick={() => openDialog(<UpdateSkills skills={[name]} />)}>
          Update…
        </Button>
        <PinButton skill={skill} kind="quiet" />
        <Button kind="quiet" onClick={() => removeSkills([name])}>
          Remove…
        </Button>
      </div>
    </div>
  );
}
