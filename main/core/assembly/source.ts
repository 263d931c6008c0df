// What the skills of one source share while they are put together.
import { readHeader } from '../header';
import { entryAt, folderAt, type ListedFile, type Listing, type RealFile, skillsIn } from '../source-listing';
import { isSkillFile, type TreeFile } from '../tree';
import { isMarkdownName, readText, type Text } from './mentions';
import { baseName, isSample } from './names';

export const SPECIFIED_NAME = /^(?=.{1,64}$)[\p{Ll}\p{Lo}\p{Nd}]+(-[\p{Ll}\p{Lo}\p{Nd}]+)*$/u;

export class Source {
  private readonly texts = new Map<string, Text | undefined>();
  private readonly names = new Map<string, string | undefined>();
  private found?: { folders: string[]; byName: Map<string, string> };

  /** `contents` is by id, and is filled by whoever runs a `Reading`. */
  constructor(
    readonly top: Listing,
    private readonly contents: ReadonlyMap<string, TreeFile>,
  ) {}

  content({ id, executable }: ListedFile): TreeFile {
    return { ...this.contents.get(id)!, executable };
  }

  text(name: string, file: ListedFile): Text | undefined {
    const { digest, bytes } = this.contents.get(file.id)!;
    const key = `${digest}\0${isMarkdownName(name) ? '' : baseName(name)}`;
    if (!this.texts.has(key)) this.texts.set(key, readText(name, bytes));
    return this.texts.get(key);
  }

  fileAt(file: string): RealFile | undefined {
    const found = entryAt(this.top, file);
    return found.entry && found.entry.kind === 'file' ? { ...found.entry, real: found.real } : undefined;
  }

  skillFileIn(folder: string): RealFile | undefined {
    const listing = folderAt(this.top, folder);
    const name = listing?.has('SKILL.md') ? 'SKILL.md' : [...(listing?.keys() ?? [])].find(isSkillFile);
    return name === undefined ? undefined : this.fileAt(`${folder}/${name}`);
  }

  /** The name that a skill is added under, once its SKILL.md is read. That of the top folder is not the source's to say. */
  nameOf(folder: string): string | undefined {
    if (!this.names.has(folder)) {
      const file = this.skillFileIn(folder);
      const declared = (file && readHeader(this.content(file).bytes).name) ?? '';
      this.names.set(folder, SPECIFIED_NAME.test(declared) ? declared : folder === '.' ? undefined : baseName(folder));
    }
    return this.names.get(folder);
  }

  /** The skills below the top that are no samples. */
  get skills(): { folders: string[]; byName: Map<string, string> } {
    if (!this.found) {
      const folders = skillsIn(this.top).flatMap(({ path }) => (path === '.' || isSample(path) ? [] : path));
      this.found = { folders, byName: new Map(folders.toReversed().map((folder) => [baseName(folder), folder])) };
    }
    return this.found;
  }

  /** A skill at the top that has other skills below it. */
  get hasRouter(): boolean {
    return this.skills.folders.length > 0 && this.skillFileIn('.') !== undefined;
  }
}
