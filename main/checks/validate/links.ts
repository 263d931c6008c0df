import path from 'node:path';
import querystring from 'node:querystring';
import { memo } from '../memo';
import type { Subject } from '../skill';
import type { Line, Source } from '../source';

/** A mention of a file, which is a Markdown link or a path in backticks. */
export interface Reference {
  at: Line;
  typed: string;
  /** Relative to the skill. It starts with `../` when it leaves the skill. */
  target: string;
  /** A Markdown link, which unlike a path in backticks cannot mean a file of the user's project. */
  isLink: boolean;
}

const LINK =
  /\]\([ \t]{0,3}(?:<([^>\n]{1,300})>|((?:[^\s()]|\([^\s()]{0,40}\)){1,300}))(?: +["'][^\n)]{0,200})?[ \t]{0,3}\)|\]:(?<=^ {0,3}\[[^\]^\n]{1,100}\]:) {0,3}(\S{1,300}\.\w{1,8})(?:#\S*)?$/gm;
const PATH = /\/(?<=[` ](\.\.?|scripts|references?|assets)\/)([^\s`'"),;]{1,200})/;
const MENTION = new RegExp(`${LINK.source}|${PATH.source}`, 'gm');
/** An address, an anchor, an absolute path, or a pattern to be filled in. */
const NOT_A_FILE =
  /^(?:[a-z][\w+.-]*:|[#/~@\\]|www\.)|[{}<>$*|[\]…]|\.\.\.|\b(?:path\/to|xxx|\w{1,20}[_-]name|filename\.|nnn|yyyy)/i;

const MOST_REFERENCES = 5000;

/** Outside `SKILL.md` a path in backticks is no reference, since it may be of anywhere. */
function* referencesIn(source: Source, onlyLinks: boolean): Generator<Reference> {
  const folder = path.posix.dirname(source.path);
  let left = MOST_REFERENCES;
  for (const { 1: angled, 2: plain, 3: defined, 4: top, 5: rest, index } of source.text.matchAll(
    onlyLinks ? LINK : MENTION,
  )) {
    const isLink = top === undefined;
    const typed = (angled ?? plain ?? defined ?? `${top}/${rest}`.replace(/[.:]+$|:\d[\d-]*$/, '')).replace(
      /[#?].*/,
      '',
    );
    if (typed === '' || NOT_A_FILE.test(typed)) continue;
    if (left-- === 0) return;
    const at = source.lineAt(index);
    if (isLink && (at.fence || at.isInBackticks(index - at.start))) continue;
    const spelled = querystring.unescape(typed).replaceAll('\\', '/');
    yield { at, typed, isLink, target: path.posix.join(folder, spelled).replace(/\/$/, '') };
  }
}

/** From `SKILL.md`, and the documents that it leads to. Other files, such as templates, describe other places. */
export const referencesOf = memo((subject: Subject): Reference[] => {
  const direct = subject.main ? [...referencesIn(subject.main, false)] : [];
  const documents = [...new Set(direct.map(({ target }) => target))]
    .filter((target) => target !== subject.file && /\.md$/i.test(target) && !/template|example|^assets\//i.test(target))
    // Most have no link, and need not be decoded to know that.
    .filter((target) => ['](', ']:'].some((mark) => subject.skill.tree.get(target)?.bytes.includes(mark)))
    .flatMap((target) => subject.source(target) ?? []);
  return direct.concat(documents.flatMap((source) => [...referencesIn(source, true)]));
});
