import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { groupBy } from '../../shared/collections';
import type { Input, Output } from '../../shared/commands/index';
import type { Offer } from '../../shared/commands/sources';
import { warningsOf } from '../../shared/offers';
import { abridged, count, listed, nameKey } from '../../shared/text';
import { perform } from '../state/act';
import { bridge } from '../state/bridge';
import { short, toggled, visible } from '../state/format';
import { useSnapshot } from '../state/query';
import { useStatus } from '../state/status';
import { Checkbox, Field, FolderField, Select } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { Banner, Section } from '../ui/layout';
import { Plan } from '../ui/plan';
import { Beyond, Offers } from './offers';
import { FindingLines } from './risk';

type Request = Input<'sources.add'>;
type Answer = Output<'sources.add'>;

interface ChoicesProps {
  listing: Answer;
  request: Request;
  onChange: (part: Partial<Request>) => void;
}

/** The chosen skills that need a decision of their own. */
function doubts(
  { offers }: Answer,
  { skills, qualify }: Request,
): { risky: string[]; clashing: string[]; namesakes: Offer[] } {
  const paths = new Set(skills);
  const chosen = offers.filter(({ path }) => paths.has(path));
  return {
    namesakes: [...groupBy(chosen, ({ name }) => nameKey(name)).values()].flatMap((same) =>
      same.length > 1 ? same : [],
    ),
    risky: chosen.filter(({ risk }) => risk.high).map(({ name }) => visible(name)),
    clashing: chosen
      .filter(({ state, qualified }) => state === 'clash' && !(qualify && qualified))
      .map(({ name }) => visible(name)),
  };
}

/** `refused` offers another name too, since a name can also be taken by something that the listing does not show. */
function Consents({ listing, request, refused, onChange }: ChoicesProps & { refused: boolean }): VNode {
  const { risky, clashing, namesakes } = doubts(listing, request);
  const qualified = namesakes.flatMap((offer) => offer.qualified ?? []);
  const isAlone = request.skills!.length === 1;
  const canRename = isAlone && !request.replace && (clashing.length > 0 || refused);
  return (
    <>
      {namesakes.length > 0 && (
        <Banner tone="warning">
          <div class="stack">
            <p>
              Different skills are called {visible(abridged([...new Set(namesakes.map(({ name }) => name))]))}. Tick
              only one of each name.
            </p>
            {qualified.length > 0 && (
              <Checkbox on={request.qualify ?? false} onChange={(qualify) => onChange({ qualify })}>
                Or add them all, as {visible(abridged(qualified))}
              </Checkbox>
            )}
          </div>
        </Banner>
      )}
      {risky.length > 0 && (
        <Banner tone="warning">
          <Checkbox on={request.allowRisky ?? false} onChange={(allowRisky) => onChange({ allowRisky })}>
            Add {listed(risky)} despite the high risk
          </Checkbox>
        </Banner>
      )}
      {(clashing.length > 0 || canRename) && (
        <Banner tone="warning">
          <div class="stack">
            {clashing.length > 0 && (
              <Checkbox on={request.replace ?? false} onChange={(replace) => onChange({ replace, as: undefined })}>
                Replace the library's {listed(clashing)}
              </Checkbox>
            )}
            {canRename && (
              <Field
                label={clashing.length > 0 ? 'Or add it under another name' : 'Add it under another name'}
                value={request.as ?? ''}
                onInput={(as) => onChange({ as: as || undefined })}
              />
            )}
            {!isAlone && !request.replace && <p class="small">To give one another name, add it alone.</p>}
          </div>
        </Banner>
      )}
    </>
  );
}

function Choices({ listing, request, onChange }: ChoicesProps): VNode {
  const enabled = useStatus().harnesses.filter((harness) => harness.enabled);
  const projects = useSnapshot('projects.list', {}).data?.projects ?? [];
  const harnesses = request.harnesses ?? enabled.map(({ id }) => id);

  const ticked = new Set(request.skills);
  const waiting = listing.obstacles.filter(({ paths }) => paths?.every((path) => !ticked.has(path)));

  function tick(id: string, on: boolean): void {
    const next = toggled(harnesses, id, on);
    onChange({ harnesses: next.length === enabled.length ? undefined : next });
  }

  return (
    <>
      <p class="muted">
        From {short(listing.source)}
        {listing.commit && ` at ${listing.commit.slice(0, 7)}`}. None of its code has run.
      </p>
      {listing.manifestProblems.length > 0 && (
        <Banner tone="warning">{visible(abridged(listing.manifestProblems, 3, 2))}</Banner>
      )}
      {waiting.length > 0 && (
        <details>
          <summary>
            Not ticked, since each needs a decision:{' '}
            {visible(abridged([...new Set(waiting.flatMap(({ skill }) => skill ?? []))]))}
          </summary>
          <FindingLines findings={waiting.map(({ message }) => ({ severity: 'warning', message }))} />
        </details>
      )}
      <Section
        title="Give them to"
        actions={
          projects.length > 0 && (
            <Select
              label="Scope"
              value={request.project ?? ''}
              options={[
                ['', 'Everywhere'],
                ...projects.map(({ path, name }) => [path, `Only in ${visible(name)}`] as const),
              ]}
              onChange={(project) => onChange({ project: project || undefined })}
            />
          )
        }
      >
        <div class="line wrap spaced">
          {enabled.map(({ id, name }) => (
            <Checkbox on={harnesses.includes(id)} onChange={(on) => tick(id, on)}>
              {name}
            </Checkbox>
          ))}
        </div>
      </Section>
      {/* A consent covers the skills that it named, so another selection asks again. */}
      <Offers
        offers={listing.offers}
        chosen={request.skills!}
        onChange={(skills) => onChange({ skills, allowRisky: false, replace: false, qualify: false, as: undefined })}
      />
    </>
  );
}

