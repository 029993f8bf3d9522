// The rows of one split, for a step that looks at all of them at once.
import type { Batch, Structure } from '../../columns/batch.js';
import { BitSet } from '../../columns/bit-set.js';
import { countRows, type Dataset } from '../../columns/dataset.js';
import { placeOf } from '../../columns/origin.js';
import { countUp } from '../../columns/vectors.js';
import type { Job } from '../../system/job.js';
import { keepRows } from '../../values/pick-rows.js';
import type { GatherRows, RowsOfSplit } from '../kind.js';
import { Faults, type RowAccount } from './account.js';

/** The rows of one split, without those that have been found to be bad. */
class SoundRows {
  readonly #name: string;
  readonly #index: number;
  readonly #bad: BitSet;
  #hasBadRows = false;
  /** 0, 1, 2 and so on, for the batches whose rows all count. */
  #numbers = countUp(0);

  constructor(input: Dataset, name: string) {
    this.#name = name;
    this.#index = [...input.splitRows.keys()].indexOf(name);
    this.#bad = new BitSet(countRows(input));
  }

  /** `row` is a number among all the rows of the data set. */
  leaveOut(row: number): void {
    this.#hasBadRows = true;
    this.#bad.add(row);
  }

  /** The batches that have such rows, with their indices and the number of the batch's first row. */
  *within<Own extends Batch<Structure>>(
    batches: Iterable<Own>,
  ): Generator<{ batch: Own; rows: Int32Array; first: number }> {
    let end = 0;
    for (const batch of batches) {
      const first = (end += batch.rows) - batch.rows;
      if (this.#numbers.length < batch.rows) this.#numbers = countUp(batch.rows);
      let rows = this.#numbers.subarray(
        0,
        batch.splits || batch.split === this.#name ? batch.rows : 0,
      );
      if (batch.splits) rows = rows.filter((row) => batch.splits![row] === this.#index);
      if (this.#hasBadRows) rows = rows.filter((row) => !this.#bad.has(first + row));
      if (rows.length > 0) yield { batch, rows, first };
    }
  }
}

/** Has the step check the rows of a split, counts them, and gives those that are not bad. */
export async function soundRowsOf(
  input: Dataset,
  split: string,
  step: Pick<GatherRows, 'check'>,
  account: RowAccount,
  job: Job,
): Promise<{ sound: SoundRows; given: RowsOfSplit; count: number }> {
  const sound = new SoundRows(input, split);
  let count = 0;
  for (const { batch, rows, first } of sound.within(input.batches())) {
    const [own, faults] = [keepRows(batch, rows), new Faults()];
    step.check?.(own, faults.fail);
    account.settle(own, faults);
    for (const row of faults.byRow.keys()) sound.leaveOut(first + rows[row]!);
    account.rowsIn += own.rows;
    count += own.rows - faults.byRow.size;
    batch.free?.();
    await job.pause();
  }

  const given: RowsOfSplit = {
    columns: input.columns,
    splitRows: new Map([[split, count]]),
    *batches() {
      for (const { batch, rows } of sound.within(input.batches())) yield keepRows(batch, rows);
    },
    placeOf(row) {
      let before = 0;
      for (const { batch, rows } of sound.within(input.structures())) {
        if (row < before + rows.length) return placeOf(batch.origin, rows[row - before]!);
        before += rows.length;
      }
      throw new Error(`The split has no row ${row}`);
    },
  };
  return { sound, given, count };
}
