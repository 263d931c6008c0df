// Decides what in the source a mention means, if anything.
import path from 'node:path';
import { entryAt, type Found, folderAt, isSkill, isWithin, type Listing } from '../source-listing';
import { isSkillFile, parentsOf } from '../tree';
import { decoded, type Mention } from './mentions';
import { baseName, isLikeProject, isResourceFolder, isSample } from './names';

const { dirname, join } = path.posix;

/** Where a skill lies in its source. */
export interface Site {
  top: Listing;
  folder: string;
  /** The folder that `${CLAUDE_PLUGIN_ROOT}` stands for. */
  plugin: string;
  /** The folders that a path may be written from, nearest first: the skill's, that of a linked SKILL.md, and all above. */
  bases: string[];
  /** The skill that is named after the plugin, whose files the plugin's other skills take for their own. */
  chief?: string;
  /** What the skill is called. */
  names: string[];
  /** What the router at the source's top is called, which may be this skill. */
  router?: string;
  /** The folder of a skill of the source, by that folder's name. */
  skillCalled(name: string): string | undefined;
}

/** The file that holds a mention. `at` is where it appears in the source, which for a link is not `real`. */
export interface Holder {
  at: string;
  real: string;
  isOwn: boolean;
  isMarkdown: boolean;
}

/** What the path is read from: the file that holds it, or the skill's folder. */
export type From = 'file' | 'skill';

export type Target =
  /** `suffix` is the ending that an import leaves out. */
  | { is: 'file' | 'folder'; real: string; from: From; suffix?: string }
  /** Another skill's SKILL.md or folder. `root` is the harness's root, where the path spells that out. */
  | { is: 'skill'; folder: string; file: string; from: From; root?: string }
  /** The top of the plugin, which the skill's own folder stands in for. */
  | { is: 'top'; from: From }
  /** A path in the folder where the README installs a skill, which holds as it is written. */
  | { is: 'installed'; folder: string; real: string; root: string; called: string }
  | { is: 'project' | 'submodule' | 'build-step' | 'missing'; name: string };

const INSTALLED = /^(\.[\w-]+(?:\/[\w-]+){0,2}?\/skills\/)([^/]+)(?:\/(.*))?$/;
const BUILT = /(^|\/)(dist|build|target|out|node_modules)\//;
const IMPORT_ENDINGS = ['.ts', '.js', '.mjs', '.cjs', '.tsx', '.json', '.rb', '/index.ts', '/index.js'];

export const aboveOf = (folder: string): string[] => (folder === '.' ? [] : ['.', ...parentsOf(folder)].reverse());

const searched = new WeakMap<Listing, boolean>();

/** A large folder may be named many times. */
function holdsSkillFile(listing: Listing): boolean {
  if (!searched.has(listing)) searched.set(listing, isSkill(listing));
  return searched.get(listing)!;
}

function hasOneOf(theirs: Listing, ours: Listing): boolean {
  let tried = 0;
  for (const name of ours.keys()) if (++tried > 1000 || theirs.has(name)) return true;
  return false;
}

function targetOf(site: Site, found: Found, from: From, suffix?: string): Target | undefined {
  if (!found.entry) return undefined;
  const { real, entry } = found;
  if (entry.kind === 'submodule') return { is: 'submodule', name: real };
  const isOwn =
    site.folder === '.' && site.router ? !real.includes('/') && entry.kind === 'file' : isWithin(site.folder, real);
  if (entry.kind === 'file') {
    if (isOwn || !isSkillFile(baseName(real))) return { is: 'file', real, from, suffix };
    return { is: 'skill', folder: dirname(real), file: baseName(real), from };
  }
  if (real !== site.folder && isWithin(real, site.folder))
    return real === site.plugin ? { is: 'top', from } : undefined;
  const holdsSkills = baseName(real) === 'skills' || entry.entries.has('skills');
  if (holdsSkills && !isOwn && real !== site.folder) return undefined;
  const isOther = !isOwn && real !== site.folder && holdsSkillFile(entry.entries) && !isSample(real);
  return isOther ? { is: 'skill', folder: real, file: '', from } : { is: 'folder', real, from };
}

function lookUp(site: Site, base: string, file: string, from: From, isImport = false): Target | undefined {
  const found = entryAt(site.top, `${base}/${file}`);
  if (found.entry?.kind !== 'file' && isImport && /[^./]$/.test(file)) {
    for (const ending of IMPORT_ENDINGS) {
      const module = entryAt(site.top, `${base}/${file}${ending}`);
      if (module.entry?.kind === 'file') return targetOf(site, module, from, ending);
    }
    // TypeScript imports a file by the name that it will have.
    const source = file.endsWith('.js') && lookUp(site, base, `${file.slice(0, -3)}.ts`, from);
    if (!found.entry && source && source.is === 'file') return { ...source, suffix: '.ts' };
  }
  return targetOf(site, found, from);
}

