import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assembled, AT } from './assembled';

const FILES = { 'kit/lib/a.js': 'A', 'kit/CONTRIBUTING.md': 'C', [`${AT}/bin/x.sh`]: 'X' };
const ROOT = '${CLAUDE_PLUGIN_ROOT}';
const fence = (language, line) => `\`\`\`${language}\n${line}\n\`\`\`\n`;

test.each([
  'rm -rf $SKILLS_DIR/plan/*',
  `rm -rf ${AT}/*`,
  `cp -r ${AT} ~/.agents/skills/`,
  'bash "$SKILLS_DIR/plan/bin/x.sh"',
  'bash <skills-dir>/plan/bin/x.sh',
  `https://example.invalid/get?file=${AT}/bin/x.sh`,
  `[${AT}/bin/x.sh](https://example.invalid/x)`,
  `git show HEAD:${AT}/bin/x.sh`,
  `See ${AT}/bin/ and ${AT}/bin/*.sh`,
  'See ../plan/',
  fence('sh', `[ -f ${AT}/bin/x.sh ] && echo developing`),
])('%s is left as it is', async (body) => {
  expect((await assembled(body, FILES)).rewritten).toEqual([]);
});

test.each([
  ['Write the output to PATH.', '../../lib/a.js'],
  ['PATH is then overwritten.', '../../lib/a.js'],
  ['rm -f \\\n  PATH', '../../lib/a.js'],
  ['Always write `PATH`, never `lib/a.js`.', `${ROOT}/lib/a.js`],
  ['Run PATH', '${CLAUDE_PLUGIN_ROOT:-.}/lib/a.js'],
  ['Run PATH', '..\\..\\lib\\a.js'],
  ['Run PATH', '.claude/skills/plan/bin/x.sh'],
  ['Update PATH', 'plan/bin/x.sh'],
  ['Run PATH', '<this-skill-path>/../../lib/a.js'],
])('"%s" keeps %s, and names it', async (line, written) => {
  const { rewritten, caveats } = await assembled(line.replace('PATH', written), FILES);
  expect([rewritten, caveats]).toMatchObject([[], [{ kind: 'unchanged', names: [written] }]]);
});

test.each([
  ['SKILL.md', fence('js', "import { a } from '../../lib/a.js';")],
  ['SKILL.md', "In your project: `require('../../lib/a.js')`"],
  ['SKILL.md', fence('json', '{ "source": "./kit/lib/a.js" }')],
  ['SKILL.md', fence('', 'Found 1 problem in kit/lib/a.js')],
  ['SKILL.md', fence('sh', "cat <<'END'\nnode ../../lib/a.js\nEND")],
  ['references/readme.txt.md', '[Help out](CONTRIBUTING.md)'],
  ['templates/oss.md', '[a](../../../lib/a.js)'],
  ['report-template.md', '[a](../../lib/a.js)'],
  ['data/sample.json', '{ "main": "../../../lib/a.js" }'],
])('an example in %s is left alone, and nothing is brought for %j', async (file, text) => {
  expect(await assembled('', { ...FILES, [`${AT}/${file}`]: text })).toMatchObject({ rewritten: [], brought: [] });
});

// In each, UP is the way from the script's folder to the highest one that it reaches.
test.each([
  ['a.sh', 'cd "$(dirname "$0")UP"\ncat shared/a.txt', '/..'],
  ['a.sh', 'D="$(cd "$(dirname "${BASH_SOURCE[0]}")" >/dev/null 2>&1 && pwd)"\ncat "${D}UP/$1"', '/..'],
  ['a.sh', 'cat "${BASH_SOURCE[0]%/*}UP/$1"', '/..'],
  ['a.sh', 'cd "$(dirname "$0")"\ncd ..UP', '/..', 1],
  ['a.sh', 'D=$(dirname "$0")\nUP', '\nD=$(dirname "$D")'],
  ['a.py', 'ROOT = Path(__file__).resolve().parentUP\nprint(ROOT / name)', '.parent'],
  ['a.py', 'H = os.path.dirname(os.path.abspath(__file__))UP', '\nH = os.path.dirname(H)'],
  ['a.py', 'sys.path.insert(0, os.path.join(\n  os.path.dirname(__file__)UP))', ',\n  ".."'],
  ['a.js', 'const top = path.resolve(__dirnameUP);', ", '..'"],
  ['a.mjs', 'const top = new URL("..UP", import.meta.url);', '/..', 1],
  ['a.ps1', '$top = $PSScriptRootUP', '\n$top = Split-Path $top'],
])('%s gets a caveat only if %j leaves the skill', async (name, text, step, taken = 0) => {
  const climbing = async (steps) => {
    const script = text.replace('UP', () => step.repeat(steps - taken));
    const { caveats } = await assembled('', { [`${AT}/scripts/${name}`]: script });
    return caveats.flatMap(({ kind, names }) => (kind === 'climbs' ? names : []));
  };
  expect([await climbing(1), await climbing(2)]).toEqual([[], [`scripts/${name}`]]);
});

