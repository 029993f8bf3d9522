// Joins the rows of several batches into one.
import type { Column, Level } from '../columns/batch.js';
import { joinValues } from '../columns/builder.js';
import { isFloat } from '../columns/dtype.js';
import { castValues } from './cast.js';

function concatValidity(
  parts: readonly { valid?: Uint8Array; count: number }[],
): Uint8Array | undefined {
  if (parts.every(({ valid }) => !valid)) return undefined;
  return Buffer.concat(parts.map(({ valid, count }) => valid ?? new Uint8Array(count).fill(1)));
}

function concatLevels(levels: readonly Level[]): Level {
  const lists = levels.map(({ offsets, valid }) => ({ valid, count: offsets.length - 1 }));
  const joined = new Int32Array(lists.reduce((total, { count }) => total + count, 1));
  let at = 0;
  for (const { offsets } of levels) {
    const shift = joined[at]! - offsets[0]!;
    for (let list = 1; list < offsets.length; list++) joined[++at] = offsets[list]! + shift;
  }
  return { offsets: joined, valid: concatValidity(lists) };
}

/** The parts are of one column, although they may store its values in different dtypes. */
function concatRows(parts: readonly Column[]): Column {
  const [first] = parts as [Column];
  if (parts.length === 1) return first;
  const isAlike = parts.every(({ values }) => values.dtype === first.values.dtype);
  const stored = isAlike ? first.values.dtype : isFloat(first.dtype) ? 'float64' : first.dtype;
  const hasShapes = parts.every(({ shapes }) => shapes);
  return {
    name: first.name,
    dtype: first.dtype,
    levels: first.levels.map((_, depth) => concatLevels(parts.map(({ levels }) => levels[depth]!))),
    valid: concatValidity(parts.map(({ valid, values }) => ({ valid, count: values.length }))),
    values: joinValues(
      stored,
      parts.map(({ values }) => castValues(values, stored)),
    ),
    shapes: hasShapes ? Int32Array.from(parts.flatMap(({ shapes }) => [...shapes!])) : undefined,
  };
}

/** Each of `batches` has the same columns. */
export function concatColumns(batches: readonly { columns: readonly Column[] }[]): Column[] {
  return batches[0]!.columns.map((_, at) => concatRows(batches.map(({ columns }) => columns[at]!)));
}
