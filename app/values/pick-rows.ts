// Selects rows of a batch by index, in any order and with repeats.
import {
  CATEGORY_SETTINGS,
  rowStarts,
  type Batch,
  type Column,
  type Structure,
} from '../columns/batch.js';
import { sizeBytes } from '../columns/dtype.js';
import { originOfRows } from '../columns/origin.js';
import { bytesOf, type Values } from '../columns/values.js';
import { countUp, differences, pick, runningSums } from '../columns/vectors.js';
import { pickPieces, piecesOf } from './pieces.js';

function pickInts(numbers: Int32Array, starts: Int32Array, rows: Int32Array): Int32Array {
  return new Int32Array(pickPieces(piecesOf(numbers, starts, 4), rows).bytes.buffer);
}

function pickValidity(
  valid: Uint8Array | undefined,
  starts: Int32Array,
  rows: Int32Array,
): Uint8Array | undefined {
  const picked = valid && pickPieces(piecesOf(valid, starts, 1), rows).bytes;
  return picked?.includes(0) ? picked : undefined;
}

function pickValues(
  { dtype, data, offsets }: Values,
  starts: Int32Array,
  rows: Int32Array,
): Values {
  if (!offsets) {
    const { bytes } = pickPieces(piecesOf(data, starts, sizeBytes(dtype)), rows);
    return { dtype, length: bytes.length / sizeBytes(dtype), data: bytes };
  }
  const sizes = pickInts(differences(offsets), starts, rows);
  const { bytes } = pickPieces(piecesOf(data, pick(offsets, starts), 1), rows);
  return { dtype, length: sizes.length, data: bytes, offsets: runningSums(sizes) };
}

/** A fast path for one number in each row. Undefined unless they are aligned 32-bit words. */
function pickScalars({ dtype, data, offsets }: Values, rows: Int32Array): Values | undefined {
  if (offsets || sizeBytes(dtype) % 4 !== 0 || data.byteOffset % 4 !== 0) return undefined;
  const words = new Int32Array(data.buffer, data.byteOffset, data.length / 4);
  const width = sizeBytes(dtype) / 4;
  const picked = new Int32Array(rows.length * width);
  for (let word = 0; word < width; word++)
    for (let at = 0; at < rows.length; at++)
      picked[at * width + word] = words[rows[at]! * width + word]!;
  return { dtype, length: rows.length, data: bytesOf(picked) };
}

function rowCountOf({ levels, values }: Column): number {
  return levels[0] ? levels[0].offsets.length - 1 : values.length;
}

export function pickRows(column: Column, rows: Int32Array): Column {
  const { levels, valid, values, shapes } = column;
  const scalars = levels.length === 0 && !valid && pickScalars(values, rows);
  if (scalars) return { ...column, values: scalars };
  const count = rowCountOf(column);
  const valueStarts = rowStarts(levels, count, levels.length);
  return {
    ...column,
    levels: levels.map((level, depth) => {
      const starts = rowStarts(levels, count, depth);
      return {
        offsets: runningSums(pickInts(differences(level.offsets), starts, rows)),
        valid: pickValidity(level.valid, starts, rows),
      };
    }),
    valid: pickValidity(valid, valueStarts, rows),
    values: pickValues(values, valueStarts, rows),
    shapes: shapes && pickInts(shapes, countUp(count + 1, levels.length), rows),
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
  const starts = rowStarts(levels, totals.length, levels.length);
  const valueBytes = values.offsets ? 4 : sizeBytes(values.dtype);
  for (let row = 0; row < totals.length; row++) {
    const [start, end] = [starts[row]!, starts[row + 1]!];
    const textBytes = values.offsets ? values.offsets[end]! - values.offsets[start]! : 0;
    totals[row]! += 4 * levels.length + (end - start) * valueBytes + textBytes;
  }
}
