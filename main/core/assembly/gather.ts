// Collects a skill's own files, then what they name elsewhere in the source, and what that names in turn.
import path from 'node:path';
import { UserError } from '../../../shared/errors';
import type { LeftOut } from '../../../shared/source-contents';
import { printable } from '../../../shared/text';
import { LIMITS } from '../limits';
import { filesBelow, folderAt, isSkill, isWithin, type RealFile, unsafeName } from '../source-listing';
import { isSkillFile, parentsOf } from '../tree';
import { baseName, isAboutRepository, isPortable, isSample, isSecret, isSpecimen, isTest, manifestsFor } from './names';
import { isOfSource, namedPlace } from './named';
import { type Reading, together } from './reading';
import type { Citing, Reference } from './references';
import { maySpell } from './rewrite';
import type { Source } from './source';
import { aboveOf, type Holder, type Site, type Target, targetFor } from './targets';

const { dirname, join, relative } = path.posix;

export interface Gathered {
  site: Site;
  /** By path in the skill. */
  own: Map<string, RealFile>;
  /** By path in the source. */
  brought: Map<string, RealFile>;
  citing: Citing[];
  leftOut: LeftOut[];
  /** It is written to run with its router installed, so what it names elsewhere stays there and is not copied. */
  usesRouter: boolean;
}

/** How long a chain of files that name each other is followed. Each step is one read of the source. */
const MAX_STEPS = 24;
const MAX_PASSED_OVER = 100;
/** A folder that nothing names, but that holds a file that is named, comes whole up to this size. */
const WHOLE = { files: 500, bytes: 16 * 2 ** 20 };
const ROUTERS_OWN = /^(skill\.md$|licen[cs]e[^/]*$|notice[^/]*$|(references|assets)\/|agents\/openai\.yaml$)/i;
/** A plugin's folders that hold separate things, of which a skill needs only those that it names. */
const COLLECTION = /^(skills|agents|commands|docs?|tests?|examples|plugins|\..*)$/;

function pluginOf({ top }: Source, folder: string): string {
  const above = [folder, ...aboveOf(folder)];
  const declared = above.find((at) =>
    ['.claude-plugin', '.codex-plugin'].some((name) => folderAt(top, join(at, name))?.has('plugin.json')),
  );
  const skills = above.slice(1).find((at) => baseName(at) === 'skills' && !baseName(dirname(at)).startsWith('.'));
  return declared ?? (skills ? dirname(skills) : '.');
}

function ownFiles(source: Source, folder: string): Pick<Gathered, 'own' | 'leftOut'> & { passedOver: LeftOut[] } {
  const { files: own, leftOut, passedOver } = filesBelow(source.top, folder);
  const isRouter = folder === '.' && source.hasRouter;
  for (const [file, { real }] of own) {
    const isLinked = real !== join(folder, file);
    const isForeign = isRouter || !isWithin(folder, real);
    if (isRouter && !ROUTERS_OWN.test(file)) own.delete(file);
    else if (isForeign && file.includes('/') && isSkillFile(baseName(file))) own.delete(file);
    else if (isLinked && isForeign && isSecret(real)) {
      own.delete(file);
      leftOut.push({ path: file, why: 'secret' });
    }
  }
  if (![...own.keys()].some(isSkillFile)) {
    const isOutside = leftOut.some(({ path: link, why }) => isSkillFile(link) && why === 'outside-link');
    throw new UserError(
      isOutside ? 'its SKILL.md is a link that leads outside the source' : 'it has no SKILL.md that can be read',
    );
  }
  return { own, leftOut, passedOver: passedOver.filter(({ path: file }) => !isRouter || ROUTERS_OWN.test(file)) };
}

class Gathering implements Gathered {
  readonly brought = new Map<string, RealFile>();
  readonly citing: Citing[] = [];
  /** Brought, and not yet read. */
  arrived: RealFile[] = [];
  private readonly tried = new Set<string>();
  private bytes = 0;
  usesRouter = false;

  constructor(
    private readonly source: Source,
    readonly site: Site,
    readonly own: Map<string, RealFile>,
    readonly leftOut: LeftOut[],
  ) {
    for (const { real, size } of own.values()) {
      this.tried.add(real);
      this.bytes += size;
    }
  }

  get isRouter(): boolean {
    return this.site.folder === '.' && this.site.router !== undefined;
  }

  private isNew(key: string): boolean {
    return !this.tried.has(key) && Boolean(this.tried.add(key));
  }