test.each([
  ['R = dirname(dirname(dirname(__file__)))', 1],
  ['R = Path(__file__).parents[2]', 1],
  ['for folder in Path(__file__).parents: pass', 1],
  ['R = Path(__file__).parents[1]\nD = R / "a" / "b"\nprint(D.parent, R, Path(__file__).parent.parent)', 0],
  ['D = Path(__file__).parents[3] / "lib" / "a.js"', 0],
  ['(Path(__file__).parents[3] / "lib" / "a.js").write_text("")', 1],
])('%j has %d caveats', async (script, count) => {
  const { caveats } = await assembled('', { ...FILES, [`${AT}/scripts/a.py`]: script });
  expect(caveats.map(({ kind }) => kind)).toEqual(Array(count).fill('climbs'));
});

test('a rewrite changes one whole path, to the same file, and never on a destructive line', async () => {
  const real = { '../../lib/a.js': 'A', [`${ROOT}/lib/a.js`]: 'A', 'kit/lib/a.js': 'A', [`${AT}/bin/x.sh`]: 'X' };
  const others = [AT, `${AT}/`, `${AT}/*`, 'plan/bin/x.sh', 'skills/plan/bin', '../plan', '../..', 'kit/lib/*.js'];
  const harmless = ['Read @.', 'node @ --now', 'See [it](@), please', 'Run `sh "@"`', '| a | @ |', 'cp @ out'];
  const destructive = [
    'rm -rf @',
    'sudo /bin/rm "@"',
    'mv @ b',
    'mv b @',
    'cp -f b @',
    'echo > @',
    'echo >>@',
    'a | tee @',
    'ln -sf b @',
    'sed -i s/a/b/ @',
    'find @ -delete',
    'curl -o @ b',
    'Remove-Item @',
    'git checkout -- @',
    'ls @ | xargs rm',
    'Delete `@`.',
    'Save it as @',
    'Overwrite @ now',
    'Remove the line from @',
    'unlinkSync("@")',
  ];
  const affix = (...texts) => fc.oneof({ arbitrary: fc.constant(''), weight: 3 }, fc.constantFrom(...texts));
  const line = fc.record({
    form: fc.oneof(fc.constantFrom(...harmless), fc.constantFrom(...destructive)),
    before: affix(
      '$DIR/',
      '"$SKILLS_DIR"/',
      '<dir>/',
      '{{a}}/',
      'https://a.invalid/',
      'https://a.invalid/?b=',
      '*/',
      '/',
      'x',
    ),
    token: fc.oneof(fc.constantFrom(...Object.keys(real)), fc.constantFrom(...others)),
    after: affix('.bak', '$N', '{a,b}', '~', '/..', '\\b'),
  });
  const wrap = fc.constantFrom(
    (text) => text,
    (text) => fence('sh', text),
    (text) => text.replaceAll('\n', '\r\n'),
  );
  let changed = 0;
  const property = fc.asyncProperty(fc.array(line, { minLength: 10 }), wrap, async (lines, wrapped) => {
    const written = lines.map(({ form, before, token, after }) => form.replace('@', () => before + token + after));
    const text = wrapped(`${written.join('\n')}\n`);
    const { texts } = await assembled('', { ...FILES, [`${AT}/SKILL.md`]: text });
    const [was, now] = [text, texts['SKILL.md']].map((one) => one.split('\n'));
    expect(now).toHaveLength(was.length);
    for (const [index, old] of was.entries()) {
      if (now[index] === old) continue;
      const { form, before, token, after } = lines[written.indexOf(old.replace('\r', ''))];
      // An anchored path may end in a placeholder.
      const rest = /^[.$]/.test(token) ? after.replace(/^[${].*/, '') : after;
      expect([old, harmless.includes(form), before, rest]).toEqual([old, true, '', '']);
      const [head, tail] = old.split(token);
      const spelled = now[index].slice(head.length, now[index].length - tail.length);
      expect(head + spelled + tail).toBe(now[index]);
      expect(spelled.startsWith('${CLAUDE_SKILL_DIR}/')).toBe(token.startsWith(ROOT));
      expect([token, texts[path.posix.join(spelled.replace('${CLAUDE_SKILL_DIR}/', ''))]]).toEqual([
        token,
        real[token] ?? 'no file',
      ]);
      changed++;
    }
  });
  await fc.assert(property, {
    seed: Number(process.env.TEST_SEED ?? 1),
    numRuns: Number(process.env.TEST_SEQUENCES ?? 500),
  });
  expect(changed).toBeGreaterThan(0);
});
