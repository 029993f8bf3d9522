/** Has every key of `Settings`. config/advice.ts declares them, so that base/ imports nothing. */
export interface SettingsChange {}

/** A change of settings that answers a message. */
export interface Fix {
  label: string;
  /** Its `dtype`, `transform` and `verbatim` add to the current ones, and an undefined key is reset. */
  change: SettingsChange;
  /** One column's entry to take out of a setting; without a column, the entry for all. */
  forget?: { setting: 'dtype' | 'padValue' | 'transform'; column?: string };
}

/** A mistake that the user can mend. Its message gives the place, the cause and the way out. */
export abstract class HemlineError extends Error {
  /** The ways out that are a change of settings. */
  readonly fixes: Fix[];

  constructor(message?: string, options?: ErrorOptions & { fixes?: Fix[] }) {
    super(message, options);
    this.fixes = options?.fixes ?? [];
  }
}

/** A fault in the data or the job. The command line exits with 1. */
export class DataError extends HemlineError {
  override name = 'DataError';
}

/** A wrong call or setting. The command line exits with 2. */
export class UsageError extends HemlineError {
  override name = 'UsageError';
}

/** An error as plain data, which passes between processes whole. */
export interface Problem {
  /** A `crash` is the end of the job's process, or of the connection to it. */
  kind: 'mistake' | 'bug' | 'crash' | 'cancelled';
  message: string;
  fixes: Fix[];
}

export function problemOf(error: unknown): Problem {
  if (error instanceof HemlineError)
    return { kind: 'mistake', message: error.message, fixes: error.fixes };
  if (error instanceof Error && error.name === 'AbortError')
    return { kind: 'cancelled', message: 'Cancelled.', fixes: [] };
  const message = (error instanceof Error && error.stack) || String(error);
  return { kind: 'bug', message, fixes: [] };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The first line of another program's message, to quote inside one of ours. */
export function reasonOf(error: unknown): string {
  return messageOf(error).split('\n')[0]!;
}

/** The code of an operating system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string'
    ? error.code
    : undefined;
}
