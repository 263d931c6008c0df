// The smallest producers of a converted file and of an entry, so that the engine is tested apart from any harness.
import path from 'node:path';
import { fileContent, onlyFile } from '../../main/core/content';
import { entryText } from '../../main/core/parts/entry';
import { treeFile } from '../../main/core/tree';
import { emptyReport } from '../../main/engine/index/report';
import { readSource } from '../../main/engine/sync/source';

const split = (tree) => /^(---\n[^]*?\n---\n)([^]*)$/.exec(tree.get('SKILL.md').bytes.toString()).slice(1);

/** Keeps only a skill's body, and carries an edit back under the frontmatter that it has. */
function bodyCodec(wrap, unwrap) {
  return {
    render: (source) => fileContent(Buffer.from(wrap(split(source)[1]))).files,
    absorb: (edited, source) =>
      new Map(source).set(
        'SKILL.md',
        treeFile(Buffer.from(split(source)[0] + unwrap(onlyFile(edited).bytes.toString()))),
      ),
  };
}

function converting(addressOf, codecOf) {
  return {
    name: 'converted',
    produce(pass) {
      const items = [...pass.index.skills.values()].map((skill) => {
        const key = `converted/${skill.key}`;
        const address = addressOf(pass.host.home, skill.name);
        const slots = [
          { address, codec: codecOf(skill.name), method: 'mirror', readers: [{ id: 'agent', name: 'Agent' }] },
        ];
        return {
          key,
          name: skill.name,
          folder: skill.real,
          source: readSource(pass, key, skill),
          slots,
          report: emptyReport(),
        };
      });
      return { items, watched: items.map(({ slots }) => slots[0].address.path) };
    },
  };
}

export const commandFiles = converting(
  (home, name) => ({ at: 'file', path: path.join(home, `.agent/commands/${name}.txt`) }),
  () =>
    bodyCodec(
      (body) => `PROMPT\n${body}`,
      (text) => text.replace('PROMPT\n', ''),
    ),
);

/** Each skill as `commands.NAME` in a settings file, or with `at: 'member'`, as one of the list `commands.all`. */
export const settingsEntries = (syntax, at = 'entry') =>
  converting(
    (home, name) => ({
      at,
      path: path.join(home, `.agent/settings.${syntax}`),
      syntax,
      ...(at === 'entry' ? { key: ['commands', name] } : { key: ['commands', 'all'], identity: name, by: 'name' }),
    }),
    (name) =>
      bodyCodec(
        (body) => entryText({ name, prompt: body.replaceAll('\n', '|') }),
        (text) => JSON.parse(text).prompt.replaceAll('|', '\n'),
      ),
  );

export const SETTINGS = {
  json: '{\n\t// Mine.\n\t"model": "large", /* for now */\n\t"token": "abc" // secret\n}\n',
  toml: '# Mine.\nmodel = "large"   # for now\ntoken = \'abc\'\n\n[projects."/a/b"]\ntrust_level = "trusted"\n',
  yaml: '# Mine.\nmodel:   large # for now\nlist:\n- a\n\ntoken: "abc"\n',
};
