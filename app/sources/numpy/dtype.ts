// NumPy's dtypes, and its bytes as values.
import { MAX_RANK } from '../../base/limits.js';
import { grouped } from '../../base/wording.js';
import { textValues } from '../../columns/builder.js';
import { DTYPES, type Dtype } from '../../columns/dtype.js';
import { takeValues, type Ranges } from '../../columns/take.js';
import type { Values } from '../../columns/values.js';

/** What is wrong with an array. The reader adds the file's name. */
export class ArrayFault extends Error {}

export interface NumpyType {
  dtype: Dtype;
  itemBytes: number;
  bigEndian: boolean;
}

const KINDS: Record<string, string> = { i: 'int', u: 'uint', f: 'float' };

/** `descr` is such as `<f4` or `<U12`. */
export function numpyType(descr: string): NumpyType {
  const [, order, kind = '', digits] = /^([<>|=]?)([a-zA-Z])(\d+)$/.exec(descr) ?? [];
  const size = Number(digits);
  const name = { b: 'bool', U: 'string', S: 'bytes' }[kind] ?? `${KINDS[kind]}${size * 8}`;
  const dtype = DTYPES.find((known) => known === name);
  if (!dtype || size === 0 || (dtype === 'bool' && size > 1))
    throw new ArrayFault(`its dtype is ${descr}, which no tensor holds. Cast it with astype`);
  return {
    dtype,
    itemBytes: kind === 'U' ? size * 4 : size,
    bigEndian: order === '>' && kind !== 'S',
  };
}

/**
 * An array with a zero-length axis takes no bytes, so the file size does not bound how many empty
 * lists its shape implies.
 */
const MOST_EMPTY_LISTS = 2 ** 22;

export function checkShape(shape: readonly number[]): void {
  if (shape.length > MAX_RANK)
    throw new ArrayFault(`it passes the limit of ${MAX_RANK} axes. Reshape it`);
  if (!shape.every((length) => Number.isSafeInteger(length) && length >= 0))
    throw new ArrayFault('its shape is damaged. Copy or save it again');
  if (
    shape.includes(0) &&
    shape.reduce((lists, length) => lists * (length || 1), 1) > MOST_EMPTY_LISTS
  )
    throw new ArrayFault(
      `it has no values, in over ${grouped(MOST_EMPTY_LISTS)} empty lists. Leave it out`,
    );
}

function unicode(item: Buffer): string {
  const points = Array.from({ length: item.length / 4 }, (_, at) => item.readUInt32LE(at * 4));
  if (points.some((point) => point > 0x10ffff || point >> 11 === 0xd800 >> 11))
    throw new ArrayFault('a string in it is not Unicode. Correct it');
  return points
    .map((point) => String.fromCodePoint(point))
    .join('')
    .replace(/\0+$/, '');
}

export function numpyValues(
  { dtype, itemBytes, bigEndian }: NumpyType,
  bytes: Buffer,
  length: number,
): Values {
  if (bytes.length !== length * itemBytes)
    throw new ArrayFault('it is cut short. Copy or save it again');
  const unit = dtype === 'string' ? 4 : itemBytes;
  const data = bigEndian && unit > 1 ? Buffer.from(bytes)[`swap${unit * 8}` as 'swap16']() : bytes;
  if (dtype !== 'string' && dtype !== 'bytes') return { dtype, length, data };
  // Fixed-width strings and bytes are padded with trailing zeros, which NumPy also drops.
  const items = Array.from({ length }, (_, at) =>
    data.subarray(at * itemBytes, (at + 1) * itemBytes),
  );
  return textValues(
    dtype,
    items.map((item) =>
      dtype === 'string' ? unicode(item) : item.subarray(0, item.findLastIndex(Boolean) + 1),
    ),
  );
}

/** For each cell in row-major order, its place in column-major order. */
function fortranPlaces(shape: readonly number[]): number[] {
  let [places, stride] = [[0], 1];
  for (const length of shape) {
    const step = stride;
    places = places.flatMap((place) => Array.from({ length }, (_, index) => place + index * step));
    stride *= length;
  }
  return places;
}

export function fromFortran(values: Values, shape: readonly number[]): Values {
  const places = fortranPlaces(shape);
  if (values.offsets)
    return takeValues(
      values,
      places.map((place): Ranges[number] => [place, place + 1]),
    );
  const size = values.data.length / values.length;
  const data = new Uint8Array(values.data.length);
  for (let at = 0; at < data.length; at++)
    data[at] = values.data[places[Math.floor(at / size)]! * size + (at % size)]!;
  return { ...values, data };
}
