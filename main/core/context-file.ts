export interface ContextText {
  name: string;
  bytes: Buffer;
}

/** `joined`: one file sends its reader to the other, so whatever else it says is meant as an addition. */
type Relation = 'joined' | 'duplicate' | 'drifted';

/** A file with more lines than this has instructions of its own, whatever it mentions. */
const POINTER_LINES = 5;

/** The lines that say something, however an editor saved them. */
function linesOf({ bytes }: ContextText): string[] {
  const lines = new TextDecoder().decode(bytes).split(/\r\n?|\n/);
  return lines.map((line) => line.trimEnd()).filter(Boolean);
}

/** Harnesses follow no import inside code. */
function withoutCode(lines: readonly string[]): string[] {
  let fenced = false;
  return lines.flatMap((line) => {
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    return fenced ? [] : [line.replace(/`[^`]*`/g, '')];
  });
}

function refersTo(name: string, own: readonly string[], theirs: readonly string[]): boolean {
  const wanted = name.toLowerCase();
  const isImport = (word: string): boolean => word === `@${wanted}` || word === `@./${wanted}`;
  // A line that both files hold was copied, and points nowhere.
  const shared = new Set(theirs);
  const isOwn = (line: string): boolean => !shared.has(line);
  if (withoutCode(own.filter(isOwn)).some((line) => line.toLowerCase().split(/\s+/).some(isImport))) return true;

  const prose = own.filter((line) => !line.startsWith('#'));
  // The bare name is a link that git checked out as text, as it does on Windows. No harness follows that.
  const isPointer = (line: string): boolean =>
    line.toLowerCase().includes(wanted) && line.toLowerCase().replace(/^\.\//, '') !== wanted;
  return prose.length <= POINTER_LINES && prose.every(isOwn) && prose.some(isPointer);
}

export function relationOf(shared: ContextText, copy: ContextText): Relation {
  const [sharedLines, copyLines] = [linesOf(shared), linesOf(copy)];
  if (sharedLines.join('\n') === copyLines.join('\n')) return 'duplicate';
  const joined = refersTo(shared.name, copyLines, sharedLines) || refersTo(copy.name, sharedLines, copyLines);
  return joined ? 'joined' : 'drifted';
}

/** A whole file that has its reader load `name` from the same folder. */
export function importOf(name: string): string {
  return `@./${name}\n`;
}
