import path from 'node:path';
import type { Cell, Grid, GridRow, Usage } from '../../../shared/commands/catalog';
import type { Offer, SkillDetail } from '../../../shared/commands/library';
import { UserError } from '../../../shared/errors';
import { comparing, figuresIn, type Sort, SORTS } from '../../../shared/figures';
import { nameKey } from '../../../shared/text';
import { candidateNamed, isBareName, onlyCopy } from '../candidate-argument';
import { command, oneOf, type Parent } from '../command';
import type { Context } from '../context';
import { isAmiss } from '../print/catalog';
import { type ListedSkill, printLibrary, printOffer, printSkill, type ShownSkill } from '../print/skills';

interface ListOptions {
  sort?: Sort;
  unused?: boolean;
  harness?: string;
}

/** What most needs telling: trouble, then a budget's cut, then that it is loaded at all. */
function rank(cell: Cell): number {
  return isAmiss(cell)
    ? 0
    : 1 + ['left-out', 'name-only', 'loaded', 'manual', 'withheld', 'off', 'not-loaded'].indexOf(cell.state);
}

async function describer(
  { run }: Context,
  grid: Grid,
  usage: Usage,
  harness?: string,
): Promise<(row: GridRow) => ListedSkill> {
  const figuresOf = figuresIn(grid, usage);
  const { sources } = await run('sources.list', {});
  const sourceOf = new Map(sources.flatMap(({ source, skills }) => skills.map(({ name }) => [name, source])));
  return (row) => {
    const { name, group, description } = row;
    const harnesses = grid.columns.map(({ id }, at) => ({ id, ...grid.cells[row.cells[at]!]!, ...figuresOf(row, id) }));
    const counted = harnesses.filter(({ id }, at) => (harness ? id === harness : grid.columns[at]!.enabled));
    const [worst] = counted.toSorted((a, b) => rank(a) - rank(b));
    const stateIn = counted
      .filter((cell) => worst && rank(cell) === rank(worst) && cell.state === worst.state)
      .map(({ id }) => id);
    const source = sourceOf.get(name) ?? null;
    return {
      name,
      group,
      path: row.path,
      description,
      state: worst?.state ?? 'off',
      stateIn,
      source,
      ...figuresOf(row, harness),
      harnesses,
    };
  };
}

/** The library's skill that a name or a path stands for, or else the reason why there is none. */
async function inLibrary({ run, absolute }: Context, typed: string): Promise<SkillDetail | UserError | undefined> {
  const folder = isBareName(typed) ? undefined : absolute(typed);
  try {
    const detail = await run('library.skill', { skill: folder ? path.basename(folder) : typed });
    const isIt = !folder || [detail, ...detail.slots].some((place) => place.path === folder);
    return isIt ? detail : undefined;
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** A library skill, or failing that, one that could be imported. */
async function read(context: Context, typed: string): Promise<SkillDetail | Offer> {
  const { run, absolute } = context;
  const own = await inLibrary(context, typed);
  if (own && !(own instanceof UserError)) return own;
  if (!isBareName(typed)) return run('library.offer', { path: absolute(typed) });
  const candidate = candidateNamed((await run('library.candidates', {})).candidates, typed);
  if (!candidate) throw own;
  return run('library.offer', { path: onlyCopy(candidate) });
}

async function show(context: Context, typed: string, { project }: { project?: string }): Promise<ShownSkill | Offer> {
  const { run, absolute } = context;
  const detail = await read(context, typed);
  if ('risk' in detail) return detail;
  const [grid, usage] = [await run('catalog.grid', { project: absolute(project) }), await run('catalog.usage', {})];
  const row = grid.rows.find(({ origin, name }) => origin === 'library' && name === detail.name)!;
  const sets = (await run('sources.sets', {})).sets.filter(({ skills }) => skills.includes(detail.name));
  const projects = (await run('projects.list', {})).projects.flatMap(({ path: at, switches }) =>
    switches
      .filter(({ skill }) => nameKey(skill) === nameKey(detail.name))
      .map(({ on, harnesses }) => ({ path: at, on, harnesses })),
  );
  return {
    ...detail,
    ...(await describer(context, grid, usage))(row),
    sets: sets.map(({ name, on }) => ({ name, on })),
    projects,
    records: usage.harnesses,
  };
}

export function registerSkills(program: Parent): void {
  command(program, 'list', {
    group: 'Library',
    summary: 'List the library’s skills, with their state, source, cost and use',
    details:
      'The state is the one that most needs telling, with the number of harnesses in it if they differ. Tokens are the most that a skill adds to a conversation in any harness. Uses come from the harnesses’ own logs.',
    arguments: [['[text]', 'only skills with all these words in their name, group or Markdown files']],
    options: [
      oneOf('--sort <order>', 'by name, or the costliest or most used first', SORTS),
      ['--unused', 'only skills with no recorded use'],
      ['--harness <harness>', 'give the state, cost and use in this harness alone'],
    ],
    examples: ['list "pull request"', 'list --unused --sort cost --harness claude-code'],
    async run(context, text: string | undefined, { sort = 'name', unused, harness: typed }: ListOptions) {
      const { run } = context;
      const [grid, usage] = [await run('catalog.grid', {}), await run('catalog.usage', {})];
      const harness = typed && grid.columns.find(({ id }) => nameKey(id) === nameKey(typed.trim()))?.id;
      if (typed && !harness) throw new UserError(`The config has no harness called ${typed}.`);
      const matches = text?.trim() ? (await run('library.search', { text })).matches : undefined;
      const excerpts = matches && new Map(matches.map(({ name, excerpt }) => [name, excerpt]));
      const describe = await describer(context, grid, usage, harness);
      const skills = grid.rows
        .filter(({ origin, name }) => origin === 'library' && (excerpts?.has(name) ?? true))
        .map((row) => ({ ...describe(row), excerpt: excerpts?.get(row.name) }))
        .filter(({ uses }) => !unused || uses === 0);
      const isShown = ({ id }: { id: string }): boolean =>
        harness ? id === harness : grid.columns.some((one) => one.id === id && one.enabled);
      return { skills: skills.sort(comparing(sort)), records: usage.harnesses.filter(isShown) };
    },
    print: (out, { skills, records }, text, { unused }) => printLibrary(out, skills, records, Boolean(text ?? unused)),
  });

  command(program, 'show', {
    group: 'Library',
    summary: 'Read a skill, and see what each harness does with it and why',
    details: 'For a skill outside the library it shows the text and the risk, to read before an import.',
    arguments: [['<skill>', 'its name or its folder']],
    options: [['--project <dir>', 'as a harness sees it when started in this folder']],
    examples: ['show notes', 'show notes --project ~/src/shop'],
    run: show,
    print: (out, skill, _name, { project }) =>
      'risk' in skill ? printOffer(out, skill) : printSkill(out, skill, project),
    // What the scan found in an offer is for reading, and fails nothing.
    failed: () => false,
  });
}
