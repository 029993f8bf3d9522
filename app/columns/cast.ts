import { native } from '../native.js';
import { isFloat, isText, type Dtype } from './dtype.js';
import { textValue, valuesOf, type Values } from './values.js';

/** `values` stored as `dtype`, which must be known to hold them. Floats may be rounded. */
export function castValues(values: Values, dtype: Dtype): Values {
  if (values.dtype === dtype || isText(dtype)) return values;
  const { data, misfits } = native().castValues(values, dtype);
  if (misfits.length > 0) throw new Error(`${values.dtype} values do not fit ${dtype}`);
  return { dtype, length: values.length, data };
}

/** One value of `dtype`, from a pad value as the plan holds it. */
export function scalarOf(dtype: Dtype, value: string | number | boolean): Values {
  if (isText(dtype)) return textValue(dtype, String(value));
  if (isFloat(dtype)) return castValues(valuesOf('float64', Float64Array.of(Number(value))), dtype);
  if (dtype === 'uint64') return valuesOf(dtype, BigUint64Array.of(BigInt(value)));
  return castValues(valuesOf('int64', BigInt64Array.of(BigInt(value))), dtype);
}
