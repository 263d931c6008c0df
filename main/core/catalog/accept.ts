import { known, type Harness, type Trait } from '../../harnesses/harness';
import type { Header } from '../frontmatter';
import { SKILL_FILE } from '../tree';

/** Each completes "It is skipped because ...". */
export const TRAIT_REASONS: Record<Trait, string> = {
  bom: 'SKILL.md starts with a byte order mark',
  'no-frontmatter': 'SKILL.md has no frontmatter',
  'unquoted-colon': 'an unquoted value in its frontmatter contains a colon',
  'broken-yaml': 'its frontmatter is not valid YAML',
  'unusual-yaml': 'its frontmatter is very large or uses YAML aliases',
  'no-name': 'its frontmatter has no name',
  'no-description': 'its frontmatter has no description',
  'name-not-text': 'YAML does not read its name as text',
  'description-not-text': 'YAML does not read its description as text',
  'long-name': 'its name is over 64 characters',
  'long-description': 'its description is over 1,024 characters',
  'name-mismatch': 'its name differs from its folder',
  'empty-body': 'SKILL.md has nothing after the frontmatter',
  'list-hint': 'its argument-hint is in square brackets without quotes, which YAML reads as a list',
  disabled: 'its frontmatter says disabled: true',
  'manual-only': 'its frontmatter says disable-model-invocation: true',
};

export interface Acceptance {
  loads: boolean;
  /** False when the harness's answer to one of the file's traits is unknown. */
  certain: boolean;
  /** The traits that it refuses, or else those in doubt. */
  traits: Trait[];
  /** Why it is skipped or in doubt, as a clause. */
  reason?: string;
}

const ACCEPTED: Acceptance = { loads: true, certain: true, traits: [] };

/** Whether a harness's parser takes this file, wherever it lies. */
export function acceptance(harness: Harness, header: Header, folder: string, file = SKILL_FILE): Acceptance {
  if (file !== SKILL_FILE) {
    return { loads: false, certain: false, traits: [], reason: `its file is named ${file}, not ${SKILL_FILE}` };
  }
  const mismatch = header.name !== undefined && header.name !== folder;
  const traits: Trait[] = mismatch ? [...header.traits, 'name-mismatch'] : header.traits;
  if (traits.length === 0) return ACCEPTED;
  const tolerates = known(harness.tolerates) ?? {};
  for (const answer of [false, undefined]) {
    const found = traits.filter((trait) => tolerates[trait] === answer);
    const reason = found.map((trait) => TRAIT_REASONS[trait]).join(' and ');
    if (reason) return { loads: answer !== false, certain: answer === false, traits: found, reason };
  }
  return ACCEPTED;
}
