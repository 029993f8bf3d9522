// What the steps that number labels and words have in common.
import { DataError } from '../../base/errors.js';
import { counted, listed, quoted } from '../../base/wording.js';
import { columnIn, descend, type Column } from '../../columns/batch.js';
import { valueReader } from '../../values/cell.js';
import type { StepContext } from '../context.js';

/** `rows` has a byte for each row, and only those with 1 are visited. */
export function eachValue(
  column: Column,
  rows: Uint8Array,
  visit: (text: string, at: number, row: number) => void,
): void {
  const { levels, valid } = column;
  const valueAt = valueReader(column.values);
  for (let row = 0; row < rows.length; row++) {
    const end = rows[row] ? descend(levels, row + 1, 0, levels.length) : 0;
    for (let at = descend(levels, row, 0, levels.length); at < end; at++)
      if (valid?.[at] !== 0) visit(String(valueAt(at)), at, row);
  }
}

/** Integers sort by their values, and all stand together where "0" would among the other strings. */
export function inOrder(a: string, b: string): number {
  const [first, second] = [a, b].map((text) => (/^-?\d+$/.test(text) ? '0' : text));
  if (first !== second) return first! < second! ? -1 : 1;
  return Number(a) - Number(b) || (a < b ? -1 : 1);
}

/** How often each value of these columns occurs in the training split. Over `most` values is an error. */
export async function countTrainingValues(
  names: readonly string[],
  context: StepContext,
  most: number,
  remedy: string,
): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (const { batch, isTraining } of await context.trainingRows()) {
    for (const name of names)
      eachValue(columnIn(batch, name), isTraining, (text) =>
        counts.set(text, (counts.get(text) ?? 0) + 1),
      );
    if (counts.size > most)
      throw new DataError(
        `${listed(names.map(quoted))} has over ${counted(most, 'distinct value')}. ${remedy}`,
      );
  }
  return counts;
}
