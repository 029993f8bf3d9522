// Selects rows of a batch by index, in any order and with repeats.
import {
  CATEGORY_SETTINGS,
  rowStarts,
  type Batch,
  type Column,
  type Structure,
} from '../columns/batch.js';
import { sizeBytes } from '../columns/dtype.js';
import { evenLevel, evennessOf } from '../columns/even-level.js';
import { originOfRows } from '../columns/origin.js';
import { bytesOf, type Values } from '../columns/values.js';
import { pick, plus, runningSums, sum } from '../columns/vectors.js';
import { native } from '../system/native.js';

/** Some items of one level: those from each of `starts` to before its end. */
interface ItemRanges {
  starts: Int32Array;
  ends: Int32Array;
}

function lengthsOf({ starts, ends }: ItemRanges): Int32Array {
  const lengths = new Int32Array(starts.length);
  for (let at = 0; at < starts.length; at++) lengths[at] = ends[at]! - starts[at]!;
  return lengths;
}

function pickBytes(bytes: Uint8Array, itemBytes: number, ranges: ItemRanges): Uint8Array {
  const picked = Buffer.allocUnsafeSlow(sum(lengthsOf(ranges)) * itemBytes);
  native().gatherRanges(bytes, itemBytes, ranges.starts, ranges.ends, picked);
  return picked;
}

function pickValidity(valid: Uint8Array | undefined, ranges: ItemRanges): Uint8Array | undefined {
  const picked = valid && pickBytes(valid, 1, ranges);
  return picked?.includes(0) ? picked : undefined;
}

/** The offsets that some lists or strings have once they lie end to end. */
function pickOffsets(offsets: Int32Array, ranges: ItemRanges): Int32Array {
  const { starts, ends } = ranges;
  const picked = new Int32Array(sum(lengthsOf(ranges)) + 1);
  for (let range = 0, at = 0; range < starts.length; range++) {
    const shift = picked[at]! - offsets[starts[range]!]!;
    for (let item = starts[range]!; item < ends[range]!; item++)
      picked[++at] = offsets[item + 1]! + shift;
  }
  return picked;
}

function itemsBelow(offsets: Int32Array, { starts, ends }: ItemRanges): ItemRanges {
  return { starts: pick(offsets, starts), ends: pick(offsets, ends) };
}

function pickValues({ dtype, data, offsets }: Values, ranges: ItemRanges): Values {
  if (!offsets) {
    const bytes = pickBytes(data, sizeBytes(dtype), ranges);
    return { dtype, length: bytes.length / sizeBytes(dtype), data: bytes };
  }
  const picked = pickOffsets(offsets, ranges);
  const bytes = pickBytes(data, 1, itemsBelow(offsets, ranges));
  return { dtype, length: picked.length - 1, data: bytes, offsets: picked };
}

/** The rows from each of `starts` to before its end. The work grows only with the result. */
export function pickRanges(column: Column, starts: Int32Array, ends: Int32Array): Column {
  const shapes =
    column.shapes && pickBytes(bytesOf(column.shapes), 4 * column.levels.length, { starts, ends });
  let ranges = { starts, ends };
  const levels = column.levels.map((own) => {
    const even = evennessOf(own);
    if (even) {
      const lists = sum(lengthsOf(ranges));
      const below = (places: Int32Array): Int32Array => places.map((place) => place * even.length);
      ranges = { starts: below(ranges.starts), ends: below(ranges.ends) };
      return evenLevel({ ...even, lists });
    }
    const { offsets, valid } = own;
    const level = { offsets: pickOffsets(offsets, ranges), valid: pickValidity(valid, ranges) };
    ranges = itemsBelow(offsets, ranges);
    return level;
  });
  return {
    ...column,
    levels,
    valid: pickValidity(column.valid, ranges),
    values: pickValues(column.values, ranges),
    shapes: shapes && new Int32Array(shapes.buffer),
  };
}

/** The items of all the rows' lists, each as a row. */
export function itemsOf(column: Column): Column {
  return { ...column, levels: column.levels.slice(1), shapes: undefined };
}

/** The rows as the items of lists with these offsets. */
export function listsOf(items: Column, offsets: Int32Array): Column {
  return { ...items, levels: [{ offsets }, ...items.levels], shapes: undefined };
}

/** A row for each part of a list. The parts are ranges among the items of all the rows. */
export function sliceLists(column: Column, starts: Int32Array, ends: Int32Array): Column {
  const offsets = runningSums(lengthsOf({ starts, ends }));
  return listsOf(pickRanges(itemsOf(column), starts, ends), offsets);
}

/** The same as `pick`, and several times as fast for many indices. */
export function pickMany(numbers: Int32Array, indices: Int32Array): Int32Array {
  return new Int32Array(pickItems(bytesOf(numbers), 4, indices).buffer);
}

function pickItems(bytes: Uint8Array, itemBytes: number, indices: Int32Array): Uint8Array {
  const picked = Buffer.allocUnsafeSlow(indices.length * itemBytes);
  native().gatherItems(bytes, itemBytes, indices, picked);
  return picked;
}

export function pickRows(column: Column, rows: Int32Array): Column {
  const { levels, valid, values } = column;
  if (levels.length > 0 || values.offsets) return pickRanges(column, rows, plus(rows, 1));
  const data = pickItems(values.data, sizeBytes(values.dtype), rows);
  const picked = valid && pickItems(valid, 1, rows);
  return {
    ...column,
    values: { dtype: values.dtype, length: rows.length, data },
    valid: picked?.includes(0) ? picked : undefined,
  };
}

/** Where some rows came from, with their splits and category codes, but without their columns. */
export function pickPlaces(batch: Batch<Structure>, rows: Int32Array): Omit<Batch, 'columns'> {
  const { split, splits, origin, codes } = batch;
  return {
    rows: rows.length,
    split,
    splits: splits && pick(splits, rows),
    origin: originOfRows(origin, rows),
    codes: Object.fromEntries(
      CATEGORY_SETTINGS.map((setting) => [setting, codes?.[setting] && pick(codes[setting], rows)]),
    ),
  };
}

/** `rows` must rise. */
export function keepRows(batch: Batch, rows: Int32Array): Batch {
  if (rows.length === batch.rows) return batch;
  return {
    ...pickPlaces(batch, rows),
    columns: batch.columns.map((column) => pickRows(column, rows)),
  };
}

/** Adds to `totals` about how many bytes each row takes in a column. */
export function addRowBytes(totals: Float64Array, { levels, values }: Column): void {
  const valueBytes = values.offsets ? 4 : sizeBytes(values.dtype);
  const starts = rowStarts(levels, totals.length, levels.length);
  for (let row = 0; row < totals.length; row++) {
    const [start, end] = [starts[row]!, starts[row + 1]!];
    const textBytes = values.offsets ? values.offsets[end]! - values.offsets[start]! : 0;
    totals[row]! += 4 * levels.length + (end - start) * valueBytes + textBytes;
  }
}
