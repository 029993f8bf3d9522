/**
 * Has every key of `Settings`. config/advice.ts adds them by declaration merging, so that base/
 * imports nothing.
 */
export interface SettingsChange {}

/** A change of settings that resolves an error or a notice. */
export interface Fix {
  label: string;
  /**
   * `dtype`, `transform` and `verbatim` are added to the current values. A key that is set to
   * undefined goes back to its default.
   */
  change: SettingsChange;
  /** Steps to put before the others, as `--step` takes them. */
  firstSteps?: string[];
  /** Files to move into these splits. */
  holdOut?: Map<string, string[]>;
  /** Removes one column's entry from a setting or, without `column`, the entry for all columns. */
  forget?: { setting: 'dtype' | 'length' | 'padValue' | 'transform'; column?: string };
}

/** A mistake that the user can correct. Its message gives the place, the cause and the remedy. */
export abstract class HemlineError extends Error {
  /** The remedies that can be applied as a change of settings. */
  readonly fixes: Fix[];
  /** The index in `steps` of the step that failed. Only a window's session sets it. */
  declare step?: number;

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

/** The `cause` of an error about a column that the sources lack. `found` are those that they have. */
export class MissingColumn {
  readonly name: string;
  readonly found: readonly string[];

  constructor(name: string, found: readonly string[]) {
    this.name = name;
    this.found = found;
  }
}

/** An error as plain data, so that it can be sent between processes without loss. */
export interface Problem {
  /** A `crash` means that the job's process died, or that the connection to it was lost. */
  kind: 'mistake' | 'bug' | 'crash' | 'cancelled';
  message: string;
  fixes: Fix[];
  step?: HemlineError['step'];
}

export function problemOf(error: unknown): Problem {
  if (error instanceof HemlineError)
    return { kind: 'mistake', message: error.message, fixes: error.fixes, step: error.step };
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
