// Cuts a batch's records into the pieces of work that threads encode.
import { descend, type Column } from '../columns/batch.js';
import type { Routes } from '../plan/route.js';
import { cellsOf, paddedShape, type Plan } from '../plan/types.js';

/** The cells in a slice, which bounds memory however much padding there is. */
export const SLICE_CELLS = 2 ** 20;
/** About what a feature's key and headers cost, in cells. */
const COLUMN_CELLS = 16;

/** The records, in order within each split and bucket. */
function sortByShard(
  { count, splits, buckets }: Routes,
  splitCount: number,
  bucketCount: number,
): Int32Array {
  const next = new Int32Array(splitCount * bucketCount + 1);
  for (let record = 0; record < count; record++)
    next[splits[record]! * bucketCount + buckets[record]! + 1]!++;
  for (let stream = 1; stream < next.length; stream++) next[stream]! += next[stream - 1]!;
  const order = new Int32Array(count);
  for (let record = 0; record < count; record++)
    order[next[splits[record]! * bucketCount + buckets[record]!]!++] = record;
  return order;
}

/** Adds each row's own size. Strings count by their bytes, since one may be a whole image. */
function addRowCells(cells: Float64Array, { levels, values: { offsets } }: Column): void {
  for (let row = 0, start = 0; row < cells.length; row++) {
    const end = descend(levels, row + 1, 0, levels.length);
    cells[row]! += end - start + (offsets ? (offsets[end]! - offsets[start]!) / 4 : 0);
    start = end;
  }
}

function cutSlices(
  order: Int32Array,
  { rows, buckets }: Routes,
  rowCells: Float64Array,
  bucketCells: Float64Array,
): Int32Array[] {
  const slices: Int32Array[] = [];
  for (let start = 0, end = 0; start < order.length; start = end) {
    for (let cells = 0; end < order.length && cells < SLICE_CELLS; end++) {
      cells += bucketCells[buckets[order[end]!]!]! + rowCells[rows[order[end]!]!]!;
    }
    slices.push(order.subarray(start, end));
  }
  return slices;
}

/** Places in `routes`, sorted by the shard that they go to. */
export function sliceRecords(
  plan: Plan,
  columns: readonly Column[],
  rows: number,
  routes: Routes,
): Int32Array[] {
  const ragged = plan.strategy === 'ragged' || plan.store === 'compact';
  const bucketCells = Float64Array.from(plan.buckets, (bucket) =>
    plan.columns.reduce(
      (sum, column) => sum + COLUMN_CELLS + (ragged ? 0 : cellsOf(paddedShape(column, bucket))),
      0,
    ),
  );
  const rowCells = new Float64Array(rows);
  for (const column of columns) if (ragged || column.values.offsets) addRowCells(rowCells, column);
  return cutSlices(
    sortByShard(routes, plan.splits.length, plan.buckets.length),
    routes,
    rowCells,
    bucketCells,
  );
}