/** What holds skills back, and why those that go ahead may not work. */
function Warnings({ plan: { blockers, offers } }: { plan: Answer }): VNode {
  const ofSkills = offers
    .filter(({ selected, waits }) => selected && !waits)
    .flatMap((offer) => [
      ...warningsOf(offer).map((message) => ({
        severity: 'warning' as const,
        message: `${offer.name}: ${message}`,
      })),
      ...offer.findings.filter(({ severity }) => severity === 'error'),
    ]);
  return (
    <>
      {blockers.length > 0 && (
        <Section title="Waiting">
          <FindingLines findings={blockers.map((message) => ({ severity: 'error', message }))} />
        </Section>
      )}
      {ofSkills.length > 0 && (
        <Section title="May not work as it is">
          <FindingLines findings={ofSkills} />
        </Section>
      )}
    </>
  );
}

/** A source that has been looked into, with what can go ahead ticked. */
export async function lookInside(where: Request): Promise<{ request: Request; listing: Answer }> {
  const listing = await bridge.run('sources.add', { ...where, dryRun: true });
  const selected = listing.offers.filter((offer) => offer.selected);
  const ready = selected.filter(({ waits }) => !waits);
  // A lone skill is ticked even so, which brings up the controls that get it past.
  const skills = (selected.length === 1 && selected[0]!.state !== 'unusable' ? selected : ready).map(
    ({ path }) => path,
  );
  return { request: { ...where, skills }, listing };
}

/** Three steps in one dialog: name a source, choose from it, then agree to the plan. With `start`, the first is done. */
export function AddSkills({ start }: { start?: Awaited<ReturnType<typeof lookInside>> }): VNode {
  const [request, setRequest] = useState<Request>(start?.request ?? { source: '' });
  const [listing, setListing] = useState(start?.listing);
  const [plan, setPlan] = useState<Answer>();
  const [refused, setRefused] = useState(false);
  const change = (part: Partial<Request>): void => setRequest({ ...request, ...part });

  async function look(): Promise<'stay'> {
    const where = {
      source: request.source.trim(),
      ref: request.ref?.trim() || undefined,
      path: request.path?.trim() || undefined,
    };
    const found = await lookInside(where);
    setRequest(found.request);
    setListing(found.listing);
    setRefused(false);
    return 'stay';
  }

  async function review(): Promise<'stay'> {
    const answer = await bridge.run('sources.add', { ...request, shown: listing!.shown, dryRun: true });
    if (answer.blockers.length > 0 && answer.added.length === 0) {
      if (answer.obstacles.some(({ remedies }) => remedies.includes('as'))) setRefused(true);
      throw new Error(answer.blockers.join(' '));
    }
    setPlan(answer);
    return 'stay';
  }

  if (!listing) {
    return (
      <Dialog title="Add skills" confirm="Look inside" ready={request.source.trim() !== ''} onConfirm={look}>
        <FolderField
          label="Source"
          value={request.source}
          placeholder="owner/repo, a git URL, a folder, an archive or a site"
          hint="Private repositories work too, through your own git."
          onInput={(source) => change({ source })}
        />
        <div class="columns">
          <Field label="Branch or tag (optional)" value={request.ref ?? ''} onInput={(ref) => change({ ref })} />
          <Field label="Subfolder (optional)" value={request.path ?? ''} onInput={(path) => change({ path })} />
        </div>
      </Dialog>
    );
  }
  const amount = count(request.skills!.length, 'skill');
  const { risky, clashing, namesakes } = doubts(listing, request);
  const decided =
    (namesakes.length === 0 || request.qualify) &&
    (risky.length === 0 || request.allowRisky) &&
    (clashing.length === 0 || request.replace || request.as);
  const back = (): void => (plan ? setPlan(undefined) : setListing(undefined));
  return plan ? (
    <Dialog
      title="Add skills"
      confirm={`Add ${count(plan.offers.filter(({ selected, waits }) => selected && !waits).length, 'skill')}`}
      onBack={back}
      onConfirm={() => perform('sources.add', { ...request, shown: plan.shown, plan: plan.plan })}
    >
      <p>{short(plan.summary)}</p>
      <Warnings plan={plan} />
      <Plan outcome={plan} />
    </Dialog>
  ) : (
    <Dialog
      title="Add skills"
      confirm={`Review ${amount}`}
      onBack={back}
      pinned={<Consents listing={listing} request={request} refused={refused} onChange={change} />}
      ready={Boolean(decided) && request.skills!.length > 0 && request.harnesses?.length !== 0}
      onConfirm={review}
    >
      <Choices listing={listing} request={request} onChange={change} />
      <Beyond
        plan={listing}
        onOpen={(source) => {
          setRequest({ source });
          setListing(undefined);
        }}
      />
    </Dialog>
  );
}