function first<T>(bases: readonly string[], look: (base: string) => T | undefined): T | undefined {
  for (const base of bases) {
    const found = look(base);
    if (found) return found;
  }
  return undefined;
}

function absent(site: Site, base: string, mention: Mention, file: string): Target | undefined {
  const built = BUILT.exec(file);
  if (built && entryAt(site.top, `${base}/${file.slice(0, built.index)}`).entry)
    return { is: 'build-step', name: file };
  // Authors move a skill and forget the links to it.
  const moved = isSkillFile(baseName(file)) ? site.skillCalled(baseName(dirname(file))) : undefined;
  if (moved && moved !== site.folder)
    return { is: 'skill', folder: moved, file: baseName(file), from: mention.link ? 'file' : 'skill' };
  const ending = mention.anchor === 'none' && !mention.link ? /\.(md|sh|py|[cm]?js)$/i : /\.[a-z]\w{0,4}$/i;
  const isFile = ending.test(file) && !mention.open && !isLikeProject(file.replace(/^(\.\.?\/)+/, ''));
  return isFile && mention.zone !== 'example' ? { is: 'missing', name: mention.lead + mention.path } : undefined;
}

/** A path through a harness's root, such as `~/.claude/skills/NAME/bin/tool`. */
function installedTarget(site: Site, holder: Holder, mention: Mention, parts: string[]): Target | undefined {
  const [, root = '', name = '', rest = ''] = parts;
  const isRouter = name === site.router;
  const folder = isRouter ? '.' : site.names.includes(name) ? site.folder : site.skillCalled(name);
  // The README may have the whole repository cloned there.
  const found = entryAt(site.top, `${folder ?? '.'}/${rest}`);
  const target = rest ? targetOf(site, found, 'skill') : undefined;
  if (folder === undefined)
    return target?.is === 'file' && rest.includes('/') && !isLikeProject(rest) ? target : undefined;
  if (mention.anchor === 'home') {
    if (!found.entry) return BUILT.test(rest) ? absent(site, folder, mention, rest) : undefined;
    const isInner = isRouter && found.real.includes('/') && isSkillFile(baseName(found.real));
    if (isInner) return { is: 'skill', folder: dirname(found.real), file: baseName(found.real), from: 'skill', root };
    return rest ? { is: 'installed', folder, real: found.real, root, called: name } : undefined;
  }
  // A router's skills try the project's copy and then the home folder's, so both stay as they are.
  if (isRouter || !target) return undefined;
  const isFromProject = mention.anchor === 'none' || /PROJECT_DIR/.test(mention.lead);
  if (!holder.isMarkdown)
    return isFromProject && target.is === 'file' ? { is: 'project', name: root + name } : undefined;
  return isFromProject && (target.is !== 'folder' || mention.open) ? target : undefined;
}

/** Most paths in a script are of what it works on. One counts if it follows a variable, as a path from the top would. */
function scriptTarget(site: Site, holder: Holder, mention: Mention, file: string, depth: number): Target | undefined {
  const isInPlugin = site.plugin !== '.' && isWithin(site.plugin, holder.real);
  if (isLikeProject(file) || (mention.anchor === 'none' && (holder.isOwn || !isInPlugin))) return undefined;
  if (holder.isOwn && holder.at === holder.real && site.folder !== '.' && (depth < 2 || mention.start < 0))
    return undefined;
  if (depth < 2 && mention.anchor !== 'skill' && file.endsWith('.md')) return undefined;
  const target = lookUp(site, isInPlugin ? site.plugin : '.', file, 'skill');
  return target?.is === 'file' || (target?.is === 'folder' && (isInPlugin || isResourceFolder(`${file}/`)))
    ? target
    : undefined;
}

