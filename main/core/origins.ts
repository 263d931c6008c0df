import { byText } from '../../shared/text';
import { downloadName } from './source-kind';
import { type Manifest, sha256 } from './tree';

/** How a skill was put together from its source. With the commit, it is all that is needed to do so again. */
export interface Assembly {
  /** The edition of the rules that bring files and rewrite paths. */
  rules: number;
  /** The folder of each harness's build. It is recorded, since the registry that finds them grows. */
  builds?: Record<string, string>;
}

/** Where an added skill came from. */
export interface Origin {
  /** A git URL without credentials, or a folder. */
  source: string;
  /** The branch, tag or commit to follow. Absent for the source's default. */
  ref?: string;
  /** The skill's folder in the source, `.` for the top. */
  path: string;
  /** The name that it was given in place of its own. Every version from the source is renamed first. */
  as?: string;
  commit?: string;
  /** Absent when the skill is its folder and nothing more. */
  assembly?: Assembly;
  /** `contentHash` of the source's version, the base of the next merge. Absent when another tool added it. */
  hash?: string;
  /** What the `skills` tool recorded of the version that it installed. It finds the base while there is no `hash`. */
  foreignHash?: string;
  pinned?: boolean;
  /** The library had the skill before the source was added, so it is no member of the source's set. */
  own?: boolean;
}

/** By `nameKey` of the skill. */
export type Origins = ReadonlyMap<string, Origin>;

/** The name of a source's set: `owner/repo` for a server, the last name for a folder. */
export function sourceName(source: string): string {
  const named = downloadName(source);
  if (named) return named;
  const onServer = /^(?!file:)([a-z][a-z+]*:\/\/[^/]*|[^/\\:]{2,}:)/i.exec(source);
  const parts = source
    .slice(onServer?.[0].length)
    .replace(/\.git[/\\]*$/, '')
    .split(/[/\\]/)
    .filter(Boolean);
  return parts.slice(onServer ? -2 : -1).join('/') || source;
}

/** The same on every system: it leaves out line endings, the form of accents and the executable bit, which Windows lacks. */
export function contentHash(manifest: Manifest): string {
  const lines = [...manifest].map(([path, file]) => `${path.normalize('NFC')}\0${file.textDigest}\n`);
  return `sha256-${sha256(lines.sort(byText).join(''))}`;
}
