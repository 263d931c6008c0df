import type { VNode } from 'preact';
import type { SkillDetail } from '../../shared/commands/library';
import { removeSkills } from '../skills/bulk';
import { PinButton } from '../sources/added';
import { UpdateSkills } from '../sources/update';
import { ask } from '../state/act';
import { bytes, short, visible } from '../state/format';
import { useQuery } from '../state/query';
import { go, place, type SkillTab } from '../state/route';
import { Button } from '../ui/controls';
import { openDialog } from '../ui/dialog';
import { Icon } from '../ui/icon';
import { Back, Badge, Heading, Loaded, Nav, Page, Paged } from '../ui/layout';
import { Checks } from './checks';
import { SkillHarnesses } from './harnesses';
import { History } from './history';
import { Markdown } from './markdown';

function Files({ skill }: { skill: SkillDetail }): VNode {
  return (
    <Page>
      <div class="card">
        <Paged items={skill.files} size={300}>
          {({ path, size, executable }) => (
            <div class="row slim" key={path}>
              <Icon name="file" tone="muted" />
              <span class="grow">{visible(path)}</span>
              {executable && <Badge>Executable</Badge>}
              <span class="muted small">{bytes(size)}</span>
              <Button
                kind="quiet"
                icon="folder"
                title="Show in folder"
                label={`Show ${visible(path)} in its folder`}
                onClick={() => ask('reveal', { path: `${skill.path}/${path}` })}
              />
            </div>
          )}
        </Paged>
      </div>
    </Page>
  );
}

export function SkillPage({ name, tab }: { name: string; tab: SkillTab }): VNode {
  const detail = useQuery('library.skill', { skill: name });
  const checks = useQuery('checks.skill', { skill: name });
  const source = useQuery('sources.list', {}).data?.sources.find(({ skills }) =>
    skills.some((skill) => skill.name === name),
  );
  const added = source?.skills.find((skill) => skill.name === name);
  const skill = detail.data;

  return (
    <div class="frame">
      <header class="frame-head plain">
        <Back label="Back to all skills" onClick={() => go({ view: 'skills' })} />
        <div class="grow">
          <Heading>{visible(name)}</Heading>
          <p class="muted small clip">
            {short(skill?.path ?? '')}
            {source && ` · from ${short(source.source)}`}&nbsp;
          </p>
        </div>
        {added && <PinButton skill={added} />}
        {added && !added.pinned && (
          <Button onClick={() => openDialog(<UpdateSkills skills={[name]} />)}>Update…</Button>
        )}
        <Button disabled={!skill} onClick={() => removeSkills([name], () => place.set({ view: 'skills' }))}>
          Remove…
        </Button>
        <Button icon="pencil" disabled={!skill} onClick={() => ask('editSkill', { skill: name })}>
          Open in editor
        </Button>
      </header>
      <Nav<SkillTab>
        label="About this skill"
        look="tabs"
        current={tab}
        items={[
          { key: 'text', text: 'SKILL.md' },
          { key: 'harnesses', text: 'Harnesses' },
          { key: 'files', text: 'Files', count: skill?.files.length },
          { key: 'checks', text: 'Checks', count: checks.data?.findings.length },
          { key: 'history', text: 'History' },
        ]}
        onPick={(next) => go({ view: 'skills', skill: name, tab: next })}
      />
      {tab === 'text' && (
        <Loaded query={detail}>
          {({ text }) => (
            <div class="scroll" tabIndex={0} role="group" aria-label="SKILL.md">
              <div class="page">
                <Markdown text={text} />
              </div>
            </div>
          )}
        </Loaded>
      )}
      {tab === 'harnesses' && <Loaded query={detail}>{(data) => <SkillHarnesses skill={data} />}</Loaded>}
      {tab === 'files' && <Loaded query={detail}>{(data) => <Files skill={data} />}</Loaded>}
      {tab === 'checks' && <Loaded query={checks}>{(data) => <Checks results={data} />}</Loaded>}
      {tab === 'history' && <History skill={name} />}
    </div>
  );
}
