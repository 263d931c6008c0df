// Where content lives: a whole folder or file, or one part of a file that belongs to someone else.

export type Syntax = 'json' | 'toml' | 'yaml';

export type PartAddress =
  /** The value at a key. */
  | { at: 'entry'; path: string; syntax: Syntax; key: string[] }
  /** The member of the list at a key that equals `identity`, or with `by`, whose field of that name does. */
  | { at: 'member'; path: string; syntax: Syntax; key: string[]; identity: string; by?: string }
  /** The lines between two comments that name the marker. */
  | { at: 'block'; path: string; marker: string };

export type EntryAddress = Exclude<PartAddress, { at: 'block' }>;
export type Address = { at: 'folder' | 'file'; path: string } | PartAddress;

export function isPart(address: Address): address is PartAddress {
  return address.at !== 'folder' && address.at !== 'file';
}

/** Tells addresses apart. For a folder or a file it is the path. */
export function idOf(address: Address): string {
  if (!isPart(address)) return address.path;
  if (address.at === 'block') return `${address.path}#${address.marker}`;
  return `${address.path}#${JSON.stringify(address.at === 'member' ? [...address.key, [address.identity]] : address.key)}`;
}
