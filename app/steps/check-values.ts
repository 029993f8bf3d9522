// Reports the rows that hold a value which a step cannot use.
import { descend, type Structure } from '../columns/batch.js';
import type { Fail } from './kind.js';

/** Fails each row that has a bad value once, with the `problem` of its first bad value. */
export function checkValues(
  { levels }: Structure,
  rows: number,
  fail: Fail,
  isBad: (index: number) => boolean,
  problem: (index: number) => string,
): void {
  for (let row = 0, index = 0; row < rows; row++) {
    const end = descend(levels, row + 1, 0, levels.length);
    while (index < end && !isBad(index)) index++;
    if (index < end) fail(row, problem(index));
    index = end;
  }
}
