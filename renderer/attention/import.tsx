import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Finding } from '../../shared/findings/finding';
import { count } from '../../shared/text';
import { FoundSkills } from '../first-run/found-skills';
import { importOf, type Taken } from '../first-run/taken';
import { useSnapshot } from '../state/query';
import { Dialog } from '../ui/dialog';
import { Loaded } from '../ui/layout';
import { preview } from '../ui/plan';

/** Takes up several offers at once, from the list that the first run shows. */
export function ImportSkills({ offers }: { offers: Finding[] }): VNode {
  const found = useSnapshot('library.candidates', {});
  const [taken, setTaken] = useState<Taken>(new Map());
  const offered = new Set(offers.flatMap(({ paths }) => paths));
  const candidates = (found.data?.candidates ?? []).filter(({ variants }) =>
    variants.some(({ copies }) => copies.some(({ path }) => offered.has(path))),
  );
  // An offer that is unticked here stays open, so nothing goes in `leave`.
  const { paths, replaceOthers } = importOf(candidates, taken);
  const confirm = `Import ${count(paths.length, 'skill')}`;
  return (
    <Dialog
      title="Import skills"
      confirm="Continue"
      ready={paths.length > 0}
      onConfirm={() => preview('library.import', { paths, replaceOthers }, { title: 'Import skills', confirm })}
    >
      <Loaded query={found} waiting="Looking for skills…">
        {() => <FoundSkills candidates={candidates} taken={taken} onChange={setTaken} />}
      </Loaded>
    </Dialog>
  );
}
