/** How a URL is read: by git, as a site with a skill index, or as one file, which is an archive or a `SKILL.md`. */
export type SourceKind = 'git' | 'site' | 'file';

const ARCHIVE = /\.(skill|zip|tgz|tar(\.gz)?)$/i;
const WEB = /^https?:\/\/([^/?]+)([^?]*)/i;
const INDEX = /\/\.well-known\/(?:agent-)?skills(?:\/(.*))?$/;
/** Hosts of repositories, each with the paths at which it gives out files instead. */
const FORGES = new Map([
  ['github.com', /^\/[^/]+\/[^/]+\/(archive|raw|zipball|tarball|releases\/(latest\/)?download)\//],
  ['gitlab.com', /\/-\/|^\/api\/|\/uploads\//],
  ['bitbucket.org', /^\/[^/]+\/[^/]+\/(get|downloads|raw)\//],
  ['codeberg.org', /^\/[^/]+\/[^/]+\/(archive|raw|releases\/download)\//],
]);
const FILE_HOSTS = /^(codeload\.github|(raw|objects)\.githubusercontent)\.com$/;
/** Query fields that choose a file and grant nothing. Any other may be a secret. */
const HARMLESS =
  /^((raw|dl|download|inline)(=(true|false|0|1))?|(ref|ref_type|sha|tag|branch|version|v|format|path|name|slug|skill)=[\w.%/+-]*)$/i;

export function isArchiveName(name: string): boolean {
  return ARCHIVE.test(name);
}

/** What a URL without a login may be, in the order to try. A repository is never asked for anything but itself. */
export function kindsOf(source: string): SourceKind[] {
  const [, host, path = ''] = WEB.exec(source) ?? [];
  if (!host) return ['git'];
  if (/\.git$|\/_git\//.test(path)) return ['git'];
  const files = FORGES.get(host.replace(/^www\./, ''));
  if (files) return files.test(path) ? ['file'] : ['git'];
  // Repositories are called NAME.skill, too.
  if (/\.skill$/i.test(path)) return ['file', 'git'];
  if (isArchiveName(path)) return ['file'];
  if (INDEX.test(path)) return siteOf(source).skill ? ['site', 'file'] : ['site'];
  if (FILE_HOSTS.test(host) || /\/skill\.md$/i.test(path)) return ['file'];
  return path ? ['git', 'site', 'file'] : ['site', 'git', 'file'];
}

function queryFields(url: string): string[] {
  return /\?([^#]*)/.exec(url)?.[1]!.split('&').filter(Boolean) ?? [];
}

/** The part of a URL's query that may be stored, with its `?`. */
export function harmlessQuery(url: string): string {
  const kept = queryFields(url).filter((field) => HARMLESS.test(field));
  return kept.length > 0 ? `?${kept.join('&')}` : '';
}

export function hasSecretQuery(url: string): boolean {
  return queryFields(url).some((field) => !HARMLESS.test(field));
}

/** The address below which a site's indexes lie, and the one skill that the source names, if it does. */
export function siteOf(source: string): { base: string; skill?: string } {
  const address = source.replace(/\?.*/, '');
  const first = INDEX.exec(address)?.[1]?.split('/')[0];
  return { base: address.replace(INDEX, ''), skill: first && first !== 'index.json' ? first : undefined };
}

/** The name of an archive or a site, which stays the same from one version to the next. Undefined for the rest. */
export function downloadName(source: string): string | undefined {
  const [, host, path = source] = WEB.exec(source) ?? [];
  const kind = host ? kindsOf(source)[0] : /^(file:|[~./\\]|\w:)/i.test(source) && isArchiveName(source) && 'file';
  if (kind === 'site') return siteOf(source).base.replace(/^https?:\/\/(www\.)?/, '');
  if (kind !== 'file') return undefined;
  // A host's archive of a repository is called after a branch or a tag.
  const repository = /([^/]+\/[^/]+?)(\/-)?\/(archive|zipball|tarball|get|zip|tar\.gz)\/./.exec(host ? path : '');
  if (repository) return repository[1];
  const last = path
    .replace(/\/skill\.md$/i, '')
    .split(/[/\\]/)
    .at(-1)!;
  return last.replace(ARCHIVE, '').replace(/(?<=.)[-_](v\d+|v?\d+(\.\d+)+)(-[\w.]+)?$/i, '') || host;
}
