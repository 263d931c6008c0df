import type { VNode } from 'preact';
import { go, type SettingsTab } from '../state/route';
import { Heading, Nav, Page } from '../ui/layout';
import { General } from './general';
import { Harnesses } from './harnesses';
import { Library } from './library';
import { Log } from './log';
import { Machines } from './machines';
import { Projects } from './projects';

const TABS: { key: SettingsTab; text: string; Content: () => VNode }[] = [
  { key: 'harnesses', text: 'Harnesses', Content: Harnesses },
  { key: 'library', text: 'Library', Content: Library },
  { key: 'projects', text: 'Projects', Content: Projects },
  { key: 'machines', text: 'Other machines', Content: Machines },
  { key: 'general', text: 'General', Content: General },
  { key: 'log', text: 'Log', Content: Log },
];

export function Settings({ tab }: { tab: SettingsTab }): VNode {
  const { Content } = TABS.find(({ key }) => key === tab)!;
  return (
    <div class="settings">
      <div class="unseen">
        <Heading>Settings</Heading>
      </div>
      <Nav
        label="Settings"
        look="side"
        current={tab}
        items={TABS}
        onPick={(next) => go({ view: 'settings', tab: next })}
      />
      <Page key={tab}>
        <Content />
      </Page>
    </div>
  );
}
