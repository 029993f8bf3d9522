// Cuts a batch's records into the pieces of work that threads encode.
import { rowStarts, type Column } from '../columns/batch.js';
import { countUp, orderByGroup, pick } from '../columns/vectors.js';
import type { Routes } from '../plan/route.js';
import { strategyFor } from '../plan/strategies/list.js';
import { cellsOf, paddedShape, type Plan } from '../plan/types.js';

/** The cells in a slice, which bounds memory however much padding there is. */
export const SLICE_CELLS = 2 ** 20;
/** About what a feature's key and headers cost, in cells. */
const COLUMN_CELLS = 16;
/** Each column has a fixed overhead per slice, so slices are larger if there are many columns. */
const LEAST_CELLS_PER_COLUMN = 2 ** 13;

function addSizes(cells: Float64Array, starts: Int32Array, share: number): void {
  for (let row = 0; row < cells.length; row++)
    cells[row]! += (starts[row + 1]! - starts[row]!) * share;
}

/** Adds each row's own size. Strings count by their bytes, since one may be a whole image. */
function addRowCells(cells: Float64Array, { levels, values: { offsets } }: Column): void {
  const starts = rowStarts(levels, cells.length, levels.length);
  addSizes(cells, starts, 1);
  if (offsets) addSizes(cells, pick(offsets, starts), 1 / 4);
}

function sliceEnd(
  order: Int32Array,
  start: number,
  { rows, buckets }: Routes,
  rowCells: Float64Array,
  bucketCells: Float64Array,
  most: number,
): number {
  let end = start;
  for (let cells = 0; end < order.length && cells < most; end++)
    cells += bucketCells[buckets[order[end]!]!]! + rowCells[rows[order[end]!]!]!;
  return end;
}

/**
 * Sorts the records by stream and cuts them into slices. Each slice holds indices into `routes`.
 */
export function sliceRecords(
  plan: Plan,
  columns: readonly Column[],
  rows: number,
  routes: Routes,
  streams: Int32Array,
): Int32Array[] {
  const ragged = !strategyFor(plan).pads || plan.store === 'compact';
  const bucketCells = Float64Array.from(plan.buckets, (bucket) =>
    plan.columns.reduce(
      (sum, column) => sum + COLUMN_CELLS + (ragged ? 0 : cellsOf(paddedShape(column, bucket))),
      0,
    ),
  );
  const rowCells = new Float64Array(rows);
  for (const column of columns) if (ragged || column.values.offsets) addRowCells(rowCells, column);
  const count = plan.splits.length * plan.buckets.length;
  const order = count > 1 ? orderByGroup(streams, count) : countUp(routes.count);
  const most = Math.max(SLICE_CELLS, Math.min(columns.length, 1000) * LEAST_CELLS_PER_COLUMN);
  const slices: Int32Array[] = [];
  for (let start = 0; start < order.length; start += slices.at(-1)!.length)
    slices.push(order.subarray(start, sliceEnd(order, start, routes, rowCells, bucketCells, most)));
  return slices;
}