/** A path with nothing to say that it is the source's: it counts only if few projects would have it. */
function bareTarget(site: Site, holder: Holder, mention: Mention, file: string): Target | undefined {
  const [own, ...outer] = site.bases as [string, ...string[]];
  const isRouter = own === '.' && site.router !== undefined;
  // A link that leads nowhere from its file, to a name that every project has, is part of a sample.
  if (mention.link && mention.anchor === 'none' && isLikeProject(file)) return undefined;
  const isSure = mention.link || mention.anchor === 'skill';
  const near = lookUp(site, own, file, 'skill');
  if (near && (!isRouter || isSure || (holder.isOwn && holder.isMarkdown && !isLikeProject(file)))) return near;
  const depth = file.split('/').filter(Boolean).length;
  if (!holder.isMarkdown) return scriptTarget(site, holder, mention, file, depth);
  return first(isRouter ? [own] : [...outer, ...(site.chief && depth > 1 ? [site.chief] : [])], (base) => {
    const target = lookUp(site, base, file, 'skill');
    if (!target || target.is === 'top') return undefined;
    if (isSure) return target;
    if (target.is === 'skill' || ('real' in target && own !== '.' && isWithin(own, target.real)))
      return depth > 1 ? target : undefined;
    // A skill in a project's own root is about that project.
    const root = /^(.*?\/)?(\.[^/]+\/)skills\//.exec(`${site.folder}/`);
    const isBeside = root !== null && file.startsWith(root[2]!) && depth > 2;
    if (isLikeProject(file) && !isBeside) {
      const isItsProject = root && base === '.' && target.is === 'file' && /^(src|app|packages)\//.test(file);
      return isItsProject ? { is: 'project', name: file } : undefined;
    }
    if (target.is === 'folder') {
      const isInPlugin = base === site.plugin && base !== '.' && mention.anchor !== 'none';

      return depth > 1 || isInPlugin || isResourceFolder(file) ? target : undefined;
    }
    const isLinkedHome = !isWithin(base, own);
    return depth > 1 || isLinkedHome ? target : undefined;
  });
}

/** Whether a path that happens to resolve from the file that holds it was meant so. */
function isMeantBeside(site: Site, holder: Holder, mention: Mention, found: Target): boolean {
  const [{ link, zone }, file] = [mention, decoded(mention)];
  if (link || !('real' in found) || (site.folder !== '.' && isWithin(site.folder, found.real))) return true;
  const rises = file.startsWith('../');
  if (!holder.isMarkdown)
    return found.is === 'file' ? rises || found.real.includes('/') || !isLikeProject(found.real) : file !== './';
  // In a code block, ../src/app.ts is as likely the user's as the same path with no dots.
  if (isLikeProject(file.replace(/^(\.\.?\/)+/, ''))) return rises && zone === 'prose';
  if (rises || /\/./.test(file)) return true;
  return holder.isOwn || (found.is === 'file' && found.real.includes('/'));
}

export function targetFor(site: Site, holder: Holder, mention: Mention): Target | undefined {
  const { anchor } = mention;
  const file = decoded(mention);
  const installed = anchor === 'plugin' || anchor === 'skill' ? null : INSTALLED.exec(file.replace(/^\.\//, ''));
  if (installed) return installedTarget(site, holder, mention, installed);
  if (anchor === 'home') return undefined;
  if (anchor === 'plugin') {
    if (file === '') return { is: 'top', from: 'skill' };
    const [shared, own] = [site.plugin, site.folder].map((base) => lookUp(site, base, file, 'skill'));
    // A folder that the skill has its own edition of, such as a translation.
    const names = (target?: Target): Listing | undefined =>
      target?.is === 'folder' ? folderAt(site.top, target.real) : undefined;
    const [theirs, ours] = [names(shared), names(own)];
    const hasEdition = theirs && ours && hasOneOf(theirs, ours);
    return (hasEdition ? own : (shared ?? own)) ?? absent(site, site.plugin, mention, file);
  }
  if (file === '') return undefined;
  // Most such words in a script are members of an object, and one that names a file beside it stays true.
  if (
    !holder.isMarkdown &&
    holder.isOwn &&
    holder.at === holder.real &&
    !file.includes('/') &&
    site.folder !== '.' &&
    file !== '..'
  )
    return undefined;

  const rises = /^(\.\/)?\.\.(\/|$)/.test(file);
  // A hook runs in the project's folder, so such a path is the project's, whatever the source has there.
  if (mention.zone === 'hook' && (anchor === 'none' || /PROJECT_DIR/.test(mention.lead))) {
    const isScript = file.includes('/') && lookUp(site, '.', file, 'skill')?.is === 'file';
    if (!isScript) return undefined;
    if (site.folder === '.' || !isWithin(site.folder, join(file))) return { is: 'project', name: join(file) };
  }
  const isImport = !holder.isMarkdown && file.startsWith('.');
  const beside = [...new Set([holder.at, holder.real])].map(dirname);
  if (anchor !== 'skill' || !holder.isMarkdown) {
    const found = first(beside, (base) => lookUp(site, base, file, 'file', isImport));
    if (found && isMeantBeside(site, holder, mention, found)) return found;
    if (found && rises) return undefined;
  }
  if (!rises) {
    const found = bareTarget(site, holder, mention, join(file));
    const isMeant = anchor === 'skill' || (mention.link && mention.zone === 'prose');
    return found ?? (isMeant ? absent(site, site.folder, mention, file) : undefined);
  }
  const found = holder.isMarkdown || anchor === 'skill' ? lookUp(site, site.folder, file, 'skill') : undefined;
  return found ?? (mention.zone === 'prose' || anchor !== 'none' ? absent(site, beside[0]!, mention, file) : undefined);
}
