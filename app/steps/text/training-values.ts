// What the steps that number labels and words have in common.
import { DataError } from '../../base/errors.js';
import { counted, listed, quoted } from '../../base/wording.js';
import { columnIn, descend, type Column } from '../../columns/batch.js';
import { KeyTable } from '../../spill/key-table.js';
import { native } from '../../system/native.js';
import { valueReader } from '../../values/cell.js';
import type { StepContext } from '../context.js';
import { piecesOfTexts, textsOf } from './value-table.js';

/** Visits the place of each value that is not null. `rows` has a byte for each row, which is 1 if it counts. */
export function eachPlace(
  { levels, valid }: Column,
  rows: Uint8Array,
  visit: (at: number, row: number) => void,
): void {
  for (let row = 0; row < rows.length; row++) {
    const end = rows[row] ? descend(levels, row + 1, 0, levels.length) : 0;
    for (let at = descend(levels, row, 0, levels.length); at < end; at++)
      if (valid?.[at] !== 0) visit(at, row);
  }
}

/** The same, with each value's text. */
export function eachValue(
  column: Column,
  rows: Uint8Array,
  visit: (text: string, at: number, row: number) => void,
): void {
  const valueAt = valueReader(column.values);
  eachPlace(column, rows, (at, row) => visit(String(valueAt(at)), at, row));
}

/** Each value's id, which is that of its last place if it has several. */
export function idsOfValues(values: readonly string[], first = 0): Map<string, number> {
  const ids = new Map<string, number>();
  values.forEach((value, at) => ids.set(value, first + at));
  return ids;
}

/**
 * The places of distinct values, in their order. Integers sort by their values, and all stand
 * together where "0" would among the other strings.
 */
function orderOf(values: readonly string[]): number[] {
  // The addon's order of bytes is nearly the right one, which leaves the sort little to do.
  const { bytes, offsets } = piecesOfTexts(values);
  const numbers = new Float64Array(values.length);
  values.forEach((text, at) => (numbers[at] = /^-?\d+$/.test(text) ? Number(text) : NaN));
  const keyOf = (at: number): string => (Number.isNaN(numbers[at]) ? values[at]! : '0');
  return Array.from(native().orderPieces(bytes, offsets)).toSorted((a, b) => {
    if (keyOf(a) !== keyOf(b)) return keyOf(a) < keyOf(b) ? -1 : 1;
    return numbers[a]! - numbers[b]! || (values[a]! < values[b]! ? -1 : 1);
  });
}

/**
 * The distinct values of these columns in the training split, in order or, `byFrequency`, with the
 * commonest first. Over `most` values is an error.
 */
export async function trainingValues(
  names: readonly string[],
  context: StepContext,
  { most, remedy, byFrequency }: { most: number; remedy: string; byFrequency?: boolean },
): Promise<string[]> {
  const table = new KeyTable();
  /** By the table's numbers. Whatever is null or not for training shares one, which has no count. */
  const values: string[] = [];
  const counts: number[] = [];
  let distinct = 0;
  try {
    for (const { batch, isTraining } of await context.trainingRows()) {
      for (const column of names.map((name) => columnIn(batch, name))) {
        const isCounted = new Uint8Array(column.values.length);
        eachPlace(column, isTraining, (at) => (isCounted[at] = 1));
        const texts = textsOf(column.values);
        table.numbersOf(texts, isCounted).forEach((number, at) => {
          if (number === values.length) {
            const [start, end] = [texts.offsets[at], texts.offsets[at + 1]];
            values.push(isCounted[at] ? texts.bytes.toString('utf8', start, end) : '');
            counts.push(0);
            distinct += isCounted[at]!;
          }
          counts[number]! += isCounted[at]!;
        });
      }
      if (distinct > most)
        throw new DataError(
          `${listed(names.map(quoted))} has over ${counted(most, 'distinct value')}. ${remedy}`,
        );
    }
  } finally {
    table.close();
  }
  const order = orderOf(values).filter((at) => counts[at]! > 0);
  if (byFrequency) order.sort((a, b) => counts[b]! - counts[a]!);
  return order.map((at) => values[at]!);
}
