// Runs a step that makes one row of several. It gets each split by itself, so none can leak into another.
import type { Batch, Structure } from '../../columns/batch.js';
import type { Dataset } from '../../columns/dataset.js';
import type { Job } from '../../system/job.js';
import { pickPlaces, pickRanges } from '../../values/pick-rows.js';
import type { GatherRows } from '../kind.js';
import type { Bookkeeping } from './primitives.js';
import { soundRowsOf } from './split-rows.js';

async function* gatherSplit(
  step: GatherRows,
  input: Dataset,
  split: string,
  { account, output }: Bookkeeping,
  job: Job,
): AsyncGenerator<Batch> {
  const { sound, given, count } = await soundRowsOf(input, split, step, account, job);
  if (count === 0) return;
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
