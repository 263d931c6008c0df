import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Candidate } from '../../shared/commands/library';
import { act, ask, running } from '../state/act';
import { short } from '../state/format';
import { useSnapshot } from '../state/query';
import { place } from '../state/route';
import { notice, useStatus } from '../state/status';
import { Button, Checkbox } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Banner, Heading, Loaded, Page } from '../ui/layout';
import { Plan } from '../ui/plan';
import { FoundSkills, type Taken, takenPath } from './found-skills';
import { HarnessStep, LibraryStep } from './steps';

const STEPS = [
  {
    name: 'Harnesses',
    title: 'Welcome to Skillkeep',
    about: 'It keeps one library of skills live in every harness that you tick here.',
  },
  {
    name: 'Library',
    title: 'Where should your library be?',
    about: 'The library is a plain folder with one folder for each skill. It is safe to keep in git.',
  },
  {
    name: 'Skills',
    title: 'Bring in the skills you have',
    about: 'These are in your harnesses now. Those that you leave out stay where they are.',
  },
  {
    name: 'Review',
    title: 'Review the changes',
    about: 'Nothing has been changed yet. Afterwards, one Undo takes back every change below.',
  },
] as const;

function pathsToAdopt(candidates: Candidate[], taken: Taken): string[] {
  return candidates.flatMap((candidate) => takenPath(candidate, taken) ?? []);
}

/** Collects the answers and sends them as one command, so nothing is written before the last button. */
export function FirstRun(): VNode {
  const status = useStatus();
  const said = notice.use();
  const busy = running.use() > 0;
  const [step, setStep] = useState(0);
  const [harnesses, setHarnesses] = useState(status.harnesses.map(({ id }) => id));
  const [ownFolder, setOwnFolder] = useState<string | null>(null);
  const [taken, setTaken] = useState<Taken>(new Map());
  const [login, setLogin] = useState(true);

  const where = { harnesses, library: ownFolder?.trim() };
  const found = useSnapshot('library.candidates', step >= 2 ? where : null);
  const input = found.data && { ...where, adopt: { paths: pathsToAdopt(found.data.candidates, taken) } };
  const plan = useSnapshot('sync.init', step === 3 && input ? { ...input, dryRun: true } : null);
  const ready = [true, where.library !== '', found.data, plan.data][step];

  function move(to: number): void {
    notice.set(null);
    setStep(to);
  }

  async function finish(): Promise<void> {
    place.set({ view: 'attention' });
    // The login item comes first, so that one Undo takes back the whole first run.
    const starts = login && (await ask('login', { on: true }));
    if (!(await act('sync.init', { ...input!, plan: plan.data!.plan })) && starts) await ask('login', { on: false });
  }

  function continueOnEnter({ key, target }: KeyboardEvent): void {
    if (key === 'Enter' && ready && step < 3 && (target as Element).matches('h1, input:not([type=search])'))
      move(step + 1);
  }

  return (
    <main class="frame first-run" onKeyDown={continueOnEnter}>
      <ol class="progress" aria-label="Steps">
        {STEPS.map(({ name }, index) => (
          <li aria-current={index === step ? 'step' : undefined}>
            <span class="count">{index < step ? <Icon name="check" label="Done" /> : index + 1}</span>
            {name}
          </li>
        ))}
      </ol>
      <Page key={step}>
        <div>
          <Heading>{STEPS[step]!.title}</Heading>
          <p class="muted">{STEPS[step]!.about}</p>
        </div>
        {step === 0 && <HarnessStep chosen={harnesses} onChange={setHarnesses} />}
        {step === 1 && <LibraryStep folder={ownFolder} onChange={setOwnFolder} />}
        {step === 2 && (
          <Loaded query={found} waiting="Looking for skills…">
            {({ candidates }) => <FoundSkills candidates={candidates} taken={taken} onChange={setTaken} />}
          </Loaded>
        )}
        {step === 3 && (
          <Loaded query={plan} waiting="Working out what would change…">
            {(outcome) => <Plan outcome={outcome} />}
          </Loaded>
        )}
      </Page>
      {said && <Banner tone={said.failed ? 'error' : 'info'}>{short(said.text)}</Banner>}
      <footer class="frame-foot">
        <div class="grow">
          {step === 3 && (
            <Checkbox on={login} onChange={setLogin}>
              Start Skillkeep when I log in
            </Checkbox>
          )}
        </div>
        {step > 0 && (
          <Button disabled={busy} onClick={() => move(step - 1)}>
            Back
          </Button>
        )}
        <Button key="next" kind="primary" disabled={!ready} onClick={step === 3 ? finish : () => move(step + 1)}>
          {step === 3 ? 'Apply and start' : 'Continue'}
        </Button>
      </footer>
    </main>
  );
}
