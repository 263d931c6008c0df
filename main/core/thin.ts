interface Dated {
  version: string;
  /** Milliseconds. */
  at: number;
  origin: string;
}

/**
 * The versions that may go, most expendable first. One that was soon replaced goes before one that lasted, and the
 * older the sooner, so history grows sparse with age. Copies edited in a harness exist nowhere else and go last.
 */
export function expendable(entries: readonly Dated[], needed: Pick<ReadonlySet<string>, 'has'>, now: number): string[] {
  const last = [entries.at(-1), entries.findLast(({ origin }) => origin === 'library')].map((entry) => entry?.version);
  const worth = new Map<string, number>();
  entries.forEach(({ version, at, origin }, index) => {
    if (needed.has(version) || last.includes(version)) return;
    const lasted = ((entries[index + 1]?.at ?? now) - at) / Math.max(1, now - at);
    worth.set(version, Math.max(worth.get(version) ?? 0, lasted + (origin === 'library' ? 0 : 1)));
  });
  return [...worth].sort(([, a], [, b]) => a - b).map(([version]) => version);
}
