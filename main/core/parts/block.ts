// A marked block of lines in a file such as `.gitignore`. Latin-1 maps bytes one to one, so any encoding survives.

function patternOf(marker: string): RegExp {
  // A start inside the block begins it anew, so that a lost end marker cannot swallow the user's lines.
  return new RegExp(`^# >>> ${marker}.*\\r?\\n((?:(?!# >>> ${marker}).*\\r?\\n)*?)# <<< ${marker}.*(?:\\r?\\n|$)`, 'm');
}

/** The lines between the markers, ending in LF. */
export function readBlock(file: Buffer, marker: string): Buffer | undefined {
  const lines = patternOf(marker).exec(file.toString('latin1'))?.[1];
  return lines === undefined ? undefined : Buffer.from(lines.replaceAll('\r\n', '\n'), 'latin1');
}

/** The file with these lines in its block, or without the block. */
export function withBlock(file: Buffer, marker: string, lines: Buffer | undefined): Buffer {
  const text = file.toString('latin1');
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const start = `# >>> ${marker}: generated. Keep your own lines outside these two markers.\n`;
  const block = lines ? `${start}${lines.toString('latin1')}# <<< ${marker}\n`.replaceAll('\n', newline) : '';
  const pattern = patternOf(marker);
  if (!lines || pattern.test(text))
    return Buffer.from(
      text.replace(pattern, () => block),
      'latin1',
    );
  return Buffer.from(text === '' || text.endsWith('\n') ? text + block : text + newline + block, 'latin1');
}
