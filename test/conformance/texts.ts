const file = (header, body = 'Steps for MARK.\n') => `---\n${header}\n---\n${body}`;
const NAME = 'name: NAME\n';
const BOTH = `${NAME}description: About MARK`;

export const PLAIN = file(BOTH);

/** `SKILL.md` as people really write it. NAME and MARK are filled in; the mark tells copies apart in a listing. */
export const ODD_TEXTS = {
  noName: file('description: About MARK'),
  noDescription: file('name: NAME'),
  emptyDescription: file(`${NAME}description: ""`),
  blankDescription: file(`${NAME}description:`),
  listDescription: file(`${NAME}description: [About MARK]`),
  noFrontmatter: 'Steps for MARK.\n',
  emptyFrontmatter: '---\n---\nSteps for MARK.\n',
  spacedFence: `--- \n${BOTH}\n---\nSteps.\n`,
  colon: file(`${BOTH} in two passes: sort, then merge.`),
  finalColon: file(`${BOTH}, as follows:`),
  colonElsewhere: file(`${BOTH}\nnote: see also: merge`),
  openBracket: file(`${BOTH}\ntags: [a, b`),
  twoBrackets: file(`${BOTH}\nargument-hint: [file] [mode]`),
  openQuote: file(`${BOTH}\nnote: "unfinished`),
  backtick: file(`${NAME}description: \`git\` About MARK`),
  listHint: file(`${BOTH}\nargument-hint: [ticket id]`),
  quotedHint: file(`${BOTH}\nargument-hint: "[ticket id]"`),
  folded: file(`${NAME}description: >\n  About MARK\n  with: a colon`),
  comment: file(`${BOTH} #12 is a comment`),
  tools: file(`${BOTH}\nallowed-tools:\n  - Read\nmetadata:\n  version: 1`),
  textMetadata: file(`${BOTH}\nmetadata: none`),
  bom: `\ufeff${PLAIN}`,
  crlf: PLAIN.replaceAll('\n', '\r\n'),
  longDescription: file(`${BOTH} ${'x'.repeat(1030)}`),
  wideDescription: file(`${BOTH} ${'é'.repeat(900)}`),
  longName: file(`name: NAME-${'n'.repeat(64)}\ndescription: About MARK`),
  capitals: file('name: Big_NAME\ndescription: About MARK'),
  spacedName: file('name: my NAME\ndescription: About MARK'),
  colonName: file('name: team:NAME\ndescription: About MARK'),
  chineseName: file('name: 周报NAME\ndescription: About MARK'),
  emptyBody: file(BOTH, ''),
  disabled: file(`${BOTH}\ndisabled: true`),
  manual: file(`${BOTH}\ndisable-model-invocation: true`),
  modelOnly: file(`${BOTH}\nuser-invocable: false`),
  huge: file(BOTH, 'A line.\n'.repeat(33_000)),
};
