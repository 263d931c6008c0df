import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { StoredVersion } from '../../shared/commands/library';
import { versionText } from '../attention/activity';
import { DiffView } from '../diff/diff-view';
import { act } from '../state/act';
import { when } from '../state/format';
import { useQuery } from '../state/query';
import { Button } from '../ui/controls';
import { Badge, Empty, Loaded, Paged } from '../ui/layout';

const keyOf = ({ version, at, origin }: StoredVersion): string => `${version} ${at} ${origin}`;

function Versions({ skill, text, local }: { skill: string; text: StoredVersion[]; local: StoredVersion[] }): VNode {
  const versions = [...text, ...local];
  const [key, setKey] = useState(() => keyOf(text.find(({ current }) => !current) ?? versions[0]!));
  const shown = versions.find((version) => keyOf(version) === key) ?? versions[0]!;
  const comparison = useQuery('library.version', shown.current ? null : { skill, version: shown.version });
  return (
    <>
      <div class="fill history">
        <div class="versions" role="group" aria-label="Versions">
          <Paged items={versions}>
            {(version) => (
              <button
                key={keyOf(version)}
                type="button"
                aria-current={version === shown}
                onClick={() => setKey(keyOf(version))}
              >
                <span class="line">
                  <span class="grow row-title">{when(version.at)}</span>
                  {version.current && <Badge tone="ok">Current</Badge>}
                </span>
                <span class="muted small">
                  {local.includes(version) && 'Local files: '}
                  {versionText(version)}
                </span>
              </button>
            )}
          </Paged>
        </div>
        <div class="fill">
          {shown.current ? (
            <Empty
              icon="ok"
              title="The library holds this version"
              about="Every earlier version that Skillkeep saw is listed here."
            />
          ) : (
            <Loaded query={comparison}>{(data) => <DiffView key={key} comparison={data} />}</Loaded>
          )}
        </div>
      </div>
      <footer class="frame-foot">
        <span class="grow muted small">Restoring keeps the present version in history.</span>
        <Button
          kind="primary"
          disabled={shown.current}
          onClick={() => act('library.restore', { skill, version: shown.version })}
        >
          Restore this version
        </Button>
      </footer>
    </>
  );
}

export function History({ skill }: { skill: string }): VNode {
  return (
    <Loaded query={useQuery('library.history', { skill })}>
      {({ versions, local }) =>
        versions.length > 0 ? (
          <Versions skill={skill} text={versions} local={local} />
        ) : (
          <Empty icon="clock" title="No versions yet" />
        )
      }
    </Loaded>
  );
}
