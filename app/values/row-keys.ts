// Rows as byte strings that are equal exactly where the rows' values are.
import { rowStarts, type Column } from '../columns/batch.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { isFloat, isInteger, sizeBytes, type Dtype } from '../columns/dtype.js';
import { fillNulls } from '../columns/take.js';
import { valuesOf, type Values } from '../columns/values.js';
import { countUp, differences, pick } from '../columns/vectors.js';
import { castValues, numbersOf, scalarOf } from './cast.js';
import { piecesOf, zipPieces, type Pieces } from './pieces.js';

/** Batches of one column may store their values in different dtypes, and a key needs one. */
function keyDtype({ dtype, range = [0, 0] }: ColumnInfo): Dtype {
  const fitsInt32 = range[0] >= -(2 ** 31) && range[1] < 2 ** 31;
  return isInteger(dtype) && sizeBytes(dtype) > 4 && fitsInt32 ? 'int32' : dtype;
}

/**
 * Makes equal values equal as bytes: nulls become 0 or '', -0 becomes 0, and all NaNs are alike.
 */
function canonicalValues({ values: stored, valid }: Column, info: ColumnInfo): Values {
  const blank = stored.offsets ? '' : 0;
  const values = valid ? fillNulls(stored, valid, scalarOf(stored.dtype, blank)) : stored;
  if (!isFloat(info.dtype)) return castValues(values, keyDtype(info));
  const dtype = info.dtype === 'float64' ? 'float64' : 'float32';
  const floats = numbersOf(values, dtype).slice();
  for (let at = 0; at < floats.length; at++)
    floats[at] = Number.isNaN(floats[at]) ? NaN : floats[at]! + 0;
  return valuesOf(dtype, floats);
}

/**
 * The parts of each row's key, for `zipPieces` to join. Every length comes before the items that it
 * counts, so no key is the start of another.
 */
export function keyParts(column: Column, info: ColumnInfo, rows: number): Pieces[] {
  const { levels, valid } = column;
  const listLengths = levels.map((level, depth) => {
    const lengths = differences(level.offsets);
    level.valid?.forEach((isValid, list) => isValid || (lengths[list] = -1));
    return piecesOf(lengths, rowStarts(levels, rows, depth), 4);
  });
  const starts = rowStarts(levels, rows, levels.length);
  const { dtype, length, data, offsets } = canonicalValues(column, info);
  const valueParts = offsets
    ? [piecesOf(differences(offsets), starts, 4), piecesOf(data, pick(offsets, starts), 1)]
    : [piecesOf(data, starts, sizeBytes(dtype))];
  // The last part is the validity, which distinguishes a null from a zero or an empty string.
  return [
    ...listLengths,
    ...valueParts,
    piecesOf(valid ?? new Uint8Array(length).fill(1), starts, 1),
  ];
}

/** Whole keys. Those of one column of single values are its values, and `valid` marks its nulls. */
export function keysOf(
  columns: readonly Column[],
  infos: readonly ColumnInfo[],
  rows: number,
): { keys: Pieces; valid?: Uint8Array } {
  if (columns.length > 1 || infos[0]!.rank > 0)
    return { keys: zipPieces(columns.flatMap((own, at) => keyParts(own, infos[at]!, rows))) };
  const { dtype, data, offsets } = canonicalValues(columns[0]!, infos[0]!);
  const keys = piecesOf(data, offsets ?? countUp(rows + 1, sizeBytes(dtype)), 1);
  return { keys, valid: columns[0]!.valid };
}
