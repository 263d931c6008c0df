// Gives each brought file its place in the skill, and rewrites the paths that would no longer lead to it.
import path from 'node:path';
import { groupBy } from '../../../shared/collections';
import type { Brought } from '../../../shared/source-contents';
import { nameKey } from '../../../shared/text';
import { isWithin } from '../source-listing';
import { isSkillFile, parentsOf, treeFile, type TreeFile } from '../tree';
import type { Citing, Gathered } from './gather';
import { isMarkdownName, type Mention } from './mentions';
import { isPortable, isSecret } from './names';
import type { Source } from './source';
import type { Target } from './targets';

const { dirname, join } = path.posix;

/** Rooted at a folder deep enough for `..`, since `path.relative` would otherwise ask for the working folder. */
const relative = (from: string, to: string): string => path.posix.relative(join('/a/b', from), join('/a/b', to));

export interface Placed {
  tree: Map<string, TreeFile>;
  brought: Brought[];
  rewritten: string[];
}

/** Where the files go whose usual place is taken. They keep their whole path in the source there. */
const ASIDE = '_source';
const BARE_PLUGIN_ROOT = /\$(\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT\b)(?!"?\/[\w.])/g;

/** Folders of the source, each with the folder of the skill that stands for it. The first that holds a file decides. */
function standIns({ site, own }: Gathered): [inSource: string, inSkill: string][] {
  // A linked script needs its modules beside it, and a linked SKILL.md its files.
  const linked = [...own].flatMap(([file, { real }]): [string, string][] => {
    const isForeign = !isWithin(site.folder, real) && !isWithin(dirname(real), site.folder);
    return isForeign && (isSkillFile(file) || !isMarkdownName(file)) ? [[dirname(real), dirname(file)]] : [];
  });
  return [...linked, [site.chief ?? '.', '.'], [site.plugin, '.'], ['.', '.']];
}

/** Adds the brought files to the tree. Returns the place in the skill of any file or folder of the source that has one. */
function arrange(source: Source, gathered: Gathered, tree: Map<string, TreeFile>): Map<string, string> {
  const { site, own, brought } = gathered;
  const places = new Map<string, string>([[site.folder, '.']]);
  const note = (real: string, place: string): void => {
    for (; !places.has(real) && place !== '.'; real = dirname(real), place = dirname(place)) {
      if (isWithin(real, site.folder)) break;
      places.set(real, place);
      if (path.posix.basename(real) !== path.posix.basename(place)) break;
    }
  };
  const files = new Map<string, string>();
  const folders = new Map<string, string>();
  const take = (place: string): void => {
    files.set(nameKey(place), place);
    for (const folder of parentsOf(place)) folders.set(nameKey(folder), folder);
  };
  const isFree = (place: string, { digest }: TreeFile): boolean =>
    (files.has(nameKey(place)) ? tree.get(place)?.digest === digest : !folders.has(nameKey(place))) &&
    parentsOf(place).every(
      (folder) => !files.has(nameKey(folder)) && (folders.get(nameKey(folder)) ?? folder) === folder,
    );
  for (const [file] of own) {
    take(file);
    note(join(site.folder, file), file);
  }
  for (const [file, { real }] of own) note(real, file);

  const usual = new Map(standIns(gathered).toReversed());
  const usualPlace = (real: string): { unit: string; place: string } => {
    const base = ['.', ...parentsOf(real)].findLast((folder) => usual.has(folder))!;
    const rest = relative(base, real);
    return { unit: join(base, rest.split('/')[0]!), place: join(usual.get(base)!, rest) };
  };
  let aside = ASIDE;
  while (files.has(aside) || folders.has(aside)) aside = `_${aside}`;
  // A folder moves as one, so that its scripts still find each other.
  for (const unit of groupBy([...brought.values()], ({ real }) => usualPlace(real).unit).values()) {
    const fits = unit.every((file) => isFree(usualPlace(file.real).place, source.content(file)));
    for (const file of unit) {
      const place = fits ? usualPlace(file.real).place : join(aside, file.real);
      const content = source.content(file);
      if (!isFree(place, content)) {
        gathered.leftOut.push({ path: file.real, why: 'unsafe' });
        brought.delete(file.real);
        continue;
      }
      if (tree.has(place)) brought.delete(file.real);
      else tree.set(place, content);
      take(place);
      note(file.real, place);
    }
  }
  return places;
}

/** The whole of a mention as it must read, if it must change. `to` is from the skill's folder, and `at` is the file's. */
function respelled(
  mention: Mention,
  target: Target & { from: string },
  to: string,
  at: string,
  isMarkdown: boolean,
): string | undefined {
  const { lead, anchor, zone, link } = mention;
  const isThroughRoot = anchor === 'home' || /^(\.\/)?\.[\w-]+\/(.*\/)?skills\//.test(mention.path);
  const dropsLead =
    anchor === 'plugin' || isThroughRoot || (zone === 'hook' && anchor === 'skill' && mention.path.startsWith('../'));
  // A script gets the plugin's folder from its environment, which no text here can stand in for.
  if (!isMarkdown && (dropsLead || (anchor === 'none' && target.from !== 'file'))) return undefined;
  const isRunByHarness = zone === 'hook' || zone === 'tool' || zone === 'command';
  const from =
    (link && !isRunByHarness && (dropsLead || anchor === 'none')) || target.from === 'file' ? dirname(at) : '.';
  const suffix = 'suffix' in target ? (target.suffix ?? '') : '';
  const ending = suffix === '.ts' && mention.path.endsWith('.js') ? '.js' : '';
  const written = link ? mention.path.replaceAll('%20', ' ') : mention.path;
  const wanted = to.slice(0, to.length - suffix.length) + ending;
  if (!dropsLead && relative(join(from, written), wanted) === '') return undefined;

  let spelled = relative(from, wanted) || '.';
  if (link) spelled = spelled.replaceAll(' ', '%20');
  if (mention.path.endsWith('/') || mention.path === '' || (spelled === '.' && anchor === 'none')) spelled += '/';
  if (mention.joined) return mention.joined.before + spelled + mention.joined.after;
  if (lead && !dropsLead) return lead + spelled;
  const quote = lead.endsWith('"/') ? '"' : '';
  // Claude Code gives a skill's hook its folder under the plugin's name, and fills in the other name everywhere else.
  if (isRunByHarness && isSkillFile(at)) {
    if (zone === 'hook' && anchor === 'plugin') return lead + spelled;
    return `\${${zone === 'hook' ? 'CLAUDE_PLUGIN_ROOT' : 'CLAUDE_SKILL_DIR'}}${quote}/${spelled}`;
  }
  // Without the dot, a module would be taken for a package, and a program looked for on the PATH.
  const needsDot =
    !spelled.startsWith('../') && !spelled.startsWith('./') && (!isMarkdown || (!link && !spelled.includes('/')));
  return quote ? `."/${spelled}` : needsDot ? `./${spelled}` : spelled;
}

function rewrite(
  source: Source,
  citing: Citing,
  at: string,
  placeOf: (real: string) => string | undefined,
  isPluginPart: boolean,
): string {
  const { text, isMarkdown } = citing.text;
  const reachesOut = citing.references.some(
    ({ mention, target }) => mention.anchor === 'variable' && target.is === 'file' && target.from === 'skill',
  );
  const setsTop = citing.references.some(({ target }) => target.is === 'top');
  const edits: { start: number; end: number; text: string }[] = [];
  for (const { mention, target } of citing.references) {
    const { start, lead } = mention;
    const end = mention.joined?.end ?? start + lead.length + mention.path.length;
    if (start >= 0 && target.is === 'installed') {
      // A skill is placed under the name that it declares, which need not be its folder's.
      const name = source.nameOf(target.folder) ?? target.called;
      edits.push({
        start,
        end,
        text: lead + mention.path.replace(target.root + target.called, () => target.root + name),
      });
    }
    if (start < 0 || !('from' in target)) continue;
    let now: string | undefined;
    // Nothing says what such a variable holds, unless the script sets it to the top itself.
    const isUnknown = mention.anchor === 'variable' && target.from === 'skill' && !/plugin/i.test(lead);
    if (isUnknown && (isMarkdown || !setsTop || target.is === 'skill')) continue;
    if (target.is === 'skill') {
      if (!isMarkdown && target.from === 'skill') continue;
      const name = source.nameOf(target.folder);
      const to = `${name}${target.file && `/${target.file}`}`;
      if (name) now = target.root ? lead + target.root + to : respelled(mention, target, `../${to}`, at, isMarkdown);
    } else if (target.is === 'top') {
      const standsIn = mention.anchor === 'plugin' ? isPluginPart : lead !== '' && reachesOut;
      if (standsIn) now = respelled(mention, target, '.', at, isMarkdown);
    } else {
      const to = placeOf(target.real);
      now = to && respelled(mention, target, to, at, isMarkdown);
    }
    if (now !== undefined) edits.push({ start, end, text: now });
  }
  const pieces = edits.flatMap((edit, index) => [text.slice(edits[index - 1]?.end ?? 0, edit.start), edit.text]);
  const result = pieces.join('') + text.slice(edits.at(-1)?.end ?? 0);
  if (!isPluginPart || !isSkillFile(at)) return result;
  const body = /^\ufeff?---/.test(result) ? Math.max(0, result.indexOf('\n---')) : 0;
  return result.slice(0, body) + result.slice(body).replace(BARE_PLUGIN_ROOT, '${CLAUDE_SKILL_DIR}');
}

/** The SKILL.md of each skill that is pointed to must have been read. */
export function place(source: Source, gathered: Gathered): Placed {
  const tree = new Map([...gathered.own].map(([name, file]) => [name, source.content(file)]));
  const places = arrange(source, gathered, tree);
  // A skill that only explains the variable names no file through it.
  const isPluginPart = gathered.citing.some(({ references }) =>
    references.some(
      ({ mention, target }) => mention.anchor === 'plugin' && mention.zone !== 'example' && 'real' in target,
    ),
  );
  const { usesRouter, site } = gathered;
  const inRouter = (real: string): boolean =>
    usesRouter && !isWithin(site.folder, real) && isPortable(real) && !isSecret(real);
  const placeOf = (real: string): string | undefined =>
    places.get(real) ?? (inRouter(real) ? `../${site.router}/${real}` : undefined);
  const rewritten: string[] = [];
  for (const citing of gathered.citing) {
    const at = citing.own ?? (gathered.brought.has(citing.file.real) ? places.get(citing.file.real) : undefined);
    const text = at && rewrite(source, citing, at, placeOf, isPluginPart);
    if (!at || !text || text === citing.text.text) continue;
    tree.set(at, treeFile(Buffer.from(text, citing.text.encoding), citing.file.executable));
    rewritten.push(at);
  }
  const brought = [...gathered.brought.keys()].map((from) => ({ path: places.get(from)!, from }));
  const linked = [...gathered.own].filter(([, { real }]) => !isWithin(gathered.site.folder, real));
  return {
    tree,
    rewritten,
    brought: [
      ...linked.map(([file, { real }]) => ({ path: file, from: real })),
      ...brought.filter((file) => gathered.site.folder !== '.' || file.path !== file.from),
    ],
  };
}
