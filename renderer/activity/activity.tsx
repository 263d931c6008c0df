import type { ComponentChildren, VNode } from 'preact';
import { versionText } from '../skill/history';
import { act } from '../state/act';
import { short, visible, when } from '../state/format';
import { type Query, useQuery } from '../state/query';
import { go } from '../state/route';
import { Button, Link } from '../ui/controls';
import { Heading, Loaded, Page, Paged, Section } from '../ui/layout';
import { previewUndo, undoTitle, undoVerb } from '../ui/plan';

/** Few enough that no list pushes the next out of the window. */
const FIRST_SHOWN = 7;
const MOST_EDITS = 60;

function openHistory(skill: string): void {
  go({ view: 'skills', skill, tab: 'history' });
}

interface ListProps<Data, Item> {
  title: string;
  none: string;
  query: Query<Data>;
  items: (data: Data) => Item[];
  children: (item: Item) => VNode;
}

function List<Data, Item>({ title, none, query, items, children }: ListProps<Data, Item>): VNode {
  return (
    <Section title={title}>
      <Loaded query={query}>
        {(data) =>
          items(data).length === 0 ? (
            <p class="muted">{none}</p>
          ) : (
            <div class="card" role="group" aria-label={title}>
              <Paged items={items(data)} size={FIRST_SHOWN}>
                {children}
              </Paged>
            </div>
          )
        }
      </Loaded>
    </Section>
  );
}

function Entry({ at, text, children }: { at: string; text: ComponentChildren; children?: ComponentChildren }): VNode {
  return (
    <div class="entry line">
      <time class="muted small" dateTime={at}>
        {when(at)}
      </time>
      <span class="grow clip">{text}</span>
      {children}
    </div>
  );
}

export function Activity(): VNode {
  return (
    <Page>
      <div class="unseen">
        <Heading>Activity</Heading>
      </div>
      <List
        title="Actions"
        none="Nothing to undo."
        query={useQuery('library.actions', {})}
        items={({ actions }) => actions}
      >
        {(action) => (
          <Entry key={action.id} at={action.at} text={short(action.label)}>
            <Button kind="quiet" label={undoTitle(action)} onClick={() => previewUndo(action)}>
              {undoVerb(action)}…
            </Button>
          </Entry>
        )}
      </List>
      <List title="Removed skills" none="None." query={useQuery('library.removed', {})} items={({ skills }) => skills}>
        {({ name, at }) => (
          <Entry key={name} at={at} text={visible(name)}>
            <Button kind="quiet" label={`History of ${visible(name)}`} onClick={() => openHistory(name)}>
              History
            </Button>
            <Button
              kind="quiet"
              label={`Restore ${visible(name)}`}
              onClick={() => act('library.restore', { skill: name })}
            >
              Restore
            </Button>
          </Entry>
        )}
      </List>
      <List
        title="Edits"
        none="None yet."
        query={useQuery('library.history', { limit: MOST_EDITS })}
        items={({ versions }) => versions}
      >
        {(version) => (
          <Entry
            key={`${version.skill} ${version.version} ${version.at} ${version.origin}`}
            at={version.at}
            text={
              <>
                <Link onClick={() => openHistory(version.skill)}>{visible(version.skill)}</Link>{' '}
                <span class="muted">{versionText(version)}</span>
              </>
            }
          />
        )}
      </List>
    </Page>
  );
}
