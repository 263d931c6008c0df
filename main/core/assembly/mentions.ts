// Finds what looks like a path in a file's text. Whether it is one is for the source's listing to say.
import { isUtf8 } from 'node:buffer';

/** What a path is written from: its plugin, its skill, the home folder, some other variable, or nothing. */
export type Anchor = 'plugin' | 'skill' | 'home' | 'variable' | 'none';

/**
 * Who reads a path. Claude Code runs a `hook`, and reads a `tool` rule or runs an inline `command` of SKILL.md, with no
 * model in between. `example` is fenced data, such as JSON to copy. `code` is any other fence, or a script.
 */
export type Zone = 'hook' | 'tool' | 'command' | 'prose' | 'code' | 'example';

export interface Mention {
  /** Where `lead` starts. `path` follows it. */
  start: number;
  /** The anchor as it is written, with its slash. */
  lead: string;
  anchor: Anchor;
  path: string;
  /** The target of a Markdown link. */
  link: boolean;
  /** A placeholder or a wildcard follows, so `path` is the folder that holds what is meant. */
  open: boolean;
  zone: Zone;
  /** For a path that a script joins from parts: where that ends, and what goes around the path to write it anew. */
  joined?: { end: number; before: string; after: string };
}

export interface Text {
  text: string;
  encoding: 'utf8' | 'latin1';
  isMarkdown: boolean;
  mentions: Mention[];
}

const MAX_TEXT_BYTES = 4 * 2 ** 20;
const MAX_PATH = 512;
const MARKDOWN = /\.(md|mdx|markdown)$/i;
const SCRIPT = /\.(sh|bash|zsh|ps1|py|[cm]?[jt]sx?|rb|pl|php|lua|r|json|ya?ml|toml|html|css)$/i;
const FILE_NAME = /\.(sh|bash|ps1|py|[cm]?[jt]s|rb|pl|json|ya?ml|toml|md|txt|csv|html|css|sql|xml|awk|jq)$/;
const GENERATED = /(\.min\.\w+|[.-]lock\.(json|ya?ml))$/i;

