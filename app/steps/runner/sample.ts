// Runs a step that chooses and orders the training rows. The other splits pass as they are.
import { TRAINING_SPLIT } from '../../base/conventions.js';
import { splitsOf, type Batch, type Column } from '../../columns/batch.js';
import { BitSet } from '../../columns/bit-set.js';
import type { Dataset } from '../../columns/dataset.js';
import { countUp } from '../../columns/vectors.js';
import { lookUpRows } from '../../spill/row-lookup.js';
import type { Job } from '../../system/job.js';
import { addRowBytes, keepRows } from '../../values/pick-rows.js';
import { PlaceColumns } from '../../values/place-columns.js';
import type { SampleRows } from '../kind.js';
import { SLICE_BYTES, type Bookkeeping } from './primitives.js';
import { soundRowsOf } from './split-rows.js';

async function* sampleTraining(
  step: SampleRows,
  input: Dataset,
  { account }: Bookkeeping,
  job: Job,
): AsyncGenerator<Batch> {
  const { given, count } = await soundRowsOf(input, TRAINING_SPLIT, step, account, job);
  if (count === 0) return;
  const chosen = step.sample(given);
  const isChosen = new BitSet(count);
  for (const row of chosen) isChosen.add(row);

  const places = new PlaceColumns();
  let [first, sizeBytes] = [0, 0];
  function* withPlaces(): Generator<Batch> {
    for (const batch of given.batches()) {
      const leftOut = countUp(batch.rows).filter((row) => !isChosen.has(first + row));
      account.drop(batch, leftOut, step.cause);
      first += batch.rows;
      const columns: Column[] = [...batch.columns, places.encode(batch)];
      const rowBytes = new Float64Array(batch.rows);
      for (const column of columns) addRowBytes(rowBytes, column);
      sizeBytes += rowBytes.reduce((sum, own) => sum + own, 0);
      yield { ...batch, columns };
    }
  }
  const rowsOf = (start: number, rows: number): Int32Array => chosen.subarray(start, start + rows);
  const lookup = await lookUpRows({ batches: withPlaces }, { count: chosen.length, rowsOf }, job);
  try {
    const most = Math.ceil((count * SLICE_BYTES) / sizeBytes);
    for (let start = 0; start < chosen.length; start += most) {
      const columns = await lookup.take(start, Math.min(most, chosen.length - start));
      yield { ...places.decode(columns.at(-1)!), columns: columns.slice(0, -1) };
    }
  } finally {
    lookup.close();
  }
}

export async function* sampleRows(
  step: SampleRows,
  input: Dataset,
  bookkeeping: Bookkeeping,
  job: Job,
): AsyncGenerator<Batch> {
  yield* sampleTraining(step, input, bookkeeping, job);
  const names = [...input.splitRows.keys()];
  for (const batch of input.batches()) {
    const splits = splitsOf(batch, names);
    const heldOut = countUp(batch.rows).filter((row) => names[splits[row]!] !== TRAINING_SPLIT);
    bookkeeping.account.rowsIn += heldOut.length;
    yield keepRows(batch, heldOut);
  }
}
