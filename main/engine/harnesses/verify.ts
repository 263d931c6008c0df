import path from 'node:path';
import type { Canary, Difference, VerifyResult } from '../../../shared/commands/harnesses';
import { canaryProblem, differenceProblem } from '../../../shared/findings/harnesses';
import { count, nameKey } from '../../../shared/text';
import { askCatalog, askVersion, type Question } from '../../disk/clients/ask';
import { NoAnswer } from '../../disk/clients/process';
import { emptyProject, withScratch } from '../../disk/clients/scratch';
import { programFolders } from '../../disk/programs';
import type { Recipe } from '../../harnesses/recipe';
import type { Index } from '../index';
import { plantCanaries } from './canaries';
import { compareCatalog, type Comparison } from './compare';
import type { Subject } from './subjects';

interface Client {
  subject: Subject;
  recipe: Recipe;
  program: string;
  seconds: number;
}

interface CanaryReport {
  version: string;
  canaries: Canary[];
  differences: Difference[];
}

export function unverified({ id, name }: Subject, summary: string, program?: string): VerifyResult {
  return { id, name, verdict: 'unverified', summary, program, problems: [], listed: 0, differences: [], canaries: [] };
}

/** The subject as its client is started. The prediction must be made for the same surroundings. */
function started({ subject: real, recipe, program }: Client, subject: Subject, trusted: boolean): Subject {
  const { home, env } = subject.host;
  // A launcher needs the Node that it was installed with, which is beside it and may not be on a login item's PATH.
  const PATH = [path.dirname(program), ...programFolders(real.host)].join(path.delimiter);
  const own = { HOME: home, USERPROFILE: home, PATH, ...(trusted && recipe.trust) };
  return { ...subject, host: { ...subject.host, env: { ...env, ...own } } };
}

function questionOf({ recipe, program, seconds }: Client, { host }: Subject, dir: string): Question {
  return { recipe, program, dir, env: host.env, seconds };
}

async function tryCanaries(client: Client, scratch: string): Promise<CanaryReport> {
  const { subject: moved, project, canaries, rival, original } = plantCanaries(client.subject, scratch);
  const subject = started(client, moved, true);
  const question = questionOf(client, subject, project);
  const version = await askVersion(question);
  const listings = await askCatalog(question);
  const names = new Set(listings.filter(({ disabled }) => !disabled).map(({ name }) => name));
  const { differences } = compareCatalog(subject, client.recipe, project, listings);
  return {
    version,
    canaries: canaries
      .map(({ name, ...canary }) => ({ ...canary, listed: names.has(name) }))
      // A link that it rightly ignores is worth showing; a hundred roots of other harnesses are not.
      .filter(({ expected, listed, method }) => expected || listed || method === 'link'),
    differences: differences
      .filter(({ skill }) => skill === rival)
      .map(({ kind, predicted, listed }) => ({
        kind,
        skill: 'a name that is in every root',
        predicted: predicted && path.dirname(path.dirname(original(predicted))),
        listed: listed && path.dirname(path.dirname(original(listed))),
      })),
  };
}

async function askAtHome(client: Client, index: Index, dir: string, ours: boolean): Promise<Comparison> {
  const subject = started(client, client.subject, ours);
  const listings = await askCatalog(questionOf(client, subject, dir));
  const isLibrarySkill = (name: string): boolean => index.skills.has(nameKey(name));
  return compareCatalog(subject, client.recipe, dir, listings, isLibrarySkill);
}

/** Starts the client on canaries in a scratch home, then in the real one. Without `dir`, in an empty project. */
export async function verifyClient(client: Client, index: Index, dir: string | undefined): Promise<VerifyResult> {
  const { subject, program } = client;
  let trial: CanaryReport | undefined;
  let home: Comparison | undefined;
  let silence = '';
  try {
    trial = await withScratch((scratch) => tryCanaries(client, scratch));
    home = await withScratch((scratch) => askAtHome(client, index, dir ?? emptyProject(scratch), dir === undefined));
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    silence = `${program} ${error.message}.`;
  }

  const canaries = trial?.canaries ?? [];
  const differences = [...(trial?.differences ?? []), ...(home?.differences ?? [])];
  const problems = [
    ...canaries.filter(({ expected, listed }) => expected !== listed).map(canaryProblem),
    ...differences.map(differenceProblem),
  ];
  const result = {
    ...unverified(subject, silence, program),
    version: trial?.version,
    listed: home?.listed ?? 0,
    canaries,
    differences,
    problems,
  };
  if (problems.length > 0) {
    return { ...result, verdict: 'failed', summary: `${count(problems.length, 'disagreement')}. ${silence}`.trim() };
  }
  if (!home) return result;
  const others = home.others > 0 ? ` It also lists ${home.others} from commands or other places.` : '';
  const agreed = `${count(home.listed, 'skill')} and ${count(canaries.length, 'canary', 'canaries')} as predicted.`;
  return { ...result, verdict: 'verified', summary: agreed + others };
}
