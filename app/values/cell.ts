// Columns as JavaScript values, for showing a few rows. No job's data passes through here.
import type { Column } from '../columns/batch.js';
import { isFloat } from '../columns/dtype.js';
import type { Values } from '../columns/values.js';
import { castValues } from './cast.js';

/** An integer beyond 2^53 is a bigint, and a value of a bytes column is a Uint8Array. */
export type Cell = null | boolean | number | bigint | string | Uint8Array | Cell[];

/** The fewest digits that give the same float32, so that 0.1 shows as 0.1. */
export function shortFloat32(value: number): number {
  if (value === 0) return value;
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return Number(value.toPrecision(9));
}

export function valueReader(values: Values): (index: number) => Cell {
  const { dtype, offsets } = values;
  if (offsets) {
    const data = Buffer.from(values.data.buffer, values.data.byteOffset, values.data.length);
    return (index) => {
      const bytes = data.subarray(offsets[index], offsets[index + 1]);
      return dtype === 'string' ? bytes.toString() : new Uint8Array(bytes);
    };
  }
  const wide = isFloat(dtype) ? 'float64' : dtype === 'uint64' ? dtype : 'int64';
  const { data } = castValues(values, wide);
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  return (index) => {
    if (wide === 'float64') {
      const real = view.getFloat64(index * 8, true);
      return dtype === 'float32' ? shortFloat32(real) : real;
    }
    const integer = view[wide === 'uint64' ? 'getBigUint64' : 'getBigInt64'](index * 8, true);
    if (dtype === 'bool') return integer !== 0n;
    return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
  };
}

export function cellReader({
  levels,
  valid,
  values,
}: Omit<Column, 'name' | 'dtype'>): (row: number) => Cell {
  const valueAt = valueReader(values);
  const cellAt = (index: number, depth: number): Cell => {
    const level = levels[depth];
    if (!level) return valid?.[index] === 0 ? null : valueAt(index);
    if (level.valid?.[index] === 0) return null;
    const start = level.offsets[index]!;
    const length = level.offsets[index + 1]! - start;
    return Array.from({ length }, (_, item) => cellAt(start + item, depth + 1));
  };
  return (row) => cellAt(row, 0);
}

/**
 * JSON that keeps every digit. Bytes are base64. NaN and the infinities are written as Python
 * writes them, which Hemline reads back, or with `strict` as strings.
 */
export function cellJson(cell: Cell, strict = false): string {
  if (Array.isArray(cell)) return `[${cell.map((item) => cellJson(item, strict)).join(',')}]`;
  if (cell instanceof Uint8Array) return `"${Buffer.from(cell).toString('base64')}"`;
  if (typeof cell === 'number' && !Number.isFinite(cell)) return strict ? `"${cell}"` : `${cell}`;
  if (Object.is(cell, -0)) return '-0.0';
  return typeof cell === 'bigint' ? String(cell) : JSON.stringify(cell);
}
