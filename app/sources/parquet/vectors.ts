// Copies DuckDB's vectors into columns, a whole array at a time.
import duckdb, { type Vector } from '@duckdb/node-bindings';
import { DataError } from '../../base/errors.js';
import { quoted } from '../../base/wording.js';
import type { Level } from '../../columns/batch.js';
import { isText, sizeBytes, type Dtype } from '../../columns/dtype.js';
import { takeValidity, takeValues, type Ranges } from '../../columns/take.js';
import type { TimeUnit, Traits } from '../../columns/traits.js';
import { IntList, type Values } from '../../columns/values.js';
import { leaveOut } from '../../config/advice.js';
import { native, type ParsedColumn } from '../../system/native.js';
import { castValues } from '../../values/cast.js';
import { readDecimals } from '../decimals.js';
import type { Reading } from '../source.js';
import type { Leaf } from './schema.js';

const { Type } = duckdb;
const MICROSECONDS = 'microseconds since 1970';
const NANOSECONDS = 'nanoseconds since 1970';

/** Dates and times have no tensor dtype, and are kept as integers. */
const DTYPES = new Map<number, [Dtype | 'null', TimeUnit?]>([
  [Type.SQLNULL, ['null']],
  [Type.BOOLEAN, ['bool']],
  [Type.TINYINT, ['int8']],
  [Type.SMALLINT, ['int16']],
  [Type.INTEGER, ['int32']],
  [Type.BIGINT, ['int64']],
  [Type.UTINYINT, ['uint8']],
  [Type.USMALLINT, ['uint16']],
  [Type.UINTEGER, ['uint32']],
  [Type.UBIGINT, ['uint64']],
  [Type.FLOAT, ['float32']],
  [Type.DOUBLE, ['float64']],
  [Type.VARCHAR, ['string']],
  [Type.BLOB, ['bytes']],
  [Type.DATE, ['int32', 'days since 1970']],
  [Type.TIME, ['int64', 'microseconds since midnight']],
  [Type.TIME_NS, ['int64', 'nanoseconds since midnight']],
  [Type.TIMESTAMP, ['int64', MICROSECONDS]],
  [Type.TIMESTAMP_TZ, ['int64', MICROSECONDS]],
  [Type.TIMESTAMP_NS, ['int64', NANOSECONDS]],
  [Type.TIMESTAMP_TZ_NS, ['int64', NANOSECONDS]],
]);
/** The bytes of the integer that holds a decimal of up to so many digits. */
const DECIMAL_BYTES = [
  [4, 2],
  [9, 4],
  [18, 8],
  [38, 16],
] as const;

/** Expands DuckDB's validity bitmap to a byte for each value. Undefined if no value is null. */
function readValidity(vector: Vector, size: number): Uint8Array | undefined {
  const bits = duckdb.vector_get_validity(vector, Math.ceil(size / 64) * 8) as Uint8Array | null;
  if (!bits || Buffer.alloc(bits.length, 255).equals(bits)) return undefined;
  return new Uint8Array(size).map((_, index) => (bits[index >> 3]! >> (index & 7)) & 1);
}

function readValues(
  vector: Vector,
  size: number,
  dtype: Dtype | 'null',
  valid?: Uint8Array,
): Values {
  if (dtype === 'null') return { dtype: 'bool', length: size, data: new Uint8Array(size) };
  const width = isText(dtype) ? 16 : sizeBytes(dtype);
  const data = size === 0 ? new Uint8Array() : duckdb.vector_get_data(vector, size * width);
  if (isText(dtype)) return { dtype, length: size, ...native().joinDuckStrings(data, valid) };
  // DuckDB leaves arbitrary bytes in the slot of a null, so they are zeroed.
  valid?.forEach((isValid, index) => isValid || data.fill(0, index * width, (index + 1) * width));
  return { dtype, length: size, data };
}

/** The level for the lists in `ranges`, and the ranges of their items in the child vector. */
function readLists(
  vector: Vector,
  size: number,
  ranges: Ranges,
  valid?: Uint8Array,
): [Level, Ranges] {
  const data = size === 0 ? new Uint8Array() : duckdb.vector_get_data(vector, size * 16);
  const entries = new DataView(data.buffer, data.byteOffset, data.length);
  const offsets = new IntList();
  const items: Ranges = [];
  let total = 0;
  offsets.push(0);
  for (const [first, end] of ranges) {
    for (let list = first; list < end; list++) {
      const start = entries.getUint32(list * 16, true);
      const length = valid?.[list] === 0 ? 0 : entries.getUint32(list * 16 + 8, true);
      const last = items.at(-1);
      if (last?.[1] === start) last[1] += length;
      else if (length > 0) items.push([start, start + length]);
      offsets.push((total += length));
    }
  }
  return [{ offsets: offsets.toArray(), valid: takeValidity(valid, ranges) }, items];
}

/** The columns of a vector, one for each wanted leaf. It adds their units of time to `traits`. */
export function readVector(
  { file }: Reading,
  top: Vector,
  rows: number,
  leaves: readonly Leaf[],
  wanted: ReadonlySet<string>,
  traits: Map<string, Traits>,
): ParsedColumn[] {
  let nextLeaf = 0;
  const walk = (vector: Vector, size: number, ranges: Ranges, levels: Level[]): ParsedColumn[] => {
    const type = duckdb.vector_get_column_type(vector);
    const id = duckdb.get_type_id(type);
    if (id === Type.STRUCT) {
      return Array.from({ length: duckdb.struct_type_child_count(type) }, (_, field) =>
        walk(duckdb.struct_vector_get_child(vector, field), size, ranges, levels),
      ).flat();
    }
    const valid = id === Type.SQLNULL ? new Uint8Array(size) : readValidity(vector, size);
    if (id === Type.LIST || id === Type.MAP) {
      const [level, items] = readLists(vector, size, ranges, valid);
      const child = duckdb.list_vector_get_child(vector);
      return walk(child, duckdb.list_vector_get_size(vector), items, [...levels, level]);
    }
    const { name, element } = leaves[nextLeaf++]!;
    if (!wanted.has(name)) return [];
    if (id === Type.DECIMAL) {
      const [, widthBytes] = DECIMAL_BYTES.find(([most]) => duckdb.decimal_width(type) <= most)!;
      const data =
        size === 0 ? new Uint8Array() : duckdb.vector_get_data(vector, size * widthBytes);
      const decimals = { data, widthBytes, scale: duckdb.decimal_scale(type) };
      const own = { name, levels, valid: takeValidity(valid, ranges) };
      return [{ ...own, ...readDecimals(decimals, ranges, own, file.path) }];
    }
    const [dtype, timeUnit] = DTYPES.get(id) ?? [];
    if (!dtype) {
      throw new DataError(
        `${file.path}: ${quoted(name)} is of type ${Type[id]}, which no tensor holds exactly. ` +
          'Cast it before you export, or leave it out with --columns.',
        { fixes: leaveOut(name, [...wanted]) },
      );
    }
    if (timeUnit) traits.set(name, { timeUnit });
    const half = element.logical_type?.type === 'FLOAT16';
    const values = takeValues(readValues(vector, size, dtype, valid), ranges);
    return [
      {
        name,
        dtype: half ? 'float16' : dtype,
        levels,
        valid: takeValidity(valid, ranges),
        values: half ? castValues(values, 'float16') : values,
      },
    ];
  };
  return walk(top, rows, [[0, rows]], []);
}
