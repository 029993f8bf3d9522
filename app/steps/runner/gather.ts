// Runs a step that makes one row of several. It gets each split by itself, so none can leak into another.
import { splitsOf, type Batch } from '../../columns/batch.js';
import type { Dataset } from '../../columns/dataset.js';
import { countUp, placesOfSet } from '../../columns/vectors.js';
import { Spill } from '../../spill/spill.js';
import type { Job } from '../../system/job.js';
import { keepRows, pickPlaces, pickRows } from '../../values/pick-rows.js';
import type { GatherRows } from '../kind.js';
import { Faults } from './account.js';
import { rowsFrom, type Bookkeeping } from './primitives.js';

async function* gatherSplit(
  step: GatherRows,
  input: Dataset,
  split: number,
  { account, output }: Bookkeeping,
  job: Job,
): AsyncGenerator<Batch> {
  // The origins of the rows that the step has been given wait here, until a new row needs one.
  const origins = new Spill(false);
  async function* soundRows(): AsyncGenerator<Batch> {
    for (const all of input.batches()) {
      const splits = splitsOf(all, [...input.splitRows.keys()]);
      const own = keepRows(
        all,
        countUp(all.rows).filter((row) => splits[row] === split),
      );
      const faults = new Faults();
      step.check?.(own, faults.fail);
      account.rowsIn += own.rows;
      const batch = keepRows(own, placesOfSet(account.settle(own, faults)));
      await job.pause();
      if (batch.rows === 0) continue;
      origins.add({ ...batch, columns: [] });
      yield batch;
    }
  }

  try {
    // `current` has the origins of the rows from `start` to before `end`.
    let current: Batch | undefined;
    let [next, start, end] = [0, 0, 0];
    for await (const { columns, firstRows } of step.gather(soundRows())) {
      for (let from = 0, to = 0; from < firstRows.length; from = to) {
        while (firstRows[from]! >= end) {
          current = { ...origins.read(next++, false), columns: [] };
          [start, end] = [end, end + current.rows];
        }
        while (to < firstRows.length && firstRows[to]! < end) to++;
        const rows = Int32Array.from(firstRows.subarray(from, to), (row) => row - start);
        const made = columns.map((column) => pickRows(column, rowsFrom(from, to - from)));
        yield { ...pickPlaces(current!, rows), columns: output.arrange([], made) };
      }
    }
  } finally {
    origins.close();
  }
}

export async function* gatherRows(
  step: GatherRows,
  input: Dataset,
  bookkeeping: Bookkeeping,
  job: Job,
): AsyncGenerator<Batch> {
  for (const [split, rows] of [...input.splitRows.values()].entries())
    if (rows > 0) yield* gatherSplit(step, input, split, bookkeeping, job);
}
