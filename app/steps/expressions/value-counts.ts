// How many rows have each value of some columns, for `count`.
import type { BitSet } from '../../columns/bit-set.js';
import { countRows, type Dataset } from '../../columns/dataset.js';
import { pick } from '../../columns/vectors.js';
import { distinctValues, type DistinctValues } from '../../spill/distinct-values.js';
import type { Job } from '../../system/job.js';

const ROWS_AT_ONCE = 2 ** 20;

export class ValueCounts {
  readonly #names: readonly string[];
  readonly #job: Job;
  readonly #columns = new Map<string, { distinct: DistinctValues; counts: Int32Array }>();
  #rows = 0;

  constructor(names: readonly string[], job: Job) {
    this.#names = names;
    this.#job = job;
  }

  get isNeeded(): boolean {
    return this.#names.length > 0;
  }

  async prepare(rows: Dataset): Promise<void> {
    this.#rows = countRows(rows);
    for (const name of this.#names) {
      const distinct = await distinctValues(rows, [name], this.#job);
      this.#columns.set(name, { distinct, counts: new Int32Array(distinct.count) });
    }
    await this.recount();
  }

  /** Counts again, without the rows whose numbers are in `removed`. */
  async recount(removed?: BitSet): Promise<void> {
    for (const { distinct, counts } of this.#columns.values()) {
      counts.fill(0);
      for (let first = 0; first < this.#rows; first += ROWS_AT_ONCE) {
        const codes = distinct.codesOf(first, Math.min(ROWS_AT_ONCE, this.#rows - first));
        for (let row = 0; row < codes.length; row++)
          if (!removed?.has(first + row)) counts[codes[row]!]!++;
        await this.#job.pause();
      }
    }
  }

  /** For some consecutive rows, how many rows have each one's value. */
  of(name: string, firstRow: number, rows: number): Int32Array {
    const { distinct, counts } = this.#columns.get(name)!;
    return pick(counts, distinct.codesOf(firstRow, rows));
  }

  close(): void {
    for (const { distinct } of this.#columns.values()) distinct.close();
  }
}
