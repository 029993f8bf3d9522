/** A mistake that the user can mend. Its message gives the place, the cause and the way out. */
export abstract class HemlineError extends Error {}

/** A fault in the data or the job. The command line exits with 1. */
export class DataError extends HemlineError {
  override name = 'DataError';
}

/** A wrong call or setting. The command line exits with 2. */
export class UsageError extends HemlineError {
  override name = 'UsageError';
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
