import type { Grid, GridRow, Usage } from '../../../shared/commands/catalog';
import { UserError } from '../../../shared/errors';
import { comparing, figuresIn, libraryRowFor, type Sort, SORTS } from '../../../shared/figures';
import { nameKey } from '../../../shared/text';
import { command, oneOf, type Parent } from '../command';
import { type ListedSkill, printLibrary, printSkill } from '../print/skills';

interface ListOptions {
  sort?: Sort;
  unused?: boolean;
  harness?: string;
}

function describer(grid: Grid, usage: Usage, harness?: string): (row: GridRow) => ListedSkill {
  const figuresOf = figuresIn(grid, usage);
  return (row) => {
    const { name, group, path, description } = row;
    const harnesses = grid.columns.map(({ id }, at) => ({ id, ...grid.cells[row.cells[at]!]!, ...figuresOf(row, id) }));
    return { name, group, path, description, ...figuresOf(row, harness), harnesses };
  };
}

export function registerSkills(program: Parent): void {
  command(program, 'list', {
    group: 'Library',
    summary: 'List the library’s skills, with their cost and use',
    details:
      'Tokens are the most that a skill adds to a conversation in any harness. Uses come from the harnesses’ own logs.',
    arguments: [['[text]', 'only skills with this in their name, group or description']],
    options: [
      oneOf('--sort <order>', 'by name, or the costliest or most used first', SORTS),
      ['--unused', 'only skills with no recorded use'],
      ['--harness <harness>', 'give the cost and use in this harness alone'],
    ],
    examples: ['list --unused --sort cost --harness claude-code'],
    async run({ run }, text: string | undefined, { sort = 'name', unused, harness: typed }: ListOptions) {
      const [grid, usage] = [await run('catalog.grid', {}), await run('catalog.usage', {})];
      const harness = typed && grid.columns.find(({ id }) => nameKey(id) === nameKey(typed.trim()))?.id;
      if (typed && !harness) throw new UserError(`The config has no harness called ${typed}.`);
      const skills = grid.rows
        .filter(
          ({ origin, name, group, description }) =>
            origin === 'library' && nameKey(`${name} ${group} ${description}`).includes(nameKey(text ?? '')),
        )
        .map(describer(grid, usage, harness))
        .filter(({ uses }) => !unused || uses === 0);
      const isShown = ({ id }: { id: string }): boolean =>
        harness ? id === harness : grid.columns.some((one) => one.id === id && one.enabled);
      return { skills: skills.sort(comparing(sort)), records: usage.harnesses.filter(isShown) };
    },
    print: (out, { skills, records }, text, { unused }) => printLibrary(out, skills, records, Boolean(text ?? unused)),
  });

  command(program, 'show', {
    group: 'Library',
    summary: 'Show what each harness does with a skill, and the rule behind that',
    arguments: [['<skill>', 'a library skill']],
    options: [['--project <dir>', 'as a harness sees it when started in this folder']],
    async run({ run, absolute }, typed: string, { project }: { project?: string }) {
      const { name } = await run('library.skill', { skill: typed });
      const [grid, usage] = [await run('catalog.grid', { project: absolute(project) }), await run('catalog.usage', {})];
      return { ...describer(grid, usage)(libraryRowFor(grid, name)!), records: usage.harnesses };
    },
    print: (out, skill, _name, { project }) => printSkill(out, skill, skill.records, project),
  });
}
