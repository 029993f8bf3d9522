// Lets a window keep rows between jobs, so that a change to the steps does not read the files again.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { Notice } from '../config/advice.js';
import { fingerprint } from '../config/forms.js';
import type { Config } from '../config/schema.js';
import { keysWhere } from '../config/settings/table.js';
import type { ReadNeeds } from '../sources/read.js';
import type { SourceFile } from '../sources/source.js';
import { SharedDataset } from '../spill/shared-dataset.js';
import type { Examples } from '../steps/applied.js';
import type { Checkpoints } from '../steps/checkpoints.js';
import type { Division } from '../steps/division.js';
import type { StepView } from '../steps/run.js';
import { freeBytes } from '../system/free-space.js';
import type { Job } from '../system/job.js';

export interface OpenNeeds extends Pick<
  ReadNeeds,
  'values' | 'rows' | 'memoryBytes' | 'onRows' | 'sink' | 'share'
> {
  cache?: RowCache;
  /** Images then have the shapes that their headers state, and no values. */
  skipsPixels?: boolean;
  /** The steps get at most this many rows, from the start of the files. */
  sampleRows?: number;
  /** Hears of each step that must run, because the cache lacks its rows. */
  onStep?: Checkpoints['onStep'];
  /** Given, with its `share`, where the job is one of several parts. */
  division?: Division;
  /** It needs a cache. */
  view?: StepView;
}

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

interface Entry {
  key: string;
  shared: SharedDataset<Examples>;
  notices: Notice[];
}

/** Slot 0 holds the rows as they were read, and slot n the rows after n steps. */
export class RowCache {
  readonly #slots = new Map<number, Entry>();
  /** The rows that are being made, by their keys. The promises never reject. */
  readonly #making = new Map<string, Promise<unknown>>();
  /** The free space for temporary files once the rows had been read. */
  #roomBytes = Infinity;

  /**
   * The rows under `key`, with the notices that making them gave. They are made anew unless `holds`
   * accepts the kept ones. The caller closes the result.
   */
  async rows(
    slot: number,
    key: string,
    job: Job,
    make: () => Promise<Examples>,
    holds: (rows: Examples) => boolean = () => true,
  ): Promise<Examples> {
    while (this.#making.has(key)) await this.#making.get(key);
    job.checkStop();
    const kept = this.#slots.get(slot);
    const rows = kept?.key === key && kept.shared.open();
    if (rows && holds(rows)) {
      for (const notice of kept.notices) job.notice(notice);
      return rows;
    }
    if (rows) rows.close();
    // All else was made from the rows that were read.
    if (slot === 0) this.clear();
    const made = this.#fill(slot, key, job, make).finally(() => this.#making.delete(key));
    this.#making.set(key, Promise.allSettled([made]));
    return made;
  }

  /** Frees the rows that came after more than `steps` steps. */
  keepUpTo(steps: number): void {
    this.#release((slot) => slot > steps);
  }

  /** Rows that are still open somewhere stay until they are closed. */
  clear(): void {
    this.#release(() => true);
  }

  async #fill(
    slot: number,
    key: string,
    job: Job,
    make: () => Promise<Examples>,
  ): Promise<Examples> {
    const before = job.advice.length;
    const shared = new SharedDataset(await make());
    const free = freeBytes(tmpdir());
    if (slot === 0) this.#roomBytes = free;
    // Once half the room has gone, the rows after the other steps make way. They can be made again.
    const isTight = free < this.#roomBytes / 2;
    this.#release((other) => other === slot || (isTight && other > 0));
    this.#slots.set(slot, { key, shared, notices: job.advice.slice(before) });
    return shared.open();
  }

  #release(isUnwanted: (slot: number) => boolean): void {
    for (const [slot, { shared }] of this.#slots) {
      if (!isUnwanted(slot)) continue;
      shared.release();
      this.#slots.delete(slot);
    }
  }
}
