import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { UsageError } from '../base/errors.js';

/** Whether it starts as gs://bucket or dbfs:/data does. One letter before the colon is a drive on Windows. */
export function isAddress(given: string): boolean {
  return /^[a-z][a-z\d+.-]+:\//i.test(given);
}

/** A shell expands a leading ~, but not in quotes, in a pipeline, or after = or a colon. */
export function withHome(given: string): string {
  return /^~($|[/\\])/.test(given) ? path.join(homedir(), given.slice(1)) : given;
}

/** The path or its nearest ancestor that exists. On a Windows drive that is not there, none does. */
export function nearestExisting(given: string): string | undefined {
  const absolute = path.resolve(given);
  if (existsSync(absolute)) return absolute;
  return absolute === path.dirname(absolute) ? undefined : nearestExisting(path.dirname(absolute));
}

/** The place on this machine that an output goes to. */
export function outputPath(given: string): string {
  if (isAddress(given))
    throw new UsageError(
      `${given} is an address, and Hemline writes only to this machine's disks. Write to a local folder or a mounted bucket, and copy it there afterwards.`,
    );
  return withHome(given);
}

/** The place on this machine that an input comes from. A folder that is really named ~ is kept. */
export function inputPath(given: string): string {
  return existsSync(given) ? given : withHome(given);
}
