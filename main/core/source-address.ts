import path from 'node:path';
import { UserError } from '../../shared/errors';
import { printable } from '../../shared/text';
import { harmlessQuery, isArchiveName, kindsOf } from './source-kind';

/** A repository, an archive, a site or a folder, checked so that it cannot be taken for a git option or a transport that runs commands. */
export interface Address {
  /** Free of credentials: what is stored and shown. */
  source: string;
  /** What is fetched. It keeps a login and a query that were typed. */
  url: string;
  local: boolean;
}

/** What `add` was pointed at. */
interface Pointer extends Address {
  ref?: string;
  path?: string;
  skill?: string;
  /** From a web page's address, where nothing says at which `/` the ref ends and the folder begins. */
  refAndPath?: string;
}

const WITH_SCHEME = /^([a-z][a-z+]*):\/\/(?:([^/]*)@)?([^/?]*)([^?]*)/i;
const SCP_LIKE = /^(?:\w[\w.+-]*@)?(?:\w[\w.-]+|\[[\da-f:]+\]):[^:-]/i;
const SCHEMES = new Set(['https', 'http', 'ssh', 'git+ssh', 'git', 'file']);
const SHORTHAND =
  /^(?:github:|(?:www\.)?github\.com\/)?(\w[\w-]*)\/(\w[\w.-]*?|\.\w[\w.-]*?)(?:\.git)?(\/[^@]*)?(?:@(.+))?$/i;
const WEB_PAGE =
  /^(https?:\/\/(?:[^/]*@)?(?:(?:www\.)?github\.com\/[^/]+\/[^/]+|.+?(?=\/-\/)))(?:\/-)?\/(?:tree|blob)\/([^?]+)/i;

/** A password with a slash in it, which would pass for a port and a path. A path's own @ follows a slash or names no host. */
const SLASHED_LOGIN = /(:\/\/)[^/\s@:[]*:[^\s@/]*\/[^\s@]*@(?:(?<!\/@)(?=[\w.[\]:-]+\/)|(?=[\w-]+\.[\w.:-]+\/))/;

/** Takes the login and the query out of every URL in a text. */
export function redact(text: string): string {
  return text
    .replace(new RegExp(SLASHED_LOGIN, 'g'), '$1')
    .replace(/(:\/\/)[^/\s]*@/g, '$1')
    .replace(/(:\/\/[^\s?'"]*)\?[^\s'"]*/g, '$1');
}

export function isFolderSource(source: string): boolean {
  return /^(~|\.{1,2})?([/\\]|$)/.test(source) || path.win32.isAbsolute(source);
}

function notASource(typed: string): UserError {
  // Whatever stands before an @ may be a password, even where the rest is no URL.
  const shown = printable(redact(typed.replace(/[^\s/]*:(?!\/\/)\S*@/, ''))).slice(0, 200);
  return new UserError(
    `"${shown}" is not a source. Give owner/repo, the URL of a repository, an archive or a site, or a path that exists.`,
  );
}

export function parseAddress(typed: string): Address {
  const url = typed.trim();
  if (!url || url.length > 2000 || /\p{Cc}/u.test(url) || SLASHED_LOGIN.test(url)) throw notASource(url);
  if (isFolderSource(url)) return { source: url, url, local: true };
  const [, givenScheme, login, host = '', rest = ''] = WITH_SCHEME.exec(url) ?? [];
  if (!givenScheme) {
    if (!SCP_LIKE.test(url) || /^https?:|:.*@/i.test(url)) throw notASource(url);
    return { source: url, url, local: false };
  }
  const scheme = givenScheme.toLowerCase();
  const hasHost = /^(\w[\w.-]*|\[[\da-f:.]+\])(:\d+)?$/i.test(host);
  if (!SCHEMES.has(scheme) || !(hasHost || (scheme === 'file' && !host)) || login?.startsWith('-')) {
    throw notASource(url);
  }
  // Over ssh the user is part of the address. Over http it is as often a token.
  const user = login && scheme.endsWith('ssh') ? `${login.split(':')[0]}@` : '';
  const source = `${scheme}://${user}${host.toLowerCase()}${rest.replace(/\/$/, '')}`;
  const query = kindsOf(source).includes('file') ? harmlessQuery(url) : '';
  return { source: source + query, url: scheme + url.slice(scheme.length), local: false };
}

export function checkRef(typed: string): string {
  const ref = typed.trim();
  if (!ref || ref.length > 255 || /^[-+/]|[\p{Cc}\s:*?[\\^~]|\.\.|@\{/u.test(ref)) {
    throw new UserError(`"${printable(ref).slice(0, 200)}" is not the name of a branch, a tag or a commit.`);
  }
  return ref;
}

/** A folder inside a source, `.` for the top. The address of a `SKILL.md` means its folder. */
export function checkFolder(typed: string): string {
  const parts = typed
    .trim()
    .split(/[/\\]/)
    .filter((part) => part && part !== '.');
  if (parts.includes('..')) throw new UserError(`The folder "${printable(typed)}" leads outside its source.`);
  if (parts.at(-1)?.toLowerCase() === 'skill.md') parts.pop();
  return parts.join('/') || '.';
}

function decoded(text: string): string {
  return new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get('text') ?? text;
}

/** `owner/repo[/folder][@skill]`, a URL or a web page's address, or a path, with an optional `#ref[:folder]`. */
export function parsePointer(typed: string, exists: (folder: string) => boolean = () => true): Pointer {
  const text = typed.trim();
  // A folder may have a # in its name.
  if (isFolderSource(text) && exists(text)) return parseAddress(text);
  // Cut at a # or ? in a password, the start of it would pass for a port, and be shown.
  if (/^[a-z+]+:\/\/[^/@:[]*:(?!\d+\/)[^@#?]*[#?][^@]*@/i.test(text) || SLASHED_LOGIN.test(text))
    throw notASource(text);
  const [base = '', fragment = ''] = text.split(/#(.*)/s);
  const page = WEB_PAGE.exec(base);
  // The page of an archive in a repository stands for that file.
  if (page && isArchiveName(page[2]!) && base.includes('/blob/')) return parsePointer(text.replace('/blob/', '/raw/'));
  if (page) return { ...parseAddress(page[1]!), refAndPath: decoded(page[2]!) };

  const short = SHORTHAND.exec(base);
  const address = parseAddress(short ? `https://github.com/${short[1]}/${short[2]}.git` : base);
  const [ref, folder = short?.[3]] = fragment.split(/:(.*)/s);
  return { ...address, ref: ref ? checkRef(ref) : undefined, path: folder && checkFolder(folder), skill: short?.[4] };
}

/** One repository is often spelled with and without `.git`. */
export function sameSource(a: string, b: string): boolean {
  return a.replace(/\.git$/, '') === b.replace(/\.git$/, '');
}
