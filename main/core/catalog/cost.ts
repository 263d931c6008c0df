import type { ContextCost } from '../../../shared/commands/catalog';
import { count } from '../../../shared/text';
import type { Prompt } from '../../harnesses/behaviour';
import { known, type Harness } from '../../harnesses/harness';
import type { Header } from '../header';
import { SKILL_FILE } from '../tree';
import { type Entry, isLoaded } from './view';

const CHARACTERS_PER_TOKEN = 4;
/** For a harness whose prompt is unknown: the XML entry that most of the measured ones send. */
const TYPICAL: Prompt = { overhead: 97, path: 'absolute' };

export interface Weight {
  skills: number;
  characters: number;
}

/** Loaded, but the model is not told about it. */
export function isHiddenFromModel({ view, found }: Entry): boolean {
  return known(view.facts.prompt)?.hides?.some((trait) => found.header?.traits.includes(trait)) ?? false;
}

/** The characters that one entry adds to the prompt. */
export function charactersOf(entry: Entry): number {
  if (!isLoaded(entry) || isHiddenFromModel(entry)) return 0;
  const { view, root, found, name } = entry;
  const { overhead, description = Infinity, path } = known(view.facts.prompt) ?? TYPICAL;
  const relative = found.parts.reduce((sum, part) => sum + part.length + 1, found.file.length);
  const location = path === undefined ? 0 : relative + (path === 'absolute' ? root.path.length + 1 : 0);
  return overhead + name.length + Math.min(description, found.header?.description?.length ?? 0) + location;
}

export function weightOf(entries: readonly Entry[]): Weight {
  const sizes = entries.map(charactersOf).filter((size) => size > 0);
  return { skills: sizes.length, characters: sizes.reduce((sum, size) => sum + size, 0) };
}

function describe(prompt: Prompt | undefined): string {
  if (!prompt) return 'What the model receives is not known; this assumes names, descriptions and paths.';
  const { description, budget } = prompt;
  const cut = description ? `, cut at ${count(description, 'character')}` : '';
  const sent = description === 0 ? 'The model receives no descriptions.' : `The model receives each description${cut}.`;
  if (!budget) return sent;
  const limit = budget.skills ? `the budget or ${count(budget.skills, 'skill')}` : 'the budget';
  return `${sent} Past ${limit}, ${budget.loses} are left out.`;
}

export function isOverBudget(facts: Harness, { skills, characters }: Weight): boolean {
  const budget = known(facts.prompt)?.budget;
  return budget !== undefined && (characters > budget.characters || skills > (budget.skills ?? Infinity));
}

export function costOf(facts: Harness, { skills, characters }: Weight): ContextCost {
  const prompt = known(facts.prompt);
  const budget = prompt?.budget;
  return {
    skills,
    characters,
    tokens: Math.ceil(characters / CHARACTERS_PER_TOKEN),
    budget: budget ? Math.ceil(budget.characters / CHARACTERS_PER_TOKEN) : null,
    over: isOverBudget(facts, { skills, characters }),
    note: describe(prompt),
  };
}

/** What one library skill adds to a typical harness's prompt, whether or not any loads it now. */
export function typicalTokens(skill: { name: string; path: string }, headers: readonly [string, Header][]): number {
  const header = headers.find(([file]) => file === SKILL_FILE)?.[1];
  const text = `${header?.name ?? skill.name}${header?.description ?? ''}${skill.path}/${SKILL_FILE}`;
  return Math.ceil((TYPICAL.overhead + text.length) / CHARACTERS_PER_TOKEN);
}