  private isForeign(real: string): boolean {
    return this.isRouter || !isWithin(this.site.folder, real);
  }

  /** `at` is its path in the source, which differs from the file's own for a link in a folder that is brought. */
  private bring(at: string, file: RealFile | undefined): void {
    if (!file || !this.isForeign(at) || !isPortable(at) || !this.isNew(at)) return;
    const names = at.split('/');
    const isTooMuch =
      this.own.size + this.brought.size >= LIMITS.filesPerSkill ||
      this.bytes + file.size > LIMITS.bytesPerSkill ||
      names.length >= LIMITS.depth;
    const why =
      isSecret(at) || isSecret(file.real) ? 'secret' : names.some(unsafeName) ? 'unsafe' : isTooMuch && 'limit';
    if (why) return void this.leftOut.push({ path: printable(at), why });
    const brought = { ...file, real: at };
    this.bytes += file.size;
    this.brought.set(at, brought);
    this.arrived.push(brought);
  }

  private bringFolder(folder: string, isNamed: boolean): void {
    if (folder === '.' || !this.isForeign(folder) || !this.isNew(`${folder}/${isNamed}`)) return;
    try {
      const { files, leftOut, passedOver } = filesBelow(this.source.top, folder);
      const skills = new Set([...files.keys()].filter((file) => isSkillFile(baseName(file))).map(dirname));
      const wanted = [...files].filter(([file]) => !isTest(file) && !parentsOf(file).some((at) => skills.has(at)));
      const bytes = wanted.reduce((sum, [, { size }]) => sum + size, 0);
      if (!isNamed && (wanted.length > WHOLE.files || bytes > WHOLE.bytes)) return;
      for (const [file, listed] of wanted) this.bring(join(folder, file), listed);
      for (const { path: file, why } of [...leftOut, ...passedOver.filter((left) => left.why === 'packages')])
        this.leftOut.push({ path: join(printable(folder), file), why });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (isNamed) this.leftOut.push({ path: printable(folder), why: /name/.test(error.message) ? 'unsafe' : 'limit' });
    }
  }

  /** Scripts load files by names that they work out, so a plugin's or a router's folder is not taken apart. */
  private bringAround(real: string): void {
    const { plugin } = this.site;
    if (!isWithin(plugin, real) || (plugin === '.' && !this.isRouter)) return;
    const [name = '', more] = relative(plugin, real).split('/');
    const folder = join(plugin, name);
    if (!more || COLLECTION.test(name) || isWithin(folder, this.site.folder)) return;
    if (this.isNew(`${folder}/around`) && !isSkill(folderAt(this.source.top, folder))) this.bringFolder(folder, false);
  }

  follow({ mention, target, heldBy }: Reference): void {
    if (mention.zone === 'example' && heldBy !== 'instructions') return;
    const isKept = target.is === 'installed' && this.isRouter && target.folder === '.';
    if (target.is !== 'file' && target.is !== 'folder' && !isKept) return;
    const { real } = target;
    // A brought page that lists folders describes the repository.
    if (target.is === 'folder' && heldBy === 'page' && mention.anchor === 'none' && !mention.open) return;
    const isImported =
      heldBy === 'script' && mention.anchor === 'none' && mention.path.startsWith('.') && /\.[cm]?[jt]s$/.test(real);
    if (heldBy !== 'instructions' && !isImported && isTest(`${real}${target.is === 'folder' ? '/' : ''}`)) return;
    const file = this.source.fileAt(real);
    if (!file) return this.bringFolder(real, true);
    this.bring(real, file);
    if (!this.brought.has(real)) return;
    this.bringAround(real);
    for (const name of dirname(real) === '.' ? [] : manifestsFor(real)) {
      const manifest = join(dirname(real), name);
      this.bring(manifest, this.source.fileAt(manifest));
    }
  }

