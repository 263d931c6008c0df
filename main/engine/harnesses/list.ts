import type { HarnessEntry, Verification } from '../../../shared/commands/harnesses';
import { installCheck } from '../../disk/installed';
import { RECIPES } from '../../harnesses/recipes';
import { harnessById } from '../../harnesses/registry';
import { projectRoots } from '../../harnesses/roots';
import { linksOf, provenanceOf } from '../../harnesses/summary';
import { setupLine } from '../desired/skill-index';
import type { Index } from '../index';
import { isStale, openRecords, type VerifyRecord } from './records';
import { type Subject, subjectsOf } from './subjects';

function verificationOf(subject: Subject, record: VerifyRecord | undefined): Verification {
  const possible = RECIPES.has(subject.facts.id);
  if (!record) return { state: 'expected', text: 'Expected, not verified here', possible, rerun: false };
  const { verdict: state, version, at } = record;
  const rerun = isStale(subject, record);
  const text = `${state === 'verified' ? 'Verified' : 'Failed'} with ${version} on ${at.slice(0, 10)}`;
  return { state, text: rerun ? `${text}, and changed since` : text, possible, version, at, rerun };
}

export function listHarnesses(index: Index): HarnessEntry[] {
  const isInstalled = installCheck(index.host);
  const { records } = openRecords(index.places).data;
  return subjectsOf(index).map((subject) => {
    const { id, name, enabled, facts } = subject;
    const record = records.find((entry) => entry.id === id);
    return {
      id,
      name,
      enabled,
      installed: isInstalled(facts),
      legacy: facts.legacy,
      custom: !harnessById(id),
      support: facts.support,
      userRoots: subject.roots.map((root) => root.path),
      ownRoot: subject.roots.find((root) => root.own)?.path,
      projectRoots: projectRoots(facts, '.', subject.host.env).map((root) => root.spec.path),
      links: linksOf(facts),
      provenance: provenanceOf(facts),
      verification: verificationOf(subject, record),
      setup: setupLine(index, subject),
    };
  });
}
