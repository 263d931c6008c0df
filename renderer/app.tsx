import type { VNode } from 'preact';
import { useErrorBoundary, useLayoutEffect, useState } from 'preact/hooks';
import { errorMessage } from '../shared/errors';
import { needsAttention } from '../shared/findings/finding';
import { Activity } from './activity/activity';
import { Attention } from './attention/attention';
import { FirstRun } from './first-run/first-run';
import { Palette } from './palette/palette';
import { Sets } from './sets/sets';
import { Settings } from './settings/settings';
import { SkillPage } from './skill/skill-page';
import { newSkill } from './skill/writing';
import { Skills } from './skills/skills';
import { Sources } from './sources/sources';
import { act } from './state/act';
import { shortcutOf, shortcutText, useKeys } from './state/keys';
import { go, type Place, place, VIEWS } from './state/route';
import { notice, status, useStatus } from './state/status';
import { StatusBar } from './status-bar';
import { Button } from './ui/controls';
import { DialogHost } from './ui/dialog';
import { Empty, Nav, Waiting } from './ui/layout';

function shortcut(event: KeyboardEvent, openPalette: () => void): void {
  const key = shortcutOf(event);
  const view = key === ',' ? 'settings' : VIEWS[Number(key) - 1]?.key;
  if (view) go({ view });
  else if (key === 'k') openPalette();
  else if (key === 'n') newSkill();
  else if (key === 'f') document.querySelector<HTMLInputElement>('input[type=search]')?.select();
}

function View({ at }: { at: Place }): VNode {
  const [fault, retry] = useErrorBoundary();
  if (fault) {
    return (
      <Empty icon="error" tone="error" title="This view could not be drawn" about={errorMessage(fault)}>
        <Button onClick={retry}>Try again</Button>
      </Empty>
    );
  }
  switch (at.view) {
    case 'attention':
      return <Attention at={at} />;
    case 'skills':
      return at.skill ? <SkillPage key={at.skill} name={at.skill} tab={at.tab ?? 'text'} /> : <Skills />;
    case 'sets':
      return <Sets />;
    case 'sources':
      return <Sources />;
    case 'activity':
      return <Activity />;
    case 'settings':
      return <Settings tab={at.tab ?? 'harnesses'} />;
  }
}

function Shell(): VNode {
  const { findings, paused, pending } = useStatus();
  const at = place.use();
  const open = findings.filter(needsAttention).length;
  const [hasPalette, setPalette] = useState(false);
  useKeys((event) => shortcut(event, () => setPalette(true)));
  useLayoutEffect(() => {
    if (at.view === 'skills' && at.create) newSkill();
  }, [at]);

  return (
    <>
      <header class="top">
        <Nav
          label="Views"
          look="views"
          current={at.view}
          items={VIEWS.map((view) => ({ ...view, count: view.key === 'attention' ? open : 0 }))}
          onPick={(view) => go({ view })}
        />
        <div class="grow" />
        <Button kind="quiet" icon="search" label="Find a skill or an action" onClick={() => setPalette(true)}>
          <kbd>{shortcutText('K')}</kbd>
        </Button>
        {pending > 0 && (
          <Button icon="sync" onClick={() => act('sync.run', {})}>
            Sync now
          </Button>
        )}
        <Button
          kind={paused ? 'primary' : 'quiet'}
          icon={paused ? undefined : 'pause'}
          onClick={() => act('sync.pause', { paused: !paused })}
        >
          {paused ? 'Resume' : 'Pause'}
        </Button>
      </header>
      <main>
        <View key={at.view} at={at} />
      </main>
      <StatusBar />
      {hasPalette && <Palette onClose={() => setPalette(false)} />}
    </>
  );
}

export function App(): VNode {
  const current = status.use();
  const said = notice.use();
  if (!current) {
    return (
      <main>
        {said?.failed ? (
          <Empty icon="error" tone="error" title="Skillkeep could not start" about={said.text} />
        ) : (
          <Waiting>Looking at your skills…</Waiting>
        )}
      </main>
    );
  }
  // A config that went missing is a finding to show, not a reason to start over.
  const fresh = !current.configured && !current.findings.some(({ kind }) => kind === 'held');
  return (
    <>
      {fresh ? <FirstRun /> : <Shell />}
      <DialogHost />
    </>
  );
}
