import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Candidate, Variant } from '../../shared/commands/library';
import { count } from '../../shared/text';
import { DiffView } from '../diff/diff-view';
import { harnessNames, short, visible, when } from '../state/format';
import { useSnapshot } from '../state/query';
import { Button, Checkbox } from '../ui/controls';
import { Dialog, openDialog } from '../ui/dialog';
import { Badge, Empty, Loaded, Paged, Section } from '../ui/layout';

/** By name, the copy to take, or null to leave the skill out. Only what the person changed. */
export type Taken = ReadonlyMap<string, string | null>;

const pathOf = (variant: Variant): string => variant.copies[0]!.path;

function holders({ copies }: Variant): string {
  return harnessNames([...new Set(copies.flatMap(({ harnesses }) => harnesses))]) || short(copies[0]!.path);
}

/** The newest copy, unless the person chose another that is still on offer. */
export function takenPath({ name, variants, taken: clashes }: Candidate, taken: Taken): string | null {
  const chosen = taken.get(name);
  if (clashes || chosen === null) return null;
  return pathOf(variants.find((variant) => pathOf(variant) === chosen) ?? variants[0]!);
}

function Compare({ name, left, right }: { name: string; left: Variant; right: Variant }): VNode {
  const comparison = useSnapshot('library.compare', { left: pathOf(left), right: pathOf(right) });
  return (
    <Dialog wide title={`Two copies of ${visible(name)}`}>
      <Loaded query={comparison}>
        {(data) => (
          <DiffView
            comparison={{
              ...data,
              left: { ...data.left, label: holders(left) },
              right: { ...data.right, label: holders(right) },
            }}
          />
        )}
      </Loaded>
    </Dialog>
  );
}

interface RowProps {
  candidate: Candidate;
  path: string | null;
  onTake: (path: string | null) => void;
}

function Copies({ candidate: { name, variants }, path, onTake }: RowProps): VNode {
  const group = useId();
  const newest = variants[0]!;
  return (
    <div class="variants" role="radiogroup" aria-label={`Copy of ${visible(name)} to keep`}>
      {variants.map((variant) => (
        <div class="variant">
          <label class="option">
            <input
              type="radio"
              name={group}
              checked={pathOf(variant) === path}
              onChange={() => onTake(pathOf(variant))}
            />
            <span class="grow">
              <span class="row-title">{holders(variant)}</span>
              <span class="path">{short(pathOf(variant))}</span>
              <span class="muted small">
                {when(variant.modified)} · {count(variant.files, 'file')}
              </span>
            </span>
          </label>
          <div class="line">
            {variant === newest ? (
              <Badge tone="info">Newest</Badge>
            ) : (
              <>
                <span class="grow clip muted small">Differs in {visible(variant.differs.join(', '))}</span>
                <Button onClick={() => openDialog(<Compare name={name} left={newest} right={variant} />)}>
                  Compare
                </Button>
              </>
            )}
          </div>
        </div>
      ))}
    </div>
  );
}

function CandidateRow(props: RowProps): VNode {
  const { candidate, path, onTake } = props;
  const first = candidate.variants[0]!;
  const diverged = candidate.variants.length > 1 && !candidate.taken;
  return (
    <div>
      <div class="row">
        <div class="grow row-title">
          <Checkbox on={path !== null} disabled={candidate.taken} onChange={(on) => onTake(on ? pathOf(first) : null)}>
            {visible(candidate.name)}
          </Checkbox>
        </div>
        <span class="muted small">
          {candidate.taken
            ? 'The library has another skill of this name. Decide afterwards.'
            : diverged
              ? `${candidate.variants.length} versions`
              : holders(first)}
        </span>
      </div>
      {diverged && path !== null && <Copies {...props} />}
    </div>
  );
}

export function FoundSkills({
  candidates,
  taken,
  onChange,
}: {
  candidates: Candidate[];
  taken: Taken;
  onChange: (taken: Taken) => void;
}): VNode {
  if (candidates.length === 0)
    return (
      <Empty icon="folder" title="Nothing to bring in" about="Your harnesses hold no skills that the library lacks." />
    );
  const diverged = candidates.filter((candidate) => candidate.variants.length > 1 || candidate.taken);
  const plain = candidates.filter((candidate) => candidate.variants.length === 1 && !candidate.taken);
  const all = plain.every((candidate) => takenPath(candidate, taken) !== null);
  const takeAll = (): void =>
    onChange(
      new Map([...taken, ...plain.map(({ name, variants }) => [name, all ? null : pathOf(variants[0]!)] as const)]),
    );
  const rows = (items: Candidate[]): VNode => (
    <div class="card">
      <Paged items={items}>
        {(candidate) => (
          <CandidateRow
            key={candidate.name}
            candidate={candidate}
            path={takenPath(candidate, taken)}
            onTake={(path) => onChange(new Map(taken).set(candidate.name, path))}
          />
        )}
      </Paged>
    </div>
  );
  return (
    <>
      {diverged.length > 0 && (
        <Section
          title="Copies that differ"
          about="Choose the one for the library. The others are not touched: they wait under Needs attention."
        >
          {rows(diverged)}
        </Section>
      )}
      {plain.length > 0 && (
        <Section
          title={count(plain.length, diverged.length > 0 ? 'other skill' : 'skill')}
          actions={
            <Button kind="quiet" onClick={takeAll}>
              {all ? 'Untick all' : 'Tick all'}
            </Button>
          }
        >
          {rows(plain)}
        </Section>
      )}
    </>
  );
}
