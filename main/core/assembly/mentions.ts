// Finds what looks like a path in a file's text. Whether it is one is for the source's listing to say.
import { isUtf8 } from 'node:buffer';
import { markdownZones, scriptZones, type Zone } from './zones';

/** What a path is written from: its plugin, its skill, the home folder, some other variable, or nothing. */
export type Anchor = 'plugin' | 'skill' | 'home' | 'variable' | 'none';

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
  /** All up to the closing quote, where spaces follow. It is the path if the source has such a file. */
  quoted?: string;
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
/** A link's target in angle brackets, which may hold anything, and a path that rises with backslashes. */
const UNUSUAL =
  /(?<=\]\(<|^ {0,3}\[[^\]]{1,30}\]: <)(?![a-z]+:|[$~/{])[^<>#\n]{1,512}(?=[>#])|(?<![\w.\\])(?:\.\.\\){1,12}[\w.\\-]{0,200}\w/g;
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
  // The folder that holds all the skills.
  if (/skills/i.test(lead)) return 'variable';
  return /skill.{0,6}(dir|root|path)|base.?dir/i.test(lead) ? 'skill' : 'variable';
}

function mentionsInLine(line: string, offset: number, zone: Zone, mentions: Mention[]): void {
  const found: Mention[] = [];
  line = line.replace(UNUSUAL, (path: string, index: number) => {
    const link = !path.includes('\\');
    found.push({ start: offset + index, lead: '', anchor: 'none', path, link, open: false, zone });
    return ' '.repeat(path.length);
  });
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
    const quoted = /["'`]/.test(line[index - 1] ?? '')
      ? /^[^"'`]*[ (][^"'`]*(?=["'`])/.exec(line.slice(index + at + lead.length, index + MAX_PATH))?.[0]
      : undefined;
    found.push({ start: offset + index + at, lead, anchor, path, link, open: open || isElided, zone, quoted });
  }
  for (const mention of found.sort((a, b) => a.start - b.start)) mentions.push(mention);
}

/** The path as the source's listing spells it. */
export function decoded({ path, link }: Mention): string {
  const written = path.replaceAll('\\', '/');
  return link
    ? written.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString())
    : written;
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
  const zoneOf = isMarkdown ? markdownZones() : scriptZones();
  const mentions: Mention[] = [];
  let offset = 0;
  for (const line of text.split('\n')) {
    const zone = zoneOf(line);
    if (isMarkdown) {
      if (!line.startsWith('<!--')) mentionsInLine(line, offset, zone, mentions);
    } else if (zone === 'code' && !COMMENT.test(line)) {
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
