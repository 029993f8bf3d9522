// The columns that say when something happened: numbers, or ISO 8601 times as text.
import { quoted } from '../../base/wording.js';
import type { Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { valueReader } from '../../values/cell.js';
import { readInstants, type Instants } from '../../values/iso-time.js';
import { checkValues } from '../check-values.js';
import type { StepContext } from '../context.js';
import type { Fail } from '../kind.js';

export function requireTimes(info: ColumnInfo, { unfit }: StepContext, who: string): void {
  if (info.dtype === 'bytes' || info.dtype === 'bool')
    throw unfit(info, 'numbers or ISO 8601 times', who);
}

/** The instants in a column of text. A row with text that is no time is a bad row. */
export function checkedInstants(column: Column, rows: number, fail: Fail): Instants {
  const { name, values, valid } = column;
  const instants = readInstants(values);
  const isBad = (at: number): boolean => Number.isNaN(instants.seconds[at]) && valid?.[at] !== 0;
  if (!instants.seconds.includes(NaN)) return instants;
  const textAt = valueReader(values);
  checkValues(
    column,
    rows,
    fail,
    isBad,
    (at) =>
      `${quoted(name)} holds ${quoted((textAt(at) as string).slice(0, 60))} among text, which must then be ISO 8601 times such as 2024-03-01 or 2024-03-01T14:30:00Z. Correct it, or rewrite the times first with derive and replace.`,
  );
  return instants;
}
