/** Something the person can put right. Its message says what happened, where, and what to do. Anything else is a bug. */
export class UserError extends Error {
  override readonly name = 'UserError';
  /** A sentence that names a command or an option. Only the command line shows it, so `message` must do without. */
  readonly advice?: string;

  constructor(message: string, options?: ErrorOptions & { advice?: string }) {
    super(message, options);
    this.advice = options?.advice;
  }
}

/** The system's code for a failed call, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
