// Rewrites the paths that would no longer resolve. A path that is left and named does less harm than a wrong rewrite, so
// every edit must pass `maySpell`.
import path from 'node:path';
import { isSkillFile } from '../tree';
import { highestClimb } from './climbs';
import { decoded, type Mention } from './mentions';
import { isData } from './names';
import type { Citing, Reference } from './references';
import type { Source } from './source';
import { isActedOn, standsAlone, surroundingsOf } from './surroundings';

const { dirname, join } = path.posix;

/** Rooted at a folder deep enough for `..`, since `path.relative` would otherwise ask for the working folder. */
export const relative = (from: string, to: string): string => path.posix.relative(join('/a/b', from), join('/a/b', to));

interface Edit {
  start: number;
  end: number;
  text: string;
}

export interface Rewritten {
  text: string;
  /** Paths, as they are written, that were left although they no longer lead to their file. */
  stale: string[];
  /** Where each path that was rewritten started. */
  edited: Set<number>;
  /** It is a script that still works its way up out of the skill. */
  climbs: boolean;
}

const PLUGIN_ROOT = /^\$(\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT)"?\/$/;
const SKILL_FOLDER = /^(\$\{CLAUDE_SKILL_DIR\}|\{baseDir\})"?\/$/;
const THROUGH_ROOT = /^(\.\/)?\.[\w-]+\/(.*\/)?skills\//;
/** A line that tries one place after another means each as it is written. */
const PROBES = /(\[|\btest) +(! )?-[defrsx] |\|\|/;
export const BARE_PLUGIN_ROOT = /\$(\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT\b)(?!"?\/[\w.])/g;
/** How a shell script says "from this file". */
const FROM_SCRIPT = /\$\(dirname (-- )?"?\$(0|\{0\}|\{BASH_SOURCE(\[0\])?\})"?$/;

const endOf = ({ start, lead, path: written, joined }: Mention): number =>
  joined?.end ?? start + lead.length + written.length;

/** Whether a path can mean nothing but a place in the source. */
function isAnchored(source: Source, { text, isMarkdown }: Citing['text'], { mention, target }: Reference): boolean {
  const { start, lead, path: written } = mention;
  const rises = /^(\.\/)?\.\.\//.test(written) && 'from' in target && target.from === 'file';
  if (!isMarkdown) {
    const isFromScript = lead.startsWith(')') && FROM_SCRIPT.test(text.slice(Math.max(0, start - 40), start));
    return rises && (lead === '' || isFromScript);
  }
  if (target.is === 'skill' && target.root) return true;
  if (lead !== '') return PLUGIN_ROOT.test(lead) || (SKILL_FOLDER.test(lead) && written.startsWith('../'));
  if (rises || mention.link || mention.open) return rises;
  // The skill's file of that name is not the one at the top, unless the path goes through a harness's root.
  const found = source.fileAt(decoded(mention));
  const meant = target.is === 'skill' ? join(target.folder, target.file) : 'real' in target && target.real;
  return found !== undefined && (found.real === meant || THROUGH_ROOT.test(written));
}

export function maySpell(source: Source, { text, file }: Citing, reference: Reference): boolean {
  const { mention } = reference;
  if (mention.zone === 'example' || mention.path.includes('\\') || isData(file.real)) return false;
  const around = surroundingsOf(text.text, mention.start, endOf(mention));
  if (!around || !isAnchored(source, text, reference) || isActedOn(around)) return false;
  if (mention.joined) return true;
  const line = around.before + around.after;
  if (text.isMarkdown && mention.lead === '' && mention.zone === 'code' && PROBES.test(line)) return false;
  const before = mention.lead.startsWith(')') ? around.before.replace(FROM_SCRIPT, '') : around.before;
  return standsAlone({ ...around, before }, mention.open);
}

/**
 * The whole of a mention as it would have to read, if it must change. `to` is from the skill's folder, and `at` is the
 * file's place. A path that `isGranted` must read as it does in `allowed-tools`.
 */
function respelled(
  { mention, target }: Reference,
  to: string,
  at: string,
  isMarkdown: boolean,
  isGranted: boolean,
): string | undefined {
  const { lead, anchor, zone, link } = mention;
  if (target.is === 'skill' && target.root) return lead + target.root + relative('..', to);
  const isThroughRoot = anchor === 'home' || THROUGH_ROOT.test(mention.path);
  const isHook = zone === 'hook' && isSkillFile(at);
  const dropsLead = (anchor === 'plugin' && !isHook) || isThroughRoot;
  const isFromFile = ('from' in target && target.from === 'file') || (link && anchor === 'none');
  const suffix = 'suffix' in target ? (target.suffix ?? '') : '';
  const ending = suffix === '.ts' && mention.path.endsWith('.js') ? '.js' : '';
  const wanted = to.slice(0, to.length - suffix.length) + ending;
  const from = isFromFile ? dirname(at) : '.';
  if (!dropsLead && relative(join(from, decoded(mention)), wanted) === '') return undefined;

  const isRunByHarness = isSkillFile(at) && (isHook || zone === 'tool' || zone === 'command' || (isGranted && !link));
  const isAbsolute = anchor === 'plugin' || isRunByHarness;
  let spelled = relative(isAbsolute ? '.' : from, wanted);
  if (spelled === '') return '';
  if (link && !mention.path.includes(' ')) spelled = mention.path.includes('%') ? encodeURI(spelled) : spelled;
  if (mention.path.endsWith('/')) spelled += '/';
  if (mention.joined) return mention.joined.before + spelled + mention.joined.after;
  if (isHook && anchor === 'plugin') return lead + spelled;
  // Claude Code gives a skill's hook its folder under the plugin's name, and fills in the other name everywhere else.
  if (isAbsolute)
    return `\${${isHook ? 'CLAUDE_PLUGIN_ROOT' : 'CLAUDE_SKILL_DIR'}}${lead.endsWith('"/') ? '"' : ''}/${spelled}`;
  if (lead) return lead + spelled;
  // Without the dot, a module would be taken for a package, and a program looked for on the PATH.
  const needsDot = !spelled.startsWith('../') && (!isMarkdown || (!link && !spelled.includes('/')));
  return needsDot ? `./${spelled}` : spelled;
}

/** The variable alone changes only on a line where a path through it does, so that the line still speaks of one folder. */
function bareRootsBeside(text: string, mentions: readonly Mention[]): Edit[] {
  const lines = new Set(mentions.map(({ start }) => text.lastIndexOf('\n', start) + 1));
  return [...lines].flatMap((offset) => {
    const line = text.slice(offset, (text.indexOf('\n', offset) + 1 || text.length + 1) - 1);
    return [...line.matchAll(BARE_PLUGIN_ROOT)].flatMap(({ 0: name, index }) => {
      const around = { before: line.slice(0, index), after: line.slice(index + name.length) };
      const edit = { start: offset + index, end: offset + index + name.length, text: '${CLAUDE_SKILL_DIR}' };
      return standsAlone(around, false) && !around.after.startsWith('"/') && !isActedOn(around) ? edit : [];
    });
  });
}

/** `placeOf` gives the place in the skill of a file or folder of the source. */
export function rewrite(
  source: Source,
  citing: Citing,
  at: string,
  placeOf: (real: string) => string | undefined,
): Rewritten {
  const { text, isMarkdown } = citing.text;
  const placeFor = ({ target }: Reference): string | undefined => {
    if (target.is === 'file' || target.is === 'folder') return placeOf(target.real);
    if (target.is !== 'skill') return undefined;
    const name = source.nameOf(target.folder);
    return name && `../${name}${target.file && `/${target.file}`}`;
  };
  const rules = citing.references.filter((one) => one.mention.zone === 'tool' && maySpell(source, citing, one));
  const granted = new Set(rules.map(placeFor));
  const edits: Edit[] = [];
  const stale: string[] = [];
  const withPluginRoot: Mention[] = [];
  for (const reference of citing.references) {
    const { mention, target } = reference;
    const written = mention.lead + mention.path;
    // A skill is placed under the name that it declares, which need not be its folder's.
    if (target.is === 'installed' && (source.nameOf(target.folder) ?? target.called) !== target.called)
      stale.push(written);
    const to = placeFor(reference);
    if (mention.start < 0 || !to || !('from' in target)) continue;
    // What these are read from is not known, so neither is whether they still hold.
    const isUnknown = isMarkdown ? mention.anchor === 'variable' && !/plugin/i.test(mention.lead) : true;
    if (isUnknown && target.from === 'skill') continue;
    const now = respelled(reference, to, at, isMarkdown, granted.has(to));
    if (now === undefined || now === written) continue;
    // A space that was not there would split the path in two.
    const isSound = now !== '' && (mention.joined !== undefined || written.includes(' ') || !now.includes(' '));
    const isApart = mention.start >= (edits.at(-1)?.end ?? 0);
    if (isSound && isApart && maySpell(source, citing, reference)) {
      edits.push({ start: mention.start, end: endOf(mention), text: now });
      if (mention.anchor === 'plugin' && mention.zone !== 'hook') withPluginRoot.push(mention);
    } else if (!isMarkdown) {
      if (target.is !== 'skill' && now !== '') stale.push(`${mention.path} in ${at}`);
    } else if (mention.anchor !== 'none' || mention.link || target.is === 'file' || mention.path.startsWith('../'))
      stale.push(written);
  }
  for (const edit of bareRootsBeside(text, withPluginRoot)) edits.push(edit);
  edits.sort((a, b) => a.start - b.start);
  const edited = (piece: (edit: Edit) => string): string =>
    edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + piece(edit)).join('') +
    text.slice(edits.at(-1)?.end ?? 0);
  // A repaired path may lead to a skill beside this one, and is no climb.
  const climbs = !isMarkdown && !isData(at) && highestClimb(edited(() => ' ')) > at.split('/').length;
  return { text: edited((edit) => edit.text), stale, edited: new Set(edits.map(({ start }) => start)), climbs };
}
