// What each row of a batch measures.
import { countByRow, validityAt, type Batch, type Outline } from '../columns/batch.js';

/** The length of an axis in a row that has no list there. */
export const NO_LIST = -1;

export interface AxisLengths {
  /** For each row, its longest list on this axis. */
  longest: Int32Array;
  /** The first row that holds lists of unequal lengths on this axis, or -1. */
  firstJagged: number;
}

/** How to take nulls: `empty` counts a null list as an empty one, and `dropped` marks rows to pass over. */
export interface NullReading {
  empty?: boolean;
  dropped?: Uint8Array;
}

/** Measures each axis. `onList` sees every list of the inner axes. */
export function measureAxes(
  { levels, shapes }: Outline,
  rows: number,
  { empty, dropped }: NullReading,
  onList?: (axis: number, row: number, length: number) => void,
): AxisLengths[] {
  let firsts: Int32Array | undefined;
  return levels.map(({ offsets, valid }, axis) => {
    const longest = new Int32Array(rows);
    let firstJagged = -1;
    for (let row = 0; row < rows; row++) {
      let most = NO_LIST;
      const end = dropped?.[row] ? 0 : firsts ? firsts[row + 1]! : row + 1;
      for (let list = firsts ? firsts[row]! : row; list < end; list++) {
        if (valid?.[list] === 0 && !empty) continue;
        const length = offsets[list + 1]! - offsets[list]!;
        if (most !== NO_LIST && length !== most && firstJagged < 0) firstJagged = row;
        if (length > most) most = length;
        if (firsts) onList?.(axis, row, length);
      }
      longest[row] =
        most === NO_LIST && shapes && !dropped?.[row] ? shapes[row * levels.length + axis]! : most;
    }
    firsts = firsts ? firsts.map((list) => offsets[list]!) : offsets;
    return { longest, firstJagged };
  });
}

/** For each row, its null lists on `level` or, one past the last level, its null values. */
export function countNulls(outline: Outline, rows: number, level: number): Int32Array | undefined {
  const valid = validityAt(outline, level);
  return valid && countByRow(outline, rows, level, (index) => valid[index] === 0);
}

/** A byte for each row: 1 where any column holds a null. Absent where none does. */
export function rowsWithNulls({ rows, columns }: Batch<Outline>): Uint8Array | undefined {
  let marks: Uint8Array | undefined;
  for (const column of columns) {
    for (let level = 0; level <= column.levels.length; level++) {
      countNulls(column, rows, level)?.forEach((count, row) => {
        if (count > 0) (marks ??= new Uint8Array(rows))[row] = 1;
      });
    }
  }
  return marks;
}
