// One .npy array, read in order from a stream of its bytes.
import { isUtf8 } from 'node:buffer';
import { MAX_ROW_BYTES } from '../../base/limits.js';
import type { Tensor } from '../../columns/builder.js';
import { isFloat } from '../../columns/dtype.js';
import { takeValues } from '../../columns/take.js';
import { cellsOf } from '../../plan/types.js';
import { valueReader, type Cell } from '../../values/cell.js';
import { floatText, objectText } from '../json/from-text.js';
import { ArrayFault, checkShape, fromFortran, numpyType, numpyValues } from './dtype.js';
import { NumpyArray, unpickle, type Pickled } from './unpickle.js';

/**
 * The size limit for what must be in memory at once: an object or Fortran-order array, or a row.
 */
const MAX_WHOLE_BYTES = 2 ** 30;
const MAX_NESTING = 32;

export interface OpenArray {
  name: string;
  shape: number[];
  isObjects: boolean;
  /** The approximate size of one item on the first axis. */
  rowBytes: number;
  /** The next `count` items on the first axis, or without a count the whole array as one item. */
  next(count?: number): Promise<{ block: Tensor } | { objects: Pickled[] }>;
  /** Checks that nothing is left. */
  end(): Promise<void>;
}

/** The next `count` bytes, or fewer at the end. */
function byteReader(stream: AsyncIterable<Buffer>): (count: number) => Promise<Buffer> {
  const pieces = stream[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  let held: Buffer = Buffer.alloc(0);
  return async (count) => {
    const parts = [held];
    for (
      let size = held.length, piece;
      size < count && (piece = (await pieces.next()).value);
      size += piece.length
    )
      parts.push(piece);
    const all = parts.length > 1 ? Buffer.concat(parts) : held;
    held = all.subarray(count);
    return all.subarray(0, count);
  };
}

function nest<Item>(
  shape: readonly number[],
  itemAt: (index: number) => Item,
  first = 0,
): Item | unknown[] {
  if (shape.length === 0) return itemAt(first);
  const [length, ...inner] = shape;
  return Array.from({ length: length! }, (_, item) =>
    nest(inner, itemAt, first + item * cellsOf(inner)),
  );
}

function scalarJson(value: Cell, float: boolean): string {
  if (typeof value === 'number' && float) return floatText(value);
  if (!(value instanceof Uint8Array))
    return typeof value === 'string' ? JSON.stringify(value) : String(value);
  if (!isUtf8(value))
    throw new ArrayFault(
      'it holds bytes that are not text, among other objects. Save them as files',
    );
  return JSON.stringify(Buffer.from(value).toString());
}

/** A pickled value as JSON. A pickle may refer to one list many times, so the size is bounded. */
export function objectJson(top: Pickled): string {
  let bytesLeft = MAX_ROW_BYTES;
  const spell = (value: unknown, depth: number): string => {
    if (depth > MAX_NESTING || (bytesLeft -= 8) < 0)
      throw new ArrayFault('a row in it is nested too deeply or is too large. Flatten it');
    if (Array.isArray(value)) return `[${value.map((item) => spell(item, depth + 1)).join()}]`;
    if (value instanceof Map)
      return objectText(
        Array.from(value as Map<string, unknown>, ([key, item]) => [key, spell(item, depth + 1)]),
      );
    if (value instanceof NumpyArray) {
      if (!value.tensor)
        return spell(
          nest(value.shape, (index) => value.items[index]),
          depth + 1,
        );
      const { values } = value.tensor;
      const valueAt = valueReader(values);
      return spell(
        nest(value.shape, (index) => ({ json: scalarJson(valueAt(index), isFloat(values.dtype)) })),
        depth + 1,
      );
    }
    if (typeof value === 'object' && value !== null && !(value instanceof Uint8Array)) {
      if ('json' in value) return value.json as string;
      throw new ArrayFault(
        'it holds a pickled dtype or function, which is not read. Save only lists, numbers, strings and arrays',
      );
    }
    return scalarJson(value as Cell, true);
  };
  return spell(top, 0);
}

function inMemory(name: string, value: Pickled, sizeBytes: number): OpenArray {
  const isArray = value instanceof NumpyArray;
  const shape = isArray ? value.shape : Array.isArray(value) ? [value.length] : [];
  const [inner, tensor] = [shape.slice(1), isArray ? value.tensor : undefined];
  const items = isArray ? value.items : (value as Pickled[]);
  let done = 0;
  return {
    name,
    shape,
    isObjects: !tensor,
    rowBytes: sizeBytes / (shape[0] || 1),
    next(count) {
      if (count === undefined)
        return Promise.resolve(
          tensor ? { block: { ...tensor, shape: [1, ...shape] } } : { objects: [value] },
        );
      const [first, cells] = [(done += count) - count, cellsOf(inner)];
      if (tensor)
        return Promise.resolve({
          block: {
            shape: [count, ...inner],
            values: takeValues(tensor.values, [[first * cells, done * cells]]),
          },
        });
      return Promise.resolve({
        objects: nest([count, ...inner], (index) => items[index], first * cells) as Pickled[],
      });
    },
    end: () => Promise.resolve(),
  };
}

/**
 * Opens an .npy array. If it is a dict that `np.save` wrapped in an object array, returns one array
 * for each key.
 */
export async function openArray(
  name: string,
  stream: AsyncIterable<Buffer>,
  sizeBytes: number,
): Promise<OpenArray[]> {
  const read = byteReader(stream);
  const start = await read(8);
  const lengthBytes = await read(start[6] === 1 ? 2 : 4);
  const header =
    lengthBytes.length < 2
      ? ''
      : (await read(Math.min(2 ** 20, lengthBytes.readUIntLE(0, lengthBytes.length)))).toString();
  const descr = /'descr': *('(?<plain>[^']*)'|\[)/.exec(header);
  const lengths = /'shape': *\(([\dL, ]*)\)/.exec(header)?.[1];
  if (!descr || lengths === undefined)
    throw new ArrayFault('its header is damaged or cut short. Copy or save it again');
  const { plain } = descr.groups!;
  if (plain === undefined)
    throw new ArrayFault('it is a structured array. Save its fields with np.savez');
  const shape = (lengths.match(/\d+/g) ?? []).map(Number);
  checkShape(shape);
  const fortran = /'fortran_order': *True/.test(header);
  const isObjects = /^\|?O\d*$/.test(plain);
  if ((isObjects || fortran) && sizeBytes > MAX_WHOLE_BYTES)
    throw new ArrayFault('it must be read whole, and is over the limit of 1 GiB. Save it in parts');

  if (isObjects) {
    const array = unpickle(await read(Infinity));
    const only = array instanceof NumpyArray && shape.length === 0 ? array.items[0]! : array;
    if (!(only instanceof Map)) return [inMemory(name, only, sizeBytes)];
    return Array.from(only, ([key, value]) =>
      inMemory(`${name === 'column0' ? '' : `${name}/`}${key}`, value, sizeBytes / only.size),
    );
  }
  const type = numpyType(plain);
  if (cellsOf(shape) * type.itemBytes > sizeBytes)
    throw new ArrayFault('it is cut short. Copy or save it again');
  const take = async (own: number[]): Promise<Tensor> => {
    if (cellsOf(own) * type.itemBytes > MAX_WHOLE_BYTES)
      throw new ArrayFault('one row of it is over the limit of 1 GiB. Divide it');
    return {
      shape: own,
      values: numpyValues(type, await read(cellsOf(own) * type.itemBytes), cellsOf(own)),
    };
  };
  const end = async (): Promise<void> => {
    if ((await read(1)).length > 0)
      throw new ArrayFault(
        'other data follows it, as when np.save is called twice on one file. Save one array a file',
      );
  };
  if (fortran) {
    const tensor = { shape, values: fromFortran((await take(shape)).values, shape) };
    return [
      { ...inMemory(name, Object.assign(new NumpyArray(), { shape, tensor }), sizeBytes), end },
    ];
  }
  return [
    {
      name,
      shape,
      isObjects,
      rowBytes: cellsOf(shape.slice(1)) * type.itemBytes,
      next: async (count) => ({
        block: await take(count === undefined ? [1, ...shape] : [count, ...shape.slice(1)]),
      }),
      end,
    },
  ];
}
