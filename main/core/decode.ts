import { isAscii, isUtf8, transcode } from 'node:buffer';

/** The same as `bytes.toString()`, which is slow from the first character outside ASCII. */
export function decoded(bytes: Buffer): string {
  if (isAscii(bytes)) return bytes.toString('latin1');
  return isUtf8(bytes) ? transcode(bytes, 'utf8', 'utf16le').toString('utf16le') : bytes.toString();
}
