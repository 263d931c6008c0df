// An item's key. A library skill's is its name in NFC and lower case. Any other starts with its producer's name and a slash.
import { nameKey } from '../../shared/text';

export const isLibraryKey = (key: string): boolean => !key.includes('/');

export const sharedKey = (project: string, name: string): string => `shared/${project}/${nameKey(name)}`;
export const projectOfKey = (key: string): string => key.slice('shared/'.length, key.lastIndexOf('/'));

/** As a dirty key, it says that some harness's own settings have changed. */
export const SWITCHES = 'switch/';

export const excludeKey = (file: string): string => `exclude/${file}`;
