// The columns by whose values `sequence` and `join` match rows.
import { quoted } from '../base/wording.js';
import { columnIn, type Batch, type Column } from '../columns/batch.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { isFloat } from '../columns/dtype.js';
import { numbersOf } from '../values/cast.js';
import type { Fail } from './kind.js';

/**
 * Reports the rows whose single value is missing: null, NaN, or an empty cell of a table. `remedy`
 * is a sentence.
 */
export function checkPresent(
  { name, valid, values }: Column,
  { isFromCells }: ColumnInfo,
  fail: Fail,
  remedy: string,
): void {
  const missing = (row: number, how: string): void =>
    fail(row, `${quoted(name)} is ${how}. ${remedy}`);
  valid?.forEach((isValid, row) => isValid || missing(row, 'null'));
  const { offsets } = values;
  if (offsets && isFromCells) {
    for (let row = 0; row < values.length; row++)
      if (offsets[row] === offsets[row + 1]) missing(row, 'empty');
  } else if (isFloat(values.dtype)) {
    const numbers = numbersOf(values, 'float64');
    for (let row = 0; row < numbers.length; row++)
      if (Number.isNaN(numbers[row])) missing(row, 'NaN');
  }
}

export function checkKeys(batch: Batch, keys: readonly ColumnInfo[], fail: Fail): void {
  for (const key of keys)
    checkPresent(
      columnIn(batch, key.name),
      key,
      fail,
      'Give the row a key, or filter it out first.',
    );
}
