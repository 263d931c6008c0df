import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Comparison, FileDiff } from '../../shared/diff';
import { count, printable } from '../../shared/text';
import { short } from '../state/format';
import { Icon, type IconName, type Tone } from '../ui/icon';
import { Empty, Paged } from '../ui/layout';
import { HunkChoice, isOpen, type Picking } from './hunk';
import { Lines } from './lines';

const CHANGES: Record<FileDiff['change'], [IconName, Tone, string]> = {
  added: ['plus', 'ok', 'Added'],
  removed: ['dash', 'error', 'Removed'],
  changed: ['pencil', 'muted', 'Changed'],
  endings: ['file', 'muted', 'Line endings changed'],
  mode: ['file', 'muted', 'Permission changed'],
};

function remark({ change, opaque }: FileDiff, { left, right }: Comparison): string | undefined {
  if (change === 'endings') return 'The text is the same. Only its line endings differ.';
  if (change === 'mode') return 'The text is the same. Only one side is executable.';
  const only = change === 'changed' ? '' : `Only in ${short(change === 'added' ? right.label : left.label)}. `;
  return only + (opaque ? 'This file is binary, or too large to compare by line.' : '') || undefined;
}

function FileChanges({
  file,
  comparison,
  picking,
}: {
  file: FileDiff;
  comparison: Comparison;
  picking?: Picking;
}): VNode {
  const clashes = picking ? file.clashes : [];
  const note = remark(file, comparison);
  return (
    <>
      {picking && (
        <Paged items={clashes} reach={clashes.findIndex(({ id }) => id === picking.jump?.id)}>
          {(clash) => <HunkChoice key={clash.id} clash={clash} sides={comparison} {...picking} />}
        </Paged>
      )}
      {note && <p class="diff-note muted">{note}</p>}
      {!clashes.some(({ lines }) => lines) && (
        <Paged items={file.hunks} size={50}>
          {(lines) => (
            <div class="hunk">
              <Lines lines={lines} />
            </div>
          )}
        </Paged>
      )}
    </>
  );
}

/** A file list beside a side-by-side diff. With `picking`, each hunk has a choice. */
export function DiffView({ comparison, picking }: { comparison: Comparison; picking?: Picking }): VNode {
  const { files, left, right } = comparison;
  const openIn = (file: FileDiff): number =>
    picking ? file.clashes.filter((clash) => isOpen(clash, picking.picks)).length : 0;
  const [path, setPath] = useState(() => (files.find(openIn) ?? files.find((file) => file.path === 'SKILL.md'))?.path);
  useLayoutEffect(() => {
    const target = files.find(({ clashes }) => clashes.some(({ id }) => id === picking?.jump?.id));
    if (target) setPath(target.path);
  }, [picking?.jump]);
  const shown = files.find((file) => file.path === path) ?? files[0];
  if (!shown)
    return (
      <Empty
        icon="ok"
        title="No differences"
        about={`${short(left.label)} and ${short(right.label)} hold the same files.`}
      />
    );

  return (
    <div class="diff">
      <div class="diff-files" role="group" aria-label="Changed files">
        <div class="diff-count muted small">{count(files.length, 'changed file')}</div>
        <Paged items={files} reach={files.indexOf(shown)}>
          {(file) => {
            const [icon, tone, text] = CHANGES[file.change];
            return (
              <button
                key={file.path}
                type="button"
                aria-current={file === shown}
                title={printable(file.path)}
                onClick={() => setPath(file.path)}
              >
                <Icon name={icon} tone={tone} label={text} />
                <span class="grow clip">{printable(file.path)}</span>
                {openIn(file) > 0 && (
                  <Icon name="warning" tone="warning" label={`${count(openIn(file), 'choice')} to make`} />
                )}
              </button>
            );
          }}
        </Paged>
      </div>
      <div
        class="diff-body"
        key={shown.path}
        tabIndex={0}
        role="group"
        aria-label={`Changes in ${printable(shown.path)}`}
      >
        <div class="diff-sides">
          {[left, right].map((side) => (
            <div title={short(side.path)}>
              <strong class="clip">{short(side.label)}</strong>
              <span class="path clip">{short(side.path)}</span>
            </div>
          ))}
        </div>
        <FileChanges file={shown} comparison={comparison} picking={picking} />
      </div>
    </div>
  );
}
