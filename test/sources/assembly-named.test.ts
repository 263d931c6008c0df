import { expect, test } from 'vitest';
import { skillText } from '../support/files';
import { assembled, AT } from './assembled';

const OTHER = { 'kit/skills/b/SKILL.md': skillText('b') };
const unchanged = ({ caveats }) => caveats.find(({ kind }) => kind === 'unchanged')?.names ?? [];

test.each(['Run `b/scripts/a.py`.', '```yaml\nrun: python b/scripts/a.py\n```'])(
  "another skill's file arrives where it is named, with what it imports: %s",
  async (body) => {
    const files = { ...OTHER, 'kit/skills/b/scripts/a.py': 'import c', 'kit/skills/b/scripts/c.py': 'C' };
    const skill = await assembled(body, files);
    expect(skill).toMatchObject({ others: ['b/scripts/a.py', 'b/scripts/c.py'], rewritten: [], caveats: [] });
  },
);

test('its own file that is named with its folder is copied there, with what it needs and no secret', async () => {
  const own = { 'a.md': '[b](b.md)', 'b.md': 'B', 'bin/c.py': 'import d', 'bin/d.py': 'D', id_rsa: 'K' };
  const files = Object.fromEntries(Object.entries(own).map(([name, text]) => [`${AT}/${name}`, text]));
  const copies = ({ others }) => others.filter((name) => name.startsWith('plan/'));
  const page = await assembled('Read `plan/a.md`.', files);
  expect([copies(page), page.rewritten, page.caveats]).toEqual([['plan/a.md', 'plan/b.md'], [], []]);
  const script = await assembled('Run `plan/bin/c.py`.', files);
  expect(copies(script)).toEqual(['plan/a.md', 'plan/b.md', 'plan/bin/c.py', 'plan/bin/d.py']);
  expect(unchanged(await assembled('Update `plan/a.md`.', files))).toEqual(['plan/a.md']);
});

test('a copy never takes the place of a file', async () => {
  const skill = await assembled('Read `plan/a.md`.', { [`${AT}/a.md`]: 'A', [`${AT}/Plan`]: 'P' });
  expect([skill.others, unchanged(skill)]).toEqual([['Plan', 'a.md'], ['plan/a.md']]);
});

test("a router's inner skill gets a file whose path cannot be rewritten", async () => {
  const body = '```sh\ntools/bin/slug || ~/.claude/skills/forge/tools/bin/slug\n```';
  const skill = await assembled(body, { 'SKILL.md': skillText('forge'), 'tools/bin/slug': 'S' }, 'plan');
  expect([skill.others, skill.rewritten, unchanged(skill)]).toEqual([['tools/bin/slug'], [], []]);
});

test("a router's module that is only spoken of is named, and not brought", async () => {
  const body = 'Run ~/.claude/skills/forge/lib/a.ts. Update `lib/a.ts` if it fails.';
  const skill = await assembled(body, { 'SKILL.md': skillText('forge'), 'lib/a.ts': 'A' }, 'plan');
  expect([skill.others, unchanged(skill)]).toEqual([[], ['lib/a.ts']]);
});

test("a plugin's file in an example is brought, and its path is left and named", async () => {
  const named = '${CLAUDE_PLUGIN_ROOT}/hooks/a.sh';
  const skill = await assembled(`\`\`\`json\n"${named}"\n\`\`\``, { 'kit/hooks/a.sh': 'A' });
  expect([skill.others, skill.rewritten, unchanged(skill)]).toEqual([['hooks/a.sh'], [], [named]]);
});

test.each(['b/SKILL.md', 'plan/SKILL.md', 'kit/skills/b/', 'kit/skills/', 'agents/openai.yaml'])(
  '%s cannot be brought, and is named',
  async (named) => {
    const skill = await assembled(`See \`${named}\`.`, { ...OTHER, 'kit/agents/openai.yaml': 'X' });
    expect([skill.others, skill.rewritten, unchanged(skill)]).toEqual([[], [], [named]]);
  },
);
