import fs from 'node:fs';
import type { Context } from '../context';

/** `a/b` is a folder if there is one, and otherwise GitHub's. The engine knows no current folder. */
export function sourceFrom({ absolute }: Context, typed: string): string {
  const isFolder = /^\.{1,2}([/\\]|$)/.test(typed) || (typed !== '' && fs.existsSync(absolute(typed)));
  return isFolder ? absolute(typed) : typed;
}

export const ALLOW_RISKY: [string, string] = ['--allow-risky', 'accept a skill whose risk score is high'];
