/** How a harness with no skills folder is given a file. */
interface IndexReader {
  /** The command line, up to the file's path. It expands `~` itself. */
  start: string;
  /** What its user types to add a file to the conversation. */
  load: string;
}

/** By harness id. From Aider-AI/aider at 5dc9490bb, aider/main.py and aider/commands.py. */
export const INDEX_READERS: ReadonlyMap<string, IndexReader> = new Map([
  ['aider', { start: 'aider --read', load: '/read-only' }],
]);
