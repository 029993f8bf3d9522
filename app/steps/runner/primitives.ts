// Runs the primitives that stream: each takes a batch at a time, and gives batches at once.
import type { Batch, Column } from '../../columns/batch.js';
import { IntList } from '../../columns/values.js';
import { countFrom, placesOfSet } from '../../columns/vectors.js';
import { addRowBytes, keepRows, pickPlaces, pickRows } from '../../values/pick-rows.js';
import type { DeclaredColumn } from '../column-names.js';
import type { ExpandRows, KeepRows, MapColumns } from '../kind.js';
import { Faults, type RowAccount } from './account.js';
import type { OutputColumns } from './output-columns.js';

export interface Bookkeeping {
  account: RowAccount;
  output: OutputColumns;
}

/** About how much a step makes at once. */
export const SLICE_BYTES = 2 ** 22;

/** One path may become an hour of audio, so slices start small and grow with what the step has made. */
class SliceSize {
  rows = 2;

  *slicesOf({ rows }: Batch): Generator<number> {
    for (let left = rows, next = 0; left > 0; left -= next)
      yield (next = Math.min(this.rows, left));
  }

  learn(rows: number, made: readonly Column[]): void {
    const bytes = made.reduce((total, { values }) => total + values.data.length, 0);
    this.rows = Math.max(
      1,
      Math.min(this.rows * 4, Math.floor((rows * SLICE_BYTES) / (bytes + rows))),
    );
  }
}

export async function* mapColumns(
  step: MapColumns,
  batches: AsyncIterable<Batch>,
  { account, output }: Bookkeeping,
): AsyncGenerator<Batch> {
  const size = new SliceSize();
  for await (const batch of batches) {
    let start = 0;
    for await (const rows of step.slicesOf?.(batch) ?? size.slicesOf(batch)) {
      const slice = keepRows(batch, countFrom(start, rows));
      const faults = new Faults();
      const made = await step.map(slice, faults.fail, account.rowsIn);
      size.learn(slice.rows, made);
      start += slice.rows;
      account.rowsIn += slice.rows;
      const mapped = { ...slice, columns: output.arrange(slice.columns, made) };
      yield keepRows(mapped, placesOfSet(account.settle(slice, faults)));
    }
  }
}

export async function* passColumns(
  batches: AsyncIterable<Batch>,
  { account, output }: Bookkeeping,
): AsyncGenerator<Batch> {
  for await (const batch of batches) {
    account.rowsIn += batch.rows;
    yield { ...batch, columns: output.arrange(batch.columns, []) };
  }
}

export async function* keepSomeRows(
  step: KeepRows,
  batches: AsyncIterable<Batch>,
  { account }: Bookkeeping,
): AsyncGenerator<Batch> {
  for await (const batch of batches) {
    const faults = new Faults();
    const wanted = step.keep(batch, faults.fail, account.rowsIn);
    const sound = account.settle(batch, faults);
    const kept = placesOfSet(sound.map((own, row) => own && wanted[row]!));
    for (const row of kept) sound[row] = 0;
    account.rowsIn += batch.rows;
    account.remove(batch, placesOfSet(sound), step.cause);
    yield keepRows(batch, kept);
  }
}

/** One row may give a million, each with a copy of its other columns, so they come in slices. */
export async function* expandRows(
  step: ExpandRows,
  batches: AsyncIterable<Batch>,
  { account, output }: Bookkeeping,
  declared: readonly DeclaredColumn[],
): AsyncGenerator<Batch> {
  const kept = new Map(declared.map((column) => [column.source, column]));
  const isReshaped = ({ name }: Column): boolean => kept.get(name)?.isReshaped === true;
  const repeats = (column: Column): boolean => kept.has(column.name) && !isReshaped(column);
  const size = new SliceSize();
  for await (const batch of batches) {
    const faults = new Faults();
    const expansion = await step.expand(batch, faults.fail);
    const sound = account.settle(batch, faults);
    const counts = expansion.counts.map((count, row) => (sound[row] ? count : 0));
    if (step.cause !== undefined)
      account.drop(
        batch,
        placesOfSet(sound.map((own, row) => Number(own && counts[row] === 0))),
        step.cause,
      );
    if (expansion.itemsCut) {
      const itemsCut = expansion.itemsCut.map((items, row) => (counts[row] ? items : 0));
      account.cut(batch.columns.filter(isReshaped), itemsCut);
    }
    const repeated = batch.columns.filter(repeats);
    const rowBytes = new Float64Array(batch.rows);
    for (const column of repeated) addRowBytes(rowBytes, column);

    const before = account.rowsIn;
    for (let [row, item] = [0, 0]; row < batch.rows;) {
      const [parentList, itemList] = [new IntList(), new IntList()];
      for (
        let bytes = 0;
        row < batch.rows && parentList.length < size.rows && bytes < SLICE_BYTES;
      ) {
        if (item < counts[row]!) {
          parentList.push(row);
          itemList.push(item++);
          bytes += rowBytes[row]!;
        }
        if (item === counts[row]) [row, item] = [row + 1, 0];
      }
      account.rowsIn = before + row;
      if (parentList.length === 0) break;
      const [parents, items] = [parentList.toArray(), itemList.toArray()];
      const made = expansion.columns(parents, items);
      size.learn(parents.length, made);
      const places = pickPlaces(batch, parents);
      places.origin.items = [...(places.origin.items ?? []), items.map((own) => own + 1)];
      const others = repeated.map((column) => pickRows(column, parents));
      yield { ...places, columns: output.arrange(others, made) };
    }
  }
}
