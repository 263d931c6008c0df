// V8's defaults suit a server that runs hot for days.

const FLAGS = {
  /** It would let the heap grow to four times what is in use. */
  heavy: '--heap-growing-percent=25',
  /**
   * A heap that is sized for throughput leaves a process that mostly sleeps at twice the memory. The optimising compiler
   * keeps another 15 MB, and gains little in work that is mostly system calls.
   */
  daemon: '--heap-growing-percent=15 --semi-space-growth-factor=1 --no-opt',
  /**
   * Node 20 spends a third of a large check on compiling: it optimises code that the command ends too soon to gain from,
   * and makes bytecode of each pattern before it makes machine code. These flags differ between releases.
   */
  checks: process.versions.node.startsWith('20.') ? '--interrupt-budget=1000000 --regexp-tier-up-ticks=0' : undefined,
};

/** For the rest of the process. It voids the compiled form of Node's own modules, so short work loses by it. */
export async function tuneFor(work: keyof typeof FLAGS): Promise<void> {
  const flags = FLAGS[work];
  if (flags) (await import('node:v8')).setFlagsFromString(flags);
}
