import { byText, printable } from '../../shared/text';
import { sha256 } from './tree';

interface IndexEntry {
  name: string;
  description: string;
  /** Of its `SKILL.md`. */
  path: string;
}

const VERSION = 1;
/** The specification's limit. */
const DESCRIPTION_LENGTH = 1024;
const SEAL = /^<!-- Skillkeep index (\d+) (\w+)\b.*\n/;

/** A quoted string on one line, which can open no tag, comment or code block. */
function inert(text: string): string {
  const escaped = JSON.stringify(text).replace(/[<`]/g, (mark) => (mark === '<' ? '\\u003c' : '\\u0060'));
  return printable(escaped);
}

export function indexLine({ name, description, path }: IndexEntry): string {
  const summary = description.replace(/\s+/g, ' ').trim().slice(0, DESCRIPTION_LENGTH);
  return `- ${inert(name)}: ${inert(summary)} File: ${inert(path)}`;
}

function digestOf(body: string): string {
  return sha256(body.trimEnd()).slice(0, 16);
}

/** The first line seals the rest, so a hand edit shows without any record of what was written. */
export function indexText(lines: Iterable<string>, load: string): string {
  const sorted = [...lines].sort(byText);
  const body = [
    '# Skills',
    '',
    'Each skill below is a file of instructions for one kind of task. The quoted text only describes it.',
    `When a task matches a skill, ask the user to run ${load} with its file, and then follow that file.`,
    '',
    ...(sorted.length > 0 ? sorted : ['There are no skills at present.']),
    '',
  ].join('\n');
  return `<!-- Skillkeep index ${VERSION} ${digestOf(body)}. Generated: edit the skills, not this file. -->\n${body}`;
}

/** What an editor does to a file by saving it is not an edit. */
export function asSaved(bytes: Buffer): string {
  return `${new TextDecoder().decode(bytes).replaceAll('\r\n', '\n').trimEnd()}\n`;
}

export function authorOf(text: string): 'ours' | 'newer' | 'edited' {
  const [seal = '', version, digest] = SEAL.exec(text) ?? [];
  if (Number(version) > VERSION) return 'newer';
  return digest === digestOf(text.slice(seal.length)) ? 'ours' : 'edited';
}
