// Lets a window keep rows between jobs, so that a change to the steps does not read the files again.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import type { Notice } from '../config/advice.js';
import { fingerprint } from '../config/forms.js';
import type { Config } from '../config/schema.js';
import { keysWhere } from '../config/settings/table.js';
import type { ReadNeeds } from '../sources/read.js';
import type { SourceFile } from '../sources/source.js';
import { SharedDataset } from '../spill/shared-dataset.js';
import type { Examples } from '../steps/applied.js';
import type { Job } from '../system/job.js';

export interface OpenNeeds extends Pick<
  ReadNeeds,
  'values' | 'rows' | 'memoryBytes' | 'onRows' | 'sink'
> {
  cache?: RowCache;
  /** Images then have the shapes that their headers state, and no values. */
  skipsPixels?: boolean;
}

/** Each holds one data set, so the cache takes at most two copies of the data in temporary files. */
type Slot = 'read' | 'before the last step';

/** Changes when any of the files does. */
export function stampOf(files: readonly { path: string; split?: string }[]): string {
  const versions = files.map(({ path, split }) => {
    const { size, mtimeMs, ino } = statSync(path);
    return [path, split, size, mtimeMs, ino];
  });
  return createHash('sha256').update(fingerprint(versions)).digest('base64');
}

/** Equal for two readings that give the same rows. The files already show the effect of `split`. */
export function readingKeyOf(files: readonly SourceFile[], reading: Config): string {
  const keys = keysWhere(({ stage }) => stage === 'read').filter((key) => key !== 'split');
  const { length, steps } = reading;
  return fingerprint([
    stampOf(files),
    keys.map((key) => reading[key]),
    [...length.named.keys()],
    steps.length > 0,
  ]);
}

export class RowCache {
  readonly #slots = new Map<
    Slot,
    { key: string; shared: SharedDataset<Examples>; notices: Notice[] }
  >();

  /** The rows under `key`, with the notices that making them gave. The caller closes the result. */
  async rows(slot: Slot, key: string, job: Job, make: () => Promise<Examples>): Promise<Examples> {
    const kept = this.#slots.get(slot);
    if (kept?.key === key) {
      for (const notice of kept.notices) job.notice(notice);
      return kept.shared.open();
    }
    // All else was made from the rows that were read.
    if (slot === 'read') this.clear();
    const before = job.advice.length;
    const shared = new SharedDataset(await make());
    this.#slots.get(slot)?.shared.release();
    this.#slots.set(slot, { key, shared, notices: job.advice.slice(before) });
    return shared.open();
  }

  /** Rows that are still open somewhere stay until they are closed. */
  clear(): void {
    for (const { shared } of this.#slots.values()) shared.release();
    this.#slots.clear();
  }
}
