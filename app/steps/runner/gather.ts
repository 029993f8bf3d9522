// Runs a step that makes one row of several. It gets each split by itself, so none can leak into another.
import type { Batch, Structure } from '../../columns/batch.js';
import { BitSet } from '../../columns/bit-set.js';
import { countRows, type Dataset } from '../../columns/dataset.js';
import { placeOf } from '../../columns/origin.js';
import { countUp } from '../../columns/vectors.js';
import type { Job } from '../../system/job.js';
import { keepRows, pickPlaces, pickRanges } from '../../values/pick-rows.js';
import type { GatherRows, RowsOfSplit } from '../kind.js';
import { Faults } from './account.js';
import type { Bookkeeping } from './primitives.js';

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

async function* gatherSplit(
  step: GatherRows,
  input: Dataset,
  split: string,
  { account, output }: Bookkeeping,
  job: Job,
): AsyncGenerator<Batch> {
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
  if (count === 0) return;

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
  const origins = sound.within(input.structures());
  // `current` has the origins of the rows from `start` to before `end`.
  let current: { batch: Batch<Structure>; rows: Int32Array } | undefined;
  let [start, end] = [0, 0];
  for await (const { columns, firstRows } of step.gather(given)) {
    for (let from = 0, to = 0; from < firstRows.length; from = to) {
      while (firstRows[from]! >= end) {
        current = origins.next().value as typeof current;
        [start, end] = [end, end + current!.rows.length];
      }
      while (to < firstRows.length && firstRows[to]! < end) to++;
      const { batch, rows } = current!;
      const places = Int32Array.from(firstRows.subarray(from, to), (row) => rows[row - start]!);
      const made =
        places.length === firstRows.length
          ? columns
          : columns.map((column) => pickRanges(column, Int32Array.of(from), Int32Array.of(to)));
      yield { ...pickPlaces(batch, places), columns: output.arrange([], made) };
    }
  }
}

export async function* gatherRows(
  step: GatherRows,
  input: Dataset,
  bookkeeping: Bookkeeping,
  job: Job,
): AsyncGenerator<Batch> {
  for (const split of input.splitRows.keys())
    yield* gatherSplit(step, input, split, bookkeeping, job);
}
