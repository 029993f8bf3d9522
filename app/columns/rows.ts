// Some rows of a column, or one row as a tensor.
import { descend, itemsOfRow, type Column, type Structure } from './batch.js';
import type { Tensor } from './builder.js';
import { takeValidity, takeValues, type Ranges } from './take.js';
import { IntList, type Values } from './values.js';

export function takeRows<Part extends Structure & { values: Values }>(
  column: Part,
  rows: Ranges,
): Part {
  const rank = column.levels.length;
  let ranges = rows;
  const levels = column.levels.map(({ offsets, valid }) => {
    const ends = new IntList();
    let total = 0;
    ends.push(0);
    for (const [start, end] of ranges) {
      for (let list = start; list < end; list++)
        ends.push((total += offsets[list + 1]! - offsets[list]!));
    }
    const level = { offsets: ends.toArray(), valid: takeValidity(valid, ranges) };
    ranges = ranges.map(([start, end]) => [offsets[start]!, offsets[end]!]);
    return level;
  });
  const { shapes } = column;
  return {
    ...column,
    levels,
    valid: takeValidity(column.valid, ranges),
    values: takeValues(column.values, ranges),
    shapes:
      shapes &&
      Int32Array.from(
        rows.flatMap(([start, end]) => [...shapes.subarray(start * rank, end * rank)]),
      ),
  };
}

export function isNullRow({ levels, valid }: Structure, row: number): boolean {
  return (levels[0] ? levels[0].valid : valid)?.[row] === 0;
}

/** A non-null row as a tensor, or the reason why it cannot be one. */
export function tensorAt(
  column: Column,
  row: number,
): Tensor | 'holds nulls' | 'holds lists of unequal lengths' {
  const { levels, shapes, values } = column;
  const shape: number[] = [];
  for (const [axis, { offsets, valid }] of levels.entries()) {
    const [first, lists] = [descend(levels, row, 0, axis), itemsOfRow(levels, row, axis)];
    if (valid?.subarray(first, first + lists).includes(0)) return 'holds nulls';
    const length =
      lists > 0
        ? offsets[first + 1]! - offsets[first]!
        : Math.max(0, shapes?.[row * levels.length + axis] ?? 0);
    for (let list = first; list < first + lists; list++)
      if (offsets[list + 1]! - offsets[list]! !== length) return 'holds lists of unequal lengths';
    shape.push(length);
  }
  const [start, end] = [
    descend(levels, row, 0, levels.length),
    descend(levels, row + 1, 0, levels.length),
  ];
  if (column.valid?.subarray(start, end).includes(0)) return 'holds nulls';
  return { shape, values: takeValues(values, [[start, end]]) };
}

/**
 * `shape` with its one unknown length filled in, or nothing where `cells` do not make that shape.
 */
export function fitShape(shape: readonly (number | null)[], cells: number): number[] | undefined {
  const known = shape.reduce<number>((product, length) => product * (length ?? 1), 1);
  const unknown = shape.filter((length) => length === null).length;
  if (unknown === 0) return known === cells ? (shape as number[]) : undefined;
  if (unknown > 1 || cells % known !== 0) return undefined;
  return shape.map((length) => length ?? cells / known);
}
