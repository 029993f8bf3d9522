import { DataError } from '../base/errors.js';
import type { Plan } from '../plan/types.js';

/** The exports that pack rows by themselves, in Python, take only one group. */
export function refuseTwoGroups({ packing, dimensions }: Plan, kind: string): void {
  if (packing && dimensions.length > 1)
    throw new DataError(
      `The ${kind} export packs only one group, and this pipeline packs two. Convert it with hemline run, or choose --strategy bucket.`,
    );
}
