// What an expression gives for a batch: the lists of a column, and a function for the values in them.
// A value is computed only when it is asked for, so `len` reads none.
import { descend, type Batch, type Column, type Level } from '../../columns/batch.js';
import { isFloat, type Dtype } from '../../columns/dtype.js';
import { IntList } from '../../columns/values.js';
import { countUp } from '../../columns/vectors.js';
import { numbersOf } from '../../values/cast.js';
import { valueReader } from '../../values/cell.js';
import type { Fail } from '../kind.js';
import type { Scalar } from './parse.js';

export interface Vector {
  levels: Level[];
  at: (index: number) => Scalar | null;
}

export interface Rows {
  batch: Batch;
  fail: Fail;
  firstRow: number;
}

/** A checked part of an expression. A column that has no values to show its type is `any`. */
export interface Term {
  type: 'integer' | 'float' | 'text' | 'bytes' | 'bool' | 'any';
  rank: number;
  /** How a message names it. */
  text: string;
  constant?: Scalar;
  /** It is a constant in the brackets after `in`. */
  isListed?: boolean;
  /** The dtype of the column whose own values it gives. */
  dtype?: Dtype;
  evaluate: (rows: Rows) => Vector;
}

export function vectorOf({ levels, valid, values }: Column): Vector {
  let read: ((index: number) => Scalar) | undefined;
  const makeReader = (): ((index: number) => Scalar) => {
    const { dtype, offsets } = values;
    // Bytes are only measured, so a character for each will do.
    if (dtype === 'bytes') return (index) => ' '.repeat(offsets![index + 1]! - offsets![index]!);
    if (!isFloat(dtype) && dtype !== 'int32')
      return valueReader(values) as (index: number) => Scalar;
    const numbers = numbersOf(values, dtype === 'float32' || dtype === 'int32' ? dtype : 'float64');
    return (index) => numbers[index]!;
  };
  return { levels, at: (index) => (valid?.[index] === 0 ? null : (read ??= makeReader())(index)) };
}

/** The values of one row, on all its axes. */
export function valueRange({ levels }: Vector, row: number): [start: number, end: number] {
  return [descend(levels, row, 0, levels.length), descend(levels, row + 1, 0, levels.length)];
}

/**
 * Pairs two vectors item by item. One with fewer axes repeats over the other's inner lists. Where
 * either has a null list so has the result, and lists of different lengths make the row a bad one.
 */
export function pairUp(
  a: Vector,
  b: Vector,
  rowCount: number,
  onUneven: (row: number, lengths: [number, number]) => void,
): { levels: Level[]; left: Int32Array; right: Int32Array } {
  // For each item of the current level: its row, and its place in `a` and in `b`.
  let places = [0, 1, 2].map(() => countUp(rowCount)) as [Int32Array, Int32Array, Int32Array];
  const levels = Array.from(
    { length: Math.max(a.levels.length, b.levels.length) },
    (_, depth): Level => {
      const [rows, left, right] = places;
      const [ours, theirs] = [a.levels[depth], b.levels[depth]];
      const next = [new IntList(), new IntList(), new IntList()] as const;
      const offsets = new Int32Array(rows.length + 1);
      const valid = new Uint8Array(rows.length);
      for (let list = 0; list < rows.length; list++) {
        const [x, y] = [left[list]!, right[list]!];
        const ourLength = ours && ours.offsets[x + 1]! - ours.offsets[x]!;
        const theirLength = theirs && theirs.offsets[y + 1]! - theirs.offsets[y]!;
        const length = ourLength ?? theirLength!;
        const isNull = ours?.valid?.[x] === 0 || theirs?.valid?.[y] === 0;
        if (!isNull && length !== (theirLength ?? length))
          onUneven(rows[list]!, [length, theirLength!]);
        else if (!isNull) valid[list] = 1;
        for (let item = 0; valid[list] && item < length; item++) {
          next[0].push(rows[list]!);
          next[1].push(ours ? ours.offsets[x]! + item : x);
          next[2].push(theirs ? theirs.offsets[y]! + item : y);
        }
        offsets[list + 1] = next[0].length;
      }
      places = [next[0].toArray(), next[1].toArray(), next[2].toArray()];
      return { offsets, valid };
    },
  );
  return { levels, left: places[1], right: places[2] };
}