  /** A skill's tests and its README speak of the repository that it is developed in. */
  read(file: RealFile, own?: string): Reference[] {
    const text = this.source.text(own ?? file.real, file);
    if (!text || isAboutRepository(own ?? file.real) || (own !== undefined && isTest(own))) return [];
    if (isSpecimen(own ?? relative(join('/', this.site.folder), join('/', file.real)))) return [];
    const at = own === undefined ? file.real : join(this.site.folder, own);
    const holder: Holder = { at, real: file.real, isOwn: own !== undefined, isMarkdown: text.isMarkdown };
    const heldBy: Reference['heldBy'] = text.isMarkdown ? (holder.isOwn ? 'instructions' : 'page') : 'script';
    const all = text.mentions.flatMap((short) => {
      const long = short.quoted === undefined ? undefined : { ...short, path: short.quoted };
      const spaced = long && targetFor(this.site, holder, long);
      const [mention, target] =
        long && spaced?.is === 'file' ? [long, spaced] : [short, targetFor(this.site, holder, short)];
      const reference = target && { mention, target, heldBy };
      // An example is no reference. The source's own files count all the same, since some examples are run.
      return reference && (mention.zone !== 'example' || isOfSource(this.source, reference)) ? reference : [];
    });
    // A script that is shipped with a copy of a file may fall back on the original, which it then never needs.
    const isShipped = (target: Target): boolean => target.is === 'file' && !this.isForeign(target.real);
    const nameOf = (target: Target): string | undefined => (target.is === 'file' ? baseName(target.real) : undefined);
    const shipped = new Set(all.flatMap(({ target }) => (!text.isMarkdown && isShipped(target) ? nameOf(target) : [])));
    const references = all.filter(({ target }) => isShipped(target) || !shipped.has(nameOf(target)));
    this.citing.push({ own, file, text, references });
    return references;
  }
}

/** With the skill's own files read, and nothing followed. */
function* begin(source: Source, folder: string): Reading<Gathering> {
  const { own, leftOut, passedOver } = ownFiles(source, folder);
  yield [...own.values(), ...(source.hasRouter ? [source.skillFileIn('.')!] : [])];
  const linkedHome = dirname(source.skillFileIn(folder)?.real ?? join(folder, 'SKILL.md'));
  const plugin = pluginOf(source, folder);
  const chief = join(plugin, 'skills', baseName(plugin));
  const site: Site = {
    top: source.top,
    folder,
    plugin,
    chief: plugin !== '.' && chief !== folder && source.skillFileIn(chief) ? chief : undefined,
    bases: [...new Set([folder, linkedHome, ...aboveOf(folder)])],
    names: [baseName(folder), source.nameOf(folder) ?? []].flat(),
    router: source.hasRouter ? (source.nameOf('.') ?? '') : undefined,
    skillCalled: (name) => source.skills.byName.get(name),
  };
  const gathering = new Gathering(source, site, own, leftOut);
  const references = [...own].flatMap(([name, file]) => gathering.read(file, name));
  // A cache or an editor's file is worth a word only if the skill points to it.
  const isNamed = ({ path: file }: LeftOut): boolean =>
    gathering.citing.some(({ text }) => text.isMarkdown && text.mentions.some((one) => isWithin(file, join(one.path))));
  leftOut.push(...passedOver.slice(0, MAX_PASSED_OVER).filter((left) => left.why === 'packages' || isNamed(left)));
  gathering.usesRouter =
    folder !== '.' &&
    !isSample(folder) &&
    references.some(({ target }) => target.is === 'installed' && target.folder === '.');
  return gathering;
}

const referencesOf = ({ citing }: Gathered): Reference[] => citing.flatMap(({ references }) => references);

/** A module that no command runs is only spoken of, and its imports would bring most of the router. */
const isCited = ({ mention }: Reference): boolean => mention.zone !== 'code' && manifestsFor(mention.path).length > 0;

export function* gather(source: Source, folder: string): Reading<Gathered> {
  const gathering = yield* begin(source, folder);
  for (const citing of gathering.citing) {
    // Only a path that cannot be pointed at the router needs its file here.
    const isNeeded = (one: Reference): boolean =>
      !gathering.usesRouter || (namedPlace(one) !== undefined && !isCited(one) && !maySpell(source, citing, one));
    for (const reference of citing.references.filter(isNeeded)) gathering.follow(reference);
  }
  const inner = gathering.isRouter ? yield* together(source.skills.folders.map((one) => begin(source, one))) : [];
  for (const skill of inner) {
    if (skill instanceof UserError || !skill.usesRouter) continue;
    for (const reference of referencesOf(skill)) {
      const { target } = reference;
      if (target.is === 'installed' || ('real' in target && !isWithin(skill.site.folder, target.real)))
        gathering.follow(reference);
    }
  }
  for (let step = 0; gathering.arrived.length > 0; step++) {
    const arrived = gathering.arrived.splice(0);
    if (step === MAX_STEPS) {
      for (const { real } of arrived) {
        gathering.brought.delete(real);
        gathering.leftOut.push({ path: real, why: 'limit' });
      }
      break;
    }
    yield arrived;
    for (const reference of arrived.flatMap((file) => gathering.read(file))) gathering.follow(reference);
  }
  return gathering;
}
