// prettier-ignore
export const DTYPES = [
  'bool', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64',
  'float16', 'float32', 'float64', 'string', 'bytes',
] as const;

export type Dtype = (typeof DTYPES)[number];

/** How an Example holds values: in one of its three kinds of list, or as raw bytes. */
export type Encoding = 'int64' | 'float' | 'bytes' | 'raw';

export function isText(dtype: string): boolean {
  return dtype === 'string' || dtype === 'bytes';
}

export function isFloat(dtype: string): boolean {
  return dtype.startsWith('float');
}

export function isInteger(dtype: string): boolean {
  return dtype.includes('int');
}

/** The size of one value of a dtype that is not text. */
export function sizeBytes(dtype: Dtype): number {
  return dtype === 'bool' ? 1 : Number(/\d+/.exec(dtype)?.[0]) / 8;
}

export function integerRange(dtype: Dtype): [min: bigint, max: bigint] {
  const end = 1n << BigInt(sizeBytes(dtype) * 8);
  return dtype.startsWith('u') ? [0n, end - 1n] : [-end / 2n, end / 2n - 1n];
}

/**
 * The narrowest dtype that holds two integer dtypes, two float dtypes or two text dtypes. For
 * uint64 and a signed dtype there is none; that gives int64, and the values must be checked.
 */
export function widerDtype(a: Dtype, b: Dtype): Dtype {
  if (a === b) return a;
  if (isText(a)) return 'bytes';
  if (a[0] === b[0]) return sizeBytes(a) > sizeBytes(b) ? a : b;
  const [signed, unsigned] = a.startsWith('u') ? [b, a] : [a, b];
  return `int${Math.min(8, Math.max(sizeBytes(signed), 2 * sizeBytes(unsigned))) * 8}` as Dtype;
}
