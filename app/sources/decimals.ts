// Parquet's and Arrow's decimals become the numbers that their digits would give as text.
import { DataError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import type { Ranges } from '../columns/take.js';
import { valuesOf } from '../columns/values.js';
import { native, type ParsedColumn } from '../system/native.js';

export interface Decimals {
  /** Little-endian signed integers of `widthBytes` each, which stand for themselves / 10^scale. */
  data: Uint8Array;
  widthBytes: number;
  scale: number;
}

/** Up to here a power of ten is an exact float64, so one division rounds correctly. */
const MOST_EXACT_SCALE = 22;

function integerAt(view: DataView, widthBytes: number, index: number): bigint {
  const start = index * widthBytes;
  if (widthBytes === 2) return BigInt(view.getInt16(start, true));
  if (widthBytes === 4) return BigInt(view.getInt32(start, true));
  let integer = view.getBigInt64(start + widthBytes - 8, true);
  for (let at = start + widthBytes - 16; at >= start; at -= 8)
    integer = (integer << 64n) | view.getBigUint64(at, true);
  return integer;
}

/** The decimals in `ranges`. `valid` has a byte for each of those. */
export function readDecimals(
  { data, widthBytes, scale }: Decimals,
  ranges: Ranges,
  { name, valid }: Pick<ParsedColumn, 'name' | 'valid'>,
  file: string,
): Pick<ParsedColumn, 'dtype' | 'values' | 'written'> {
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const integers: bigint[] = [];
  for (const [start, end] of ranges)
    for (let index = start; index < end; index++)
      integers.push(valid?.[integers.length] === 0 ? 0n : integerAt(view, widthBytes, index));
  if (scale <= 0) {
    const wholes = integers.map((integer) => integer * 10n ** BigInt(-scale));
    const beyond = wholes.find((whole) => BigInt.asIntN(64, whole) !== whole);
    if (beyond !== undefined)
      throw new DataError(
        `${file}: ${quoted(name)} holds ${beyond}, which is beyond int64. Cast it to a string before you export, or leave it out with --columns.`,
      );
    return { dtype: 'int64', values: valuesOf('int64', BigInt64Array.from(wholes)) };
  }
  const divisor = Number(`1e${scale}`);
  const floats = Float64Array.from(integers, (integer) =>
    scale <= MOST_EXACT_SCALE && Number.isSafeInteger(Number(integer))
      ? Number(integer) / divisor
      : Number(`${integer}e-${scale}`),
  );
  const values = valuesOf('float64', floats);
  const float32Changes = native().countFloat32Changes(values.data, valid);
  return { dtype: 'float64', values, written: { float32Changes, inexactInts: false } };
}
