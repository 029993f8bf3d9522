// Short previews of values and lists. Their cost does not grow with the length of a list.
import type { Column } from '../columns/batch.js';
import { isFloat } from '../columns/dtype.js';
import { takeValues } from '../columns/take.js';
import { castValues } from '../values/cast.js';
import { cellJson, valueReader, type Cell } from '../values/cell.js';

const LONGEST_VALUE = 200;

/** A value as it will be written. */
export function valueAt({ dtype, values, valid }: Column, index: number): Cell {
  if (valid?.[index] === 0) return null;
  const one = takeValues(values, [[index, index + 1]]);
  return valueReader(isFloat(dtype) ? castValues(one, dtype) : one)(0);
}

function shorten(value: Cell): string {
  if (value instanceof Uint8Array) return `<${value.length} bytes>`;
  if (typeof value !== 'string' || value.length <= LONGEST_VALUE) return cellJson(value);
  return `${cellJson(value.slice(0, LONGEST_VALUE)).slice(0, -1)}…`;
}

/** The item at `index` of a level, in little more than `maxCharacters` characters. */
export function itemText(
  column: Column,
  level: number,
  index: number,
  maxCharacters: number,
): string {
  const own = column.levels[level];
  if (!own) return shorten(valueAt(column, index));
  if (own.valid?.[index] === 0) return 'null';
  let text = '[';
  for (let item = own.offsets[index]!; item < own.offsets[index + 1]!; item++) {
    if (text.length > 1) text += ', ';
    if (text.length >= maxCharacters) return `${text}…]`;
    text += itemText(column, level + 1, item, maxCharacters - text.length);
  }
  return `${text}]`;
}
