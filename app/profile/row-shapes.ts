// Measures the list lengths and the nulls in each row of a batch.
import {
  countByRow,
  itemsByRow,
  rowStarts,
  validityAt,
  type Batch,
  type Structure,
} from '../columns/batch.js';
import { evennessOf } from '../columns/even-level.js';
import { differences } from '../columns/vectors.js';

/** The length of an axis in a row that has no list there. */
export const NO_LIST = -1;

export interface AxisLengths {
  /** For each row, its longest list on this axis. */
  longest: Int32Array;
  /** The first row that holds lists of unequal lengths on this axis, or -1. */
  firstJagged: number;
  /**
   * On an inner axis, the length of every list. Row r has those from starts[r] to starts[r + 1].
   */
  lists?: { lengths: Int32Array; starts: Int32Array };
}

/**
 * How to treat nulls: `empty` counts a null list as an empty one, and `dropped` flags the rows to
 * ignore.
 */
export interface NullReading {
  empty?: boolean;
  dropped?: Uint8Array;
}

function longestByRow(lengths: Int32Array, starts: Int32Array): AxisLengths {
  const longest = new Int32Array(starts.length - 1);
  let firstJagged = -1;
  for (let row = 0; row < longest.length; row++) {
    let most = NO_LIST;
    for (let list = starts[row]!; list < starts[row + 1]!; list++) {
      const length = lengths[list]!;
      if (length === most || length === NO_LIST) continue;
      if (most !== NO_LIST && firstJagged < 0) firstJagged = row;
      if (length > most) most = length;
    }
    longest[row] = most;
  }
  return { longest, firstJagged, lists: { lengths, starts } };
}

/** Measures the first `axes`, or all of them. */
export function measureAxes(
  { levels, shapes }: Structure,
  rows: number,
  { empty, dropped }: NullReading,
  axes = levels.length,
): AxisLengths[] {
  return levels.slice(0, axes).map((level, axis) => {
    const even = evennessOf(level);
    if (even) {
      const longest = itemsByRow(levels, rows, axis).map((lists, row) =>
        lists > 0 && !dropped?.[row] ? even.length : NO_LIST,
      );
      return { longest, firstJagged: -1 };
    }
    const { offsets, valid } = level;
    const lengths = differences(offsets);
    const starts = axis > 0 ? rowStarts(levels, rows, axis) : undefined;
    if (!empty) valid?.forEach((isValid, list) => isValid || (lengths[list] = NO_LIST));
    dropped?.forEach(
      (isDropped, row) =>
        isDropped && lengths.fill(NO_LIST, starts?.[row] ?? row, starts?.[row + 1] ?? row + 1),
    );
    const measured = starts ? longestByRow(lengths, starts) : { longest: lengths, firstJagged: -1 };
    if (!shapes) return measured;
    for (let row = 0; row < rows; row++) {
      if (measured.longest[row] === NO_LIST && !dropped?.[row])
        measured.longest[row] = shapes[row * levels.length + axis]!;
    }
    return measured;
  });
}

/** For each row, its null lists on `level` or, one past the last level, its null values. */
export function countNulls(
  structure: Structure,
  rows: number,
  level: number,
): Int32Array | undefined {
  const valid = validityAt(structure, level);
  return valid && countByRow(structure, rows, level, (index) => valid[index] === 0);
}

/** A byte for each row: 1 where any column holds a null. Absent where none does. */
export function rowsWithNulls({ rows, columns }: Batch<Structure>): Uint8Array | undefined {
  let flags: Uint8Array | undefined;
  for (const column of columns) {
    for (let level = 0; level <= column.levels.length; level++) {
      countNulls(column, rows, level)?.forEach((count, row) => {
        if (count > 0) (flags ??= new Uint8Array(rows))[row] = 1;
      });
    }
  }
  return flags;
}
