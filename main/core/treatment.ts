// What a harness is given of a skill that is switched on for it. Most get the skill as it is.
import type { Rule } from '../../shared/commands/catalog';
import { type Harness, known, type Trait } from '../harnesses/harness';
import type { ManualMark } from './manual';

/** `build` is set where the skill has a build for this harness, which it gets as a mirror in its own root. */
export type Treatment = Form & { build?: string };

type Form =
  /** As it is. If it is manual, it says so itself in a way that the harness reads. */
  | { as: 'plain'; rule?: Rule }
  /** As it is, and made manual in the harness's own settings. */
  | { as: 'switched'; rule?: Rule }
  /** A mirror that is marked as manual, in the harness's own root. */
  | { as: 'marked'; mark: ManualMark; rule?: Rule }
  /** Not at all, though a command may stand in for it. */
  | { as: 'withheld'; why: 'manual' | 'hook'; commands?: string; rule?: Rule }
  /** Not at all, since the plugin of this name has the same skill. */
  | { as: 'supplied'; plugin: string; rule?: Rule };

export const PLAIN: Treatment = { as: 'plain' };

/** What the config says of one skill and harness. */
interface Asked {
  manual: boolean;
  allow: boolean;
  /** The harness's own settings may be edited. */
  settings: boolean;
}

export function isManual(traits: readonly Trait[]): boolean {
  return traits.includes('manual-only') || traits.includes('explicit-only');
}

/** Whether the harness itself keeps a skill with these traits from its model. */
export function keepsManual({ manual }: Harness, traits: readonly Trait[]): boolean {
  const trait = manual === 'sidecar' ? 'explicit-only' : 'manual-only';
  return (manual === 'flag' || manual === 'sidecar') && traits.includes(trait);
}

export function treatmentOf(facts: Harness, traits: readonly Trait[], asked: Asked): Treatment {
  const dropsGuard = traits.includes('guarded') && facts.skillHooks !== true;
  if (!dropsGuard && (keepsManual(facts, traits) || !(asked.manual || isManual(traits)))) return PLAIN;
  if (asked.allow) return { as: 'plain', rule: { by: 'allow' } };
  if (dropsGuard) return { as: 'withheld', why: 'hook', rule: { by: 'withheld' } };
  const rule: Rule = { by: isManual(traits) ? 'withheld' : 'manual' };
  const means = known(facts.manual);
  if (asked.settings && known(facts.switches)?.values?.manual !== undefined) return { as: 'switched', rule };
  if (means === 'flag' || means === 'sidecar') return { as: 'marked', mark: means, rule };
  return { as: 'withheld', why: 'manual', commands: typeof means === 'object' ? means.commands : undefined, rule };
}

/** Whether the harness should see the skill's ordinary slots. */
export function seesPlain({ as }: Treatment): boolean {
  return as === 'plain' || as === 'switched';
}
