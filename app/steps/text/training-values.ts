// What the steps that number labels and words have in common.
import { DataError } from '../../base/errors.js';
import { counted, listed, quoted } from '../../base/wording.js';
import { columnIn, descend, type Column } from '../../columns/batch.js';
import { IntList } from '../../columns/values.js';
import { countUp } from '../../columns/vectors.js';
import { KeyTable } from '../../spill/key-table.js';
import { native } from '../../system/native.js';
import { valueReader } from '../../values/cell.js';
import { freeArray } from '../../values/free.js';
import { concatPieces, pickPieces, type Pieces } from '../../values/pieces.js';
import type { StepContext } from '../context.js';
import { textsOf } from './value-table.js';

/** More than `most` distinct values is an error, whose message ends with `remedy`. */
interface Limit {
  most: number;
  remedy: string;
}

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

function grown(counts: Float64Array, least: number): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(2 * least);
  larger.set(counts);
  freeArray(counts);
  return larger;
}

/** The distinct values of the training split, in the order of their bytes, and how often each occurs. */
async function countValues(
  names: readonly string[],
  context: StepContext,
  { most, remedy }: Limit,
): Promise<{ values: string[]; counts: Float64Array }> {
  const table = new KeyTable();
  // `found` and `counts` are in the order of the numbers that the table gives to distinct values.
  // Nulls and values outside the training split all share one number, whose count stays 0.
  const found: Pieces[] = [];
  let counts = new Float64Array();
  let [seen, distinct] = [0, 0];
  try {
    for (const { batch, isTraining } of await context.trainingRows()) {
      for (const column of names.map((name) => columnIn(batch, name))) {
        const isCounted = new Uint8Array(column.values.length);
        eachPlace(column, isTraining, (at) => (isCounted[at] = 1));
        const [texts, fresh] = [textsOf(column.values), new IntList()];
        const numbers = table.numbersOf(texts, isCounted);
        if (counts.length < table.count) counts = grown(counts, table.count);
        numbers.forEach((number, at) => {
          if (number === seen) {
            fresh.push(at);
            seen++;
            distinct += isCounted[at]!;
          }
          counts[number]! += isCounted[at]!;
        });
        if (fresh.length > 0) found.push(pickPieces(texts, fresh.toArray()));
      }
      if (distinct > most)
        throw new DataError(
          `${listed(names.map(quoted))} has over ${counted(most, 'distinct value')}. ${remedy}`,
        );
    }
  } finally {
    table.close();
  }
  const { bytes, offsets } = concatPieces(found);
  for (const own of found) freeArray(own.bytes);
  const order = native()
    .orderPieces(bytes, offsets)
    .filter((at) => counts[at]! > 0);
  // There may be millions of values. An array made at its full size takes less memory than a growing one.
  const values = Array<string>(order.length);
  order.forEach(
    (at, place) => (values[place] = bytes.toString('utf8', offsets[at], offsets[at + 1])),
  );
  freeArray(bytes);
  return {
    values,
    counts: new Float64Array(order.length).map((_, place) => counts[order[place]!]!),
  };
}

/**
 * The distinct values of these columns in the training split, in order or, `byFrequency`, with the
 * commonest first. Integers sort by their values, and all stand together where "0" would among the
 * other strings.
 */
export async function trainingValues(
  names: readonly string[],
  context: StepContext,
  { byFrequency, ...limit }: Limit & { byFrequency?: boolean },
): Promise<string[]> {
  const { values, counts } = await countValues(names, context, limit);
  const numbers = new Float64Array(values.length);
  values.forEach((text, at) => (numbers[at] = /^-?\d+$/.test(text) ? Number(text) : NaN));
  const keyOf = (at: number): string => (Number.isNaN(numbers[at]) ? values[at]! : '0');
  const inOrder = (a: number, b: number): number => {
    if (keyOf(a) !== keyOf(b)) return keyOf(a) < keyOf(b) ? -1 : 1;
    return numbers[a]! - numbers[b]! || (values[a]! < values[b]! ? -1 : 1);
  };
  const compare = (a: number, b: number): number =>
    (byFrequency ? counts[b]! - counts[a]! : 0) || inOrder(a, b);
  // The values come sorted by their bytes, which is often the final order and otherwise close to it.
  if (values.every((_, at) => at === 0 || compare(at - 1, at) < 0)) return values;
  const order = countUp(values.length).toSorted(compare);
  return values.map((_, place) => values[order[place]!]!);
}