// Every repetition that can fail is bounded, or consumes what the next attempt would, so the search is linear.
const VARIABLE = String.raw`\$\{[^{}\n]{1,120}\}|\$(?:env:)?\w+|%\w+%|\{\{?[\w -]{1,40}\}\}?|<[\w -]{1,40}>|[~)]`;
const TOKEN = new RegExp(String.raw`((?:${VARIABLE})"?/)([\p{L}\p{N}_.@+%/-]*)|[\p{L}\p{N}_.@+%/-]+`, 'gu');
const FENCE = /^[\s>]{0,12}(`{3,}|~{3,})\s*([\w!]*)/;
const COMMENT = /^\s*(#|\/\/|\/?\*(\s|\*|$))/;
const PYTHON_IMPORT = /^\s*(?:from\s+([\w.]+)\s+)?import\s+\(?([\w., ]*)/;
const OWN_PLACE = /__file__|__dirname|import\.meta|\b[A-Za-z_]{0,40}(?:DIR|ROOT|_dir|_root|Dir|Root)\b/;

const PART = String.raw`["'][\w./-]{1,80}["']`;
const FROM_PATHLIB = new RegExp(
  String.raw`(?<=Path\(__file__\)(?:\.(?:resolve|absolute)\(\))?)((?:\.parent\b|\.parents\[\d\]){1,9})((?: ?/ ?${PART}){1,12})`,
  'g',
);
const FROM_JOIN = new RegExp(
  String.raw`(?<=(?:join|resolve)\((?:__dirname|import\.meta\.dirname|os\.path\.dirname\((?:__file__|os\.path\.\w{1,9}\(__file__\))\)))()((?:, ?${PART}){1,12})`,
  'g',
);

/** `Path(__file__).parents[2] / "lib"` and `join(__dirname, '..', 'lib')`. */
function joinedIn(line: string, offset: number): Mention[] {
  if (!/__file__|dirname/.test(line)) return [];
  return [...line.matchAll(FROM_PATHLIB), ...line.matchAll(FROM_JOIN)].map(
    ({ 0: whole, 1: parents = '', 2: parts = '', index }) => {
      const steps = [...parents.matchAll(/\.parents?(?:\[(\d)\])?/g)].reduce(
        (sum, [, more]) => sum + 1 + Number(more ?? 0),
        0,
      );
      const path = '../'.repeat(Math.max(0, steps - 1)) + parts.match(/[\w./-]+(?=["'])/g)!.join('/');
      const quote = parts.at(-1)!;
      const joined = {
        end: offset + index + whole.length,
        before: (parents ? '.parent / ' : ', ') + quote,
        after: quote,
      };
      return {
        start: offset + index,
        lead: '',
        anchor: 'variable',
        path,
        link: false,
        open: false,
        zone: 'code',
        joined,
      };
    },
  );
}

function anchorOf(lead: string): Anchor {
  if (lead === '') return 'none';
  if (/^(\$\{?|\$env:|%)(CLAUDE|CODEX|CURSOR)_PLUGIN_ROOT\b/.test(lead)) return 'plugin';
  if (/^(~|\$\{?HOME\b|\$env:USERPROFILE|%USERPROFILE%)/.test(lead)) return 'home';
  return /skill.{0,6}(dir|root|path)|base.?dir/i.test(lead) ? 'skill' : 'variable';
}

function mentionsInLine(line: string, offset: number, zone: Zone, mentions: Mention[]): void {
  for (const { 0: whole, 1: lead = '', 2: rest, index } of line.matchAll(TOKEN)) {
    if (whole.length > MAX_PATH || !/[./]/.test(whole)) continue;
    // Claude Code reads @path as a file to attach.
    const at = !lead && whole.startsWith('@') ? 1 : 0;
    const written = rest ?? whole.slice(at);
    const open = /[<{*$[]/.test(line[index + whole.length] ?? '') && !line.startsWith('**', index - 2);
    const isElided = written.endsWith('/...');
    const path =
      open || isElided ? written.slice(0, written.lastIndexOf('/') + 1) : written.replace(/(?<=[^./])\.{1,3}$/, '');
    if (path.startsWith('/') || (!lead && (!/[./]/.test(path) || /^\.+$/.test(path)))) continue;
    // The rest of a longer path, whose start is a wildcard or a placeholder.
    if (!lead && /[}>\]\\]/.test(line[index - 1] ?? '') && !line.startsWith('<', index - 6)) continue;
    const link = /(\]\(<?|^ {0,3}\[[^\]]{1,30}\]: |(src|href)=")$/.test(line.slice(Math.max(0, index - 40), index));
    const anchor = anchorOf(lead);
    mentions.push({ start: offset + index + at, lead, anchor, path, link, open: open || isElided, zone });
  }
}

/** Paths that a script puts together: Python's imports, and quoted names that are joined to its own folder. */
function impliedBy(line: string, isPython: boolean): string[] {
  const imported = isPython ? PYTHON_IMPORT.exec(line) : null;
  if (imported) {
    const [, dots = '', from = ''] = /^(\.*)(.*)/.exec(imported[1] ?? '')!;
    const up = '../'.repeat(Math.max(0, dots.length - 1));
    const names = imported[2]!.split(',').map((name) => name.trim().split(' ')[0]!);
    const modules = [from, ...names.map((name) => (from ? `${from}.${name}` : name))].filter(Boolean);
    return modules.flatMap((name) => ['.py', '/__init__.py'].map((end) => up + name.replaceAll('.', '/') + end));
  }
  if (!OWN_PLACE.test(line)) return [];
  const names = [...line.matchAll(/[,/]\s*["']([\w./-]+)["']/g)].map(([, name]) => name!);
  return names.length > 0 ? [names.join('/')] : [];
}

/** Gives each line of a Markdown file its zone. It must be called for each, in order. */
function markdownZones(): (line: string) => Zone {
  let frontmatter: 'ahead' | 'past' | Zone = 'ahead';
  let fence: { mark: string; zone: Zone } | undefined;
  return (line) => {
    const isRule = /^\ufeff?---\s*$/.test(line);
    if (frontmatter === 'ahead') frontmatter = isRule ? 'example' : 'past';
    else if (isRule) frontmatter = 'past';
    if (frontmatter !== 'past') {
      const key = /^["']?([\w-]+)["']?\s*:/.exec(line)?.[1];
      if (key) frontmatter = key === 'hooks' ? 'hook' : key === 'allowed-tools' ? 'tool' : 'example';
      return frontmatter as Zone;
    }
    const [, mark, language = ''] = FENCE.exec(line) ?? [];
    if (mark && !fence) {
      const zone = language === '!' ? 'command' : /^(json|ya?ml|toml|markdown|md)/i.test(language) ? 'example' : 'code';
      fence = { mark, zone };
    } else if (fence && mark?.startsWith(fence.mark) && !language) fence = undefined;
    return fence?.zone ?? (/(^|\s)!`/.test(line) ? 'command' : 'prose');
  };
}

/** Whether a file of this name may name others. One with no extension is a script if it starts with `#!`. */
function mayMention(name: string, size: number): boolean {
  const isPlain = !/\.[^/]*$/.test(name.slice(name.lastIndexOf('/') + 1));
  return size <= MAX_TEXT_BYTES && (MARKDOWN.test(name) || isPlain || (SCRIPT.test(name) && !GENERATED.test(name)));
}

export const isMarkdownName = (name: string): boolean => MARKDOWN.test(name);

/** An implied mention has a `start` of -1: it is followed, and never rewritten. */
export function readText(name: string, bytes: Buffer): Text | undefined {
  if (!mayMention(name, bytes.length) || bytes.includes(0)) return undefined;
  // Either way the text turns back into the same bytes.
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  const text = bytes.toString(encoding);
  const isMarkdown = MARKDOWN.test(name);
  if (!isMarkdown && !SCRIPT.test(name) && !text.startsWith('#!')) return undefined;
  const isPython = name.endsWith('.py') || /^#!.{0,60}(python|uv run)/.test(text);
  const zoneOf = markdownZones();
  const mentions: Mention[] = [];
  let offset = 0;
  for (const line of text.split('\n')) {
    if (isMarkdown) {
      const zone = zoneOf(line);
      if (!line.startsWith('<!--')) mentionsInLine(line, offset, zone, mentions);
    } else if (!COMMENT.test(line)) {
      const joined = line.length > MAX_PATH ? [] : joinedIn(line, offset);
      const plain: Mention[] = [];
      mentionsInLine(line, offset, 'code', plain);
      // Most words with a dot are members of an object.
      const isPath = ({ start, lead, path }: Mention): boolean =>
        lead !== '' || path.includes('/') || FILE_NAME.test(path) || /["']/.test(text[start - 1] ?? '');
      const apart = plain.filter(
        (mention) =>
          isPath(mention) &&
          !joined.some(({ start, joined: one }) => mention.start >= start && mention.start < one!.end),
      );
      for (const mention of [...joined, ...apart].sort((a, b) => a.start - b.start)) mentions.push(mention);
      for (const path of line.length > MAX_PATH || joined.length > 0 ? [] : impliedBy(line, isPython)) {
        mentions.push({ start: -1, lead: '', anchor: 'variable', path, link: false, open: false, zone: 'code' });
      }
    }
    offset += line.length + 1;
  }
  return { text, encoding, isMarkdown, mentions };
}
