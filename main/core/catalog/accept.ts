import { withCommas } from '../../../shared/text';
import { isSure, known, type Harness, type Trait } from '../../harnesses/harness';
import type { Header } from '../header';
import { SKILL_FILE } from '../tree';

/** Each completes "It is skipped because ...". A trait that is left out is a setting, which stops no parser. */
const REASONS: Partial<Record<Trait, string>> = {
  bom: 'SKILL.md starts with a byte order mark (BOM)',
  'not-utf8': 'SKILL.md is not valid UTF-8',
  'utf-16': 'SKILL.md is saved as UTF-16',
  'no-frontmatter': 'SKILL.md has no frontmatter between two --- lines',
  'late-frontmatter': 'blank space comes before the opening ---',
  'spaced-fence': 'a space follows the opening ---',
  'unquoted-colon': 'an unquoted value in its frontmatter contains a colon',
  'final-colon': 'an unquoted value in its frontmatter ends with a colon',
  'unquoted-symbol': 'an unquoted value in its frontmatter starts with a symbol that YAML reserves',
  'stray-text': 'its frontmatter is not valid YAML',
  'broken-yaml': 'its frontmatter is not valid YAML',
  'broken-field': 'a field other than the description is not valid YAML',
  'unusual-yaml': 'its frontmatter is very large or uses YAML aliases',
  'no-name': 'its frontmatter has no name',
  'blank-name': 'its name is blank',
  'name-not-text': 'YAML does not read its name as text',
  'long-name': 'its name is over 64 characters',
  'name-mismatch': 'its name differs from its folder',
  'no-description': 'its frontmatter has no description',
  'blank-description': 'its description is blank',
  'empty-description': 'its description is blank',
  'description-not-text': 'YAML does not read its description as text',
  'long-description': 'its description is over 1,024 characters',
  'empty-body': 'SKILL.md has nothing after the frontmatter',
  'list-hint': 'YAML reads its argument-hint as a list',
  'metadata-not-map': 'its metadata is not a map',
  'flag-not-boolean': 'disable-model-invocation or user-invocable is not a plain true or false',
  disabled: 'its frontmatter turns it off',
};

interface Acceptance {
  loads: boolean;
  /** False when the harness's answer to one of the file's traits is unknown. */
  certain: boolean;
  /** The traits that it refuses, or else those in doubt. */
  traits: Trait[];
  /** Why it is skipped or in doubt, as a clause. */
  reason?: string;
}

const ACCEPTED: Acceptance = { loads: true, certain: true, traits: [] };

function reasonFor(traits: readonly Trait[]): string {
  const telling = traits.length > 1 ? traits.filter((trait) => trait !== 'broken-field') : traits;
  return [...new Set(telling.map((trait) => REASONS[trait]))].join(' and ');
}

/** Whether a harness's parser takes this file, wherever it lies. */
export function acceptance(harness: Harness, header: Header, folder: string, file = SKILL_FILE): Acceptance {
  const refuse = (reason: string, certain: boolean, traits: Trait[] = []): Acceptance => {
    return { loads: false, certain, traits, reason };
  };
  // A disk that ignores letter case may let it through.
  if (file !== SKILL_FILE) return refuse(`its file is named ${file}, not ${SKILL_FILE}`, false);
  const { valid, byFolder } = known(harness.naming) ?? {};
  if (valid && !byFolder && !valid.test(header.name ?? folder)) {
    return refuse('its name has a character that is not allowed', isSure(harness, 'naming'));
  }
  const largest = known(harness.limits)?.fileBytes ?? Infinity;
  if (header.size > largest) {
    return refuse(`${SKILL_FILE} is over ${withCommas(largest)} bytes`, isSure(harness, 'limits'));
  }

  const mismatch = header.name !== undefined && header.name !== folder;
  if (header.traits.length === 0 && !mismatch) return ACCEPTED;
  const traits = header.traits.filter((trait) => REASONS[trait]).concat(mismatch ? ['name-mismatch'] : []);
  const tolerates = known(harness.tolerates) ?? {};
  const refused = traits.filter((trait) => tolerates[trait] === false);
  if (refused.length > 0) return refuse(reasonFor(refused), isSure(harness, 'tolerates'), refused);
  const doubted = traits.filter((trait) => tolerates[trait] === undefined);
  return doubted.length > 0 ? { loads: true, certain: false, traits: doubted, reason: reasonFor(doubted) } : ACCEPTED;
}
