// The floats that a step computes from other columns.
import { quoted } from '../base/wording.js';
import type { Column } from '../columns/batch.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { native } from '../system/native.js';
import { numbersOf } from '../values/cast.js';
import { checkValues } from './check-values.js';
import type { Fail } from './kind.js';

/**
 * They are float64 while the steps run. Afterwards they narrow as floats from text do, unless one
 * of their inputs is a float64 in its own right.
 */
export function narrowingFor(inputs: readonly ColumnInfo[]): Partial<ColumnInfo> {
  const isWide = ({ dtype, narrowsTo }: ColumnInfo): boolean => (narrowsTo ?? dtype) === 'float64';
  return inputs.some(isWide) ? {} : { narrowsTo: 'auto' };
}

/** The values as float64. A row with an integer that this would change is a bad row. */
export function exactFloats(column: Column, rows: number, fail: Fail): Float64Array {
  const { name, values, valid } = column;
  if (values.dtype !== 'int64' && values.dtype !== 'uint64') return numbersOf(values, 'float64');
  const { data, misfits } = native().castValues(values, 'float64');
  const unfit = new Set(misfits.filter((at) => valid?.[at] !== 0));
  if (unfit.size > 0)
    checkValues(
      column,
      rows,
      fail,
      (at) => unfit.has(at),
      () =>
        `${quoted(name)} holds an integer that no float holds exactly. Make it smaller first, with derive.`,
    );
  return numbersOf({ dtype: 'float64', length: values.length, data }, 'float64');
}
