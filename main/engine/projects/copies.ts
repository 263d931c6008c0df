import path from 'node:path';
import { LocalRule } from '../../core/local';
import type { Content } from '../../core/reconcile';
import { skillFileOf } from '../../core/tree';
import type { Host } from '../../disk/host';
import { type Listing, ruleForCopies, tryListing } from '../../disk/listing';
import { localRuleAt } from '../../disk/local-rules';
import { stampOf } from '../../disk/stamp';
import { scanTree } from '../../disk/tree';

/** A skill's folder without its bytes. */
export interface Copy extends Content {
  /** The real targets of the links in it. */
  links: string[];
  listing: Listing;
}

const MOST_KEPT = 20_000;
const known = new Map<string, { stamp: string | undefined; content: Content }>();

/** Every pass asks about every shared skill, so a folder is read only when its stamp changes. Throws `UnreadableTree`. */
export function copyAt(folder: string, host: Host, rule = localRuleAt(folder, host)): Copy {
  const copyOf = (content: Content, listing: Listing): Copy => ({
    ...content,
    links: [...listing.links.values()],
    listing,
  });
  const earlier = known.get(folder);
  const listed = earlier?.stamp && tryListing(folder, rule);
  if (listed && earlier.stamp === stampOf(listed)) return copyOf(earlier.content, listed);
  const { version, files, shape, stamp, ...listing } = scanTree(folder, host, rule);
  const content = {
    version,
    shape,
    files: new Map([...files].map(([file, { bytes: _bytes, ...entry }]) => [file, entry])),
  };
  if (known.size >= MOST_KEPT) known.clear();
  known.set(folder, { stamp, content });
  return copyOf(content, listing);
}

/** The rule for the slots of a project's skill, which may be gone. */
export function ruleForShared(source: string, host: Host): LocalRule {
  const rule = localRuleAt(source, host);
  const listing = tryListing(source, rule);
  return listing && skillFileOf(listing.stats) ? ruleForCopies(listing) : rule;
}

/** The folder, and those in it that held a file when it was last read. */
export function watchedFoldersOf(folder: string): string[] {
  const files = [...(known.get(folder)?.content.files.keys() ?? [])];
  return [folder, ...new Set(files.map((file) => path.join(folder, path.dirname(file))))];
}
