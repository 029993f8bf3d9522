import { isUtf8 } from 'node:buffer';
import { isInteger, isText, widerDtype } from '../columns/dtype.js';
import { native, type Hint, type ParsedColumn, type RowFault } from '../system/native.js';
import { faultsAt, hasValues } from './column-type.js';

export interface Retyped {
  column: ParsedColumn;
  rounded: number;
  faults: RowFault[];
}

/** Gives a column the dtype that the user asked for, and finds the rows that it cannot hold. */
export function retype(column: ParsedColumn, hint: Hint | undefined, rows: number): Retyped {
  const { dtype, keepsKind } = hint ?? {};
  const { values, valid } = column;
  if (!dtype || column.dtype === 'struct' || !hasValues(column))
    return { column, rounded: 0, faults: [] };
  const misfits = (test: (index: number) => boolean): RowFault[] =>
    faultsAt(column, rows, column.levels.length, (index) => valid?.[index] !== 0 && test(index), {
      kind: 'misfit',
      expected: dtype,
    });
  const relabelled = { column: { ...column, dtype }, rounded: 0, faults: [] };

  const boolOrNot =
    keepsKind && column.reading !== 'guessed' && (dtype === 'bool') !== (values.dtype === 'bool');
  if (boolOrNot || isText(dtype) !== isText(values.dtype))
    return { ...relabelled, faults: misfits(() => true) };
  if (dtype === 'string' && values.dtype === 'bytes') {
    const { data, offsets } = values;
    const faults = misfits((index) => !isUtf8(data.subarray(offsets![index], offsets![index + 1])));
    return { ...relabelled, faults, column: { ...column, dtype, values: { ...values, dtype } } };
  }
  const widens =
    isInteger(dtype) && values.dtype === 'int32' && widerDtype(dtype, 'int32') === dtype;
  if (isText(dtype) || dtype === values.dtype || widens) return relabelled;

  const cast = native().castValues(values, dtype);
  const unfit = new Set(cast.misfits);
  return {
    column: { ...column, dtype, values: { dtype, length: values.length, data: cast.data } },
    // Floats from text count as rounded only if float32 changes their written digits, as when the
    // dtype is inferred. ColumnType counts those.
    rounded: column.written && dtype === 'float32' ? 0 : cast.rounded,
    faults: unfit.size > 0 ? misfits((index) => unfit.has(index)) : [],
  };
}
