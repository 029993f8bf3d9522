import { isFloat, isText, type Dtype } from '../columns/dtype.js';
import { textValue, valuesOf, type Values } from '../columns/values.js';
import { native } from '../system/native.js';

/** `values` stored as `dtype`, which must be known to hold them. Floats may be rounded, and so may integers that become float64. */
export function castValues(values: Values, dtype: Dtype): Values {
  if (values.dtype === dtype || isText(dtype)) return values;
  const { data, misfits } = native().castValues(values, dtype);
  if (misfits.length > 0 && dtype !== 'float64')
    throw new Error(`${values.dtype} values do not fit ${dtype}`);
  return { dtype, length: values.length, data };
}

/** A copy of `values` as int64, which must be known to hold them. */
export function copyAsInt64(values: Values): BigInt64Array {
  return new BigInt64Array(new Uint8Array(castValues(values, 'int64').data).buffer);
}

/** One value of `dtype`, from a pad value as the plan holds it. */
export function scalarOf(dtype: Dtype, value: string | number | boolean): Values {
  if (isText(dtype)) return textValue(dtype, String(value));
  if (isFloat(dtype)) return castValues(valuesOf('float64', Float64Array.of(Number(value))), dtype);
  if (dtype === 'uint64') return valuesOf(dtype, BigUint64Array.of(BigInt(value)));
  return castValues(valuesOf('int64', BigInt64Array.of(BigInt(value))), dtype);
}

const ARRAYS = { float32: Float32Array, float64: Float64Array, int32: Int32Array };

/** `values` as numbers, which `dtype` must be known to hold. */
export function numbersOf<Kind extends keyof typeof ARRAYS>(
  values: Values,
  dtype: Kind,
): InstanceType<(typeof ARRAYS)[Kind]> {
  const { data } = castValues(values, dtype);
  const { buffer, byteOffset } = data.byteOffset % 8 === 0 ? data : new Uint8Array(data);
  return new ARRAYS[dtype](buffer as ArrayBuffer, byteOffset, values.length) as InstanceType<
    (typeof ARRAYS)[Kind]
  >;
}
