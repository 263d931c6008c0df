// Why a skill may not work outside its plugin or its project, even with all that was brought.
import { addTo } from '../../../shared/collections';
import { type Caveat, caveat } from '../../../shared/source-contents';
import { byText, printable } from '../../../shared/text';
import { folderAt, type RealFile } from '../source-listing';
import { isSkillFile } from '../tree';
import type { Gathered } from './gather';
import type { Placed } from './place';
import { BARE_PLUGIN_ROOT } from './rewrite';
import type { Source } from './source';

/** In a whole repository of skills, most hooks that are spoken of are git's or React's. */
const NAMED_HOOK = /\b(plugin('s)?|stop|session.?(start|end)|(pre|post).?tool.?use|prompt.?submit|the)`? hook\b/;
const MAX_MANIFEST_BYTES = 2 ** 20;

/** The files that say what else the skill's plugin has. */
export function pluginFiles(source: Source, { site }: Gathered): RealFile[] {
  const manifest = source.fileAt(`${site.plugin}/.claude-plugin/plugin.json`);
  const files = manifest ? [manifest, source.fileAt(`${site.plugin}/.mcp.json`) ?? []].flat() : [];
  return files.filter(({ size }) => size <= MAX_MANIFEST_BYTES);
}

function objectIn(source: Source, file: RealFile | undefined): Record<string, unknown> {
  try {
    return Object(file && JSON.parse(new TextDecoder().decode(source.content(file).bytes))) as Record<string, unknown>;
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
}

function pluginCaveats(source: Source, gathered: Gathered): Caveat[] {
  const [manifestFile, serversFile] = pluginFiles(source, gathered);
  if (!manifestFile) return [];
  const { site, citing } = gathered;
  const manifest = objectIn(source, manifestFile);
  const own = citing.filter((file) => file.own && file.text.isMarkdown);
  const main = own.find((file) => isSkillFile(file.own!))?.text.text ?? '';
  const words = new Set(own.flatMap(({ text }) => text.text.match(/(?<![\w./-])[/`@]?\w[\w:-]*\w`?/g) ?? []));
  const plain = new Set([...words].map((word) => word.replaceAll('`', '')));
  const after = new Set([...plain].flatMap((word) => (word.includes(':') ? word.replace(/^(\/?).*:/, '$1') : [])));
  const namesIn = (folder: string): string[] =>
    [...(folderAt(source.top, site.plugin === '.' ? folder : `${site.plugin}/${folder}`)?.keys() ?? [])]
      .flatMap((file) => /^(.+)\.md$/.exec(file)?.[1] ?? [])
      .sort(byText);
  // An agent called "reviewer" is not meant by every use of the word.
  const agents = namesIn('agents').filter(
    (name) =>
      after.has(name) ||
      (!site.names.includes(name) && (words.has(`\`${name}\``) || (name.includes('-') && plain.has(name)))),
  );
  const commands = namesIn('commands').filter(
    (name) => !site.names.includes(name) && (plain.has(`/${name}`) || after.has(`/${name}`)),
  );
  const config = objectIn(source, serversFile);
  const declared = typeof manifest.mcpServers === 'object' ? manifest.mcpServers : undefined;
  const said = main.toLowerCase();
  const servers = Object.keys(Object(config.mcpServers ?? declared ?? config) as object)
    .slice(0, 100)
    .filter((name) => said.includes(name.toLowerCase()) && /mcp|server/.test(said));
  const hasHooks = manifest.hooks !== undefined || source.fileAt(`${site.plugin}/hooks/hooks.json`) !== undefined;
  return [
    hasHooks && (site.plugin === '.' ? NAMED_HOOK : /\bhook/).test(said) && caveat('plugin-hooks', []),
    agents.length > 0 && caveat('plugin-agents', agents.map(printable)),
    servers.length > 0 && caveat('plugin-mcp', servers.map(printable)),
    commands.length > 0 &&
      caveat(
        'plugin-commands',
        commands.map((name) => printable(`/${name}`)),
      ),
  ].filter((found) => found !== false);
}

export function caveatsOf(source: Source, gathered: Gathered, placed: Placed): Caveat[] {
  const found = new Map<Caveat['kind'], string[]>();
  for (const path of placed.stale) addTo(found, 'unchanged', path);
  for (const script of placed.climbing) addTo(found, 'climbs', script);
  const needs = (folder: string): void => {
    if (folder !== gathered.site.folder) addTo(found, 'skill', source.nameOf(folder) ?? 'the one at its top');
  };
  for (const { own, file, text, references } of gathered.citing) {
    const isMain = own !== undefined && isSkillFile(own);
    // A skill that only explains the variable names no file through it.
    const usesPlugin = references.some(({ mention, target }) => mention.anchor === 'plugin' && 'real' in target);
    const now = isMain && usesPlugin ? placed.tree.get(own)!.bytes.toString() : '';
    if (now.slice(now.indexOf('\n---') + 1).search(BARE_PLUGIN_ROOT) >= 0) addTo(found, 'plugin-root', own!);
    for (const { mention, target } of references) {
      if (target.is === 'skill' && text.isMarkdown) needs(target.folder);
      else if (target.is === 'installed' && text.isMarkdown) {
        needs(target.folder);
        addTo(found, 'location', `~/${target.root}${source.nameOf(target.folder) ?? target.called}`);
      } else if (target.is === 'submodule') addTo(found, 'submodule', target.name);
      // Other files are full of examples.
      else if ('name' in target && (isMain || (target.is !== 'missing' && own))) addTo(found, target.is, target.name);
      else if (mention.anchor === 'plugin' && !text.isMarkdown && 'real' in target)
        addTo(found, 'plugin-root', own ?? file.real);
    }
  }
  for (const { path, why } of gathered.leftOut) if (why === 'submodule') addTo(found, 'submodule', path);
  const named = [...found].map(([kind, names]) => caveat(kind, [...new Set(names.map(printable))].sort(byText)));
  return [...pluginCaveats(source, gathered), ...named.sort((a, b) => byText(a.kind, b.kind))];
}
