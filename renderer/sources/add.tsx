import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Input, Output } from '../../shared/commands/index';
import { count, listed } from '../../shared/text';
import { perform } from '../state/act';
import { bridge } from '../state/bridge';
import { short, toggled, visible } from '../state/format';
import { useSnapshot } from '../state/query';
import { useStatus } from '../state/status';
import { Checkbox, Field, FolderField, Select } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { Banner, Section } from '../ui/layout';
import { Plan } from '../ui/plan';
import { Offers } from './offers';

type Request = Input<'sources.add'>;
type Answer = Output<'sources.add'>;

interface ChoicesProps {
  listing: Answer;
  request: Request;
  onChange: (part: Partial<Request>) => void;
}

/** The chosen skills that need a decision of their own. */
function doubts({ offers }: Answer, { skills }: Request): { risky: string[]; clashing: string[] } {
  const chosen = offers.filter(({ path }) => skills!.includes(path));
  return {
    risky: chosen.filter(({ risk }) => risk.high).map(({ name }) => visible(name)),
    clashing: chosen.filter(({ state }) => state === 'clash').map(({ name }) => visible(name)),
  };
}

/** `refused` offers another name too, since a name can also be taken by something that the listing does not show. */
function Consents({ listing, request, refused, onChange }: ChoicesProps & { refused: boolean }): VNode {
  const { risky, clashing } = doubts(listing, request);
  const isAlone = request.skills!.length === 1;
  const canRename = isAlone && !request.replace && (clashing.length > 0 || refused);
  return (
    <>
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
        onChange={(skills) => onChange({ skills, allowRisky: false, replace: false, as: undefined })}
      />
    </>
  );
}

/** Three steps in one dialog: name a source, choose from it, then agree to the plan. */
export function AddSkills(): VNode {
  const [request, setRequest] = useState<Request>({ source: '' });
  const [listing, setListing] = useState<Answer>();
  const [plan, setPlan] = useState<Answer>();
  const [refused, setRefused] = useState(false);
  const change = (part: Partial<Request>): void => setRequest({ ...request, ...part });

  async function look(): Promise<'stay'> {
    const where = {
      source: request.source.trim(),
      ref: request.ref?.trim() || undefined,
      path: request.path?.trim() || undefined,
    };
    const answer = await bridge.run('sources.add', { ...where, dryRun: true });
    setRequest({ ...where, skills: answer.offers.filter(({ selected }) => selected).map(({ path }) => path) });
    setListing(answer);
    setRefused(false);
    return 'stay';
  }

  async function review(): Promise<'stay'> {
    const answer = await bridge.run('sources.add', { ...request, shown: listing!.shown, dryRun: true });
    if (answer.blockers.length > 0) {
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
          placeholder="owner/repo, a git URL or a folder"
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
  const { risky, clashing } = doubts(listing, request);
  const decided =
    (risky.length === 0 || request.allowRisky) && (clashing.length === 0 || request.replace || request.as);
  const back = (): void => (plan ? setPlan(undefined) : setListing(undefined));
  return plan ? (
    <Dialog
      title="Add skills"
      confirm={`Add ${amount}`}
      onBack={back}
      onConfirm={() => perform('sources.add', { ...request, shown: plan.shown, plan: plan.plan })}
    >
      <p>{short(plan.summary)}</p>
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
    </Dialog>
  );
}
