// Keeps a path or a message as plain text inside a script or a markup file.

export function shellWord(text: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function xmlText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** For a `.cmd` file. A Windows path cannot contain a double quote. */
export function batchWord(text: string): string {
  return `"${text.replaceAll('%', '%%')}"`;
}

/** `cmd` reads a script in the console's code page, which would garble a path such as `C:\Users\Zoë`. */
export function batchText(lines: string[]): string {
  const codePage = /\P{ASCII}/u.test(lines.join('')) ? ['chcp 65001 >nul'] : [];
  return ['@echo off', ...codePage, ...lines, ''].join('\r\n');
}
