// Gives a parsed batch's columns the final schema. A batch was parsed before the later rows were
// seen, so it may lack a column, or show only some of its axes.
import type { Batch, Column, Level, Structure } from '../columns/batch.js';
import type { ColumnInfo, Dataset } from '../columns/dataset.js';
import { isFloat, isText, sizeBytes, type Dtype } from '../columns/dtype.js';
import { rangesWithout, takeValues } from '../columns/take.js';
import type { Values } from '../columns/values.js';
import type { ParsedColumn } from '../system/native.js';
import { castValues } from '../values/cast.js';
import { hasValues } from '../values/column-type.js';
import type { ParsedBatch, Spill } from './spill.js';

function nullsAt(slots: number): Uint8Array | undefined {
  return slots > 0 ? new Uint8Array(slots) : undefined;
}

/** A structure that has the given outer levels, with a null for each of their innermost items. */
function nullStructure(outer: readonly Level[], rows: number, rank: number): Structure {
  const levels = outer.slice(0, rank);
  let slots = levels.at(-1)?.offsets.at(-1) ?? rows;
  for (; levels.length < rank; slots = 0) {
    levels.push({ offsets: new Int32Array(slots + 1), valid: nullsAt(slots) });
  }
  return { levels, valid: nullsAt(slots) };
}

function conformStructure(
  parsed: ReadonlyMap<string, ParsedColumn>,
  rows: number,
  { name, rank }: ColumnInfo,
): Structure {
  const own = parsed.get(name);
  if (own && hasValues(own)) {
    if (own.levels.length === rank)
      return { levels: own.levels, valid: own.valid, shapes: own.shapes };
    const offsets = new Int32Array(own.values.length + 1);
    for (let slot = 0; slot < own.values.length; slot++) {
      offsets[slot + 1] = offsets[slot]! + (own.valid?.[slot] ?? 1);
    }
    return { levels: [...own.levels, { offsets, valid: own.valid }] };
  }
  if (own) {
    const shapes = own.levels.length === rank ? own.shapes : undefined;
    return { ...nullStructure(own.levels, rows, rank), shapes };
  }
  // A field that no row here has is null in each of its parent's objects.
  for (let end = name.lastIndexOf('/'); end > 0; end = name.lastIndexOf('/', end - 1)) {
    const parent = parsed.get(name.slice(0, end));
    if (parent && (parent.dtype === 'struct' || !hasValues(parent))) {
      return nullStructure(parent.levels, rows, rank);
    }
  }
  return nullStructure([], rows, rank);
}

function blankValues(dtype: Dtype, length: number): Values {
  return isText(dtype)
    ? { dtype, length, data: new Uint8Array(), offsets: new Int32Array(length + 1) }
    : { dtype, length, data: new Uint8Array(length * sizeBytes(dtype)) };
}

function conformColumn(
  parsed: ReadonlyMap<string, ParsedColumn>,
  rows: number,
  info: ColumnInfo,
): Column {
  const { name, dtype } = info;
  const structure = conformStructure(parsed, rows, info);
  const own = parsed.get(name);
  if (!own || !hasValues(own)) {
    return { ...structure, name, dtype, values: blankValues(dtype, structure.valid?.length ?? 0) };
  }
  let { values } = own;
  if (own.valid && own.levels.length < info.rank) {
    const nulls = Int32Array.from(own.valid.keys()).filter((slot) => own.valid![slot] === 0);
    values = takeValues(values, rangesWithout(values.length, nulls));
  }
  return {
    ...structure,
    name,
    dtype,
    values: isFloat(dtype) && !isFloat(values.dtype) ? castValues(values, dtype) : values,
  };
}

function conform<Part extends Structure>(
  batch: ParsedBatch,
  columns: readonly ColumnInfo[],
  conformOne: (parsed: Map<string, ParsedColumn>, rows: number, info: ColumnInfo) => Part,
): Batch<Part> {
  const parsed = new Map(batch.columns.map((column) => [column.name, column]));
  return { ...batch, columns: columns.map((info) => conformOne(parsed, batch.rows, info)) };
}

export function conformBatch(batch: ParsedBatch, columns: readonly ColumnInfo[]): Batch {
  return conform(batch, columns, conformColumn);
}

/** The batches in a spill, as `columns` type them. */
export function conformSpill(
  spill: Spill,
  columns: readonly ColumnInfo[],
): Pick<Dataset, 'structures' | 'batches' | 'batchAt'> {
  function* each<Item>(at: (index: number) => Item): Generator<Item> {
    for (let index = 0; index < spill.batchCount; index++) yield at(index);
  }
  const batchAt = (index: number): Batch => conformBatch(spill.read(index, true), columns);
  return {
    structures: () => each((index) => conform(spill.read(index, false), columns, conformStructure)),
    batches: () => each(batchAt),
    batchAt,
  };
}
