// A mention together with what it means, and the file that holds it.
import type { RealFile } from '../source-listing';
import type { Mention, Text } from './mentions';
import type { Target } from './targets';

export interface Reference {
  mention: Mention;
  target: Target;
  /** The skill's own Markdown, brought Markdown, or anything else. */
  heldBy: 'instructions' | 'page' | 'script';
}

/** A file that names others. `own` is its path in the skill, unless it is brought. */
export interface Citing {
  own?: string;
  file: RealFile;
  text: Text;
  references: Reference[];
}
