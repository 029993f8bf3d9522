// Copies Arrow's arrays into columns. Structs flatten, and dictionaries are looked up.
import { Type, type Batch, type DataType, type Field, type Table } from '@uwdata/flechette';
import { DataError } from '../../base/errors.js';
import { quoted } from '../../base/wording.js';
import type { Level } from '../../columns/batch.js';
import { joinValues, textValues } from '../../columns/builder.js';
import { sizeBytes, type Dtype } from '../../columns/dtype.js';
import { isSelected } from '../../columns/names.js';
import { takeValues, type Ranges } from '../../columns/take.js';
import { bytesOf, IntList, valuesOf, type Values } from '../../columns/values.js';
import { leaveOut } from '../../config/advice.js';
import type { ParsedColumn } from '../../system/native.js';
import type { Reading } from '../source.js';

/** The parts of flechette's batches that hold Arrow's own buffers. */
interface ArrowArray extends Pick<Batch<unknown>, 'length' | 'nullCount' | 'isValid' | 'value'> {
  values: ArrayBufferView;
  offsets?: ArrayLike<number | bigint>;
  children: ArrowArray[];
  dictionary: { data: ArrowArray[] };
  key(index: number): number | bigint;
}

const TIME_UNITS = ['seconds', 'milliseconds', 'microseconds', 'nanoseconds'];
const LISTS = new Set<number>([Type.List, Type.LargeList, Type.FixedSizeList, Type.Map]);

/** Dates and times have no tensor dtype. They are kept as integers, and `unit` says of what. */
function dtypeOf(type: DataType): [dtype?: Dtype | 'null', unit?: string] {
  switch (type.typeId) {
    case Type.Null:
      return ['null'];
    case Type.Bool:
      return ['bool'];
    case Type.Int:
      return [`${type.signed ? '' : 'u'}int${type.bitWidth}`];
    case Type.Float:
      return [`float${16 << type.precision}` as Dtype];
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return ['string'];
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.FixedSizeBinary:
      return ['bytes'];
    case Type.Date:
      return type.unit === 0 ? ['int32', 'days since 1970'] : ['int64', 'milliseconds since 1970'];
    case Type.Time:
      return [`int${type.bitWidth}`, `${TIME_UNITS[type.unit]} since midnight`];
    case Type.Timestamp:
      return ['int64', `${TIME_UNITS[type.unit]} since 1970`];
    case Type.Duration:
      return ['int64', TIME_UNITS[type.unit]];
    case Type.Dictionary:
      return dtypeOf(type.dictionary);
    default:
      return [];
  }
}

function eachIndex(ranges: Ranges, visit: (index: number, at: number) => void): void {
  let at = 0;
  for (const [start, end] of ranges)
    for (let index = start; index < end; index++) visit(index, at++);
}

function countOf(ranges: Ranges): number {
  return ranges.reduce((sum, [start, end]) => sum + end - start, 0);
}

/** `parent` is the validity of the struct that the array is a field of. */
function validityOf(
  array: ArrowArray,
  ranges: Ranges,
  parent?: Uint8Array,
): Uint8Array | undefined {
  if (!array.nullCount) return parent;
  const valid = new Uint8Array(countOf(ranges));
  if (array.nullCount < array.length)
    eachIndex(
      ranges,
      (index, at) => (valid[at] = Number(parent?.[at] !== 0 && array.isValid(index))),
    );
  return valid.includes(0) ? valid : undefined;
}

function readValues(
  array: ArrowArray,
  type: DataType,
  dtype: Dtype,
  ranges: Ranges,
  valid?: Uint8Array,
): Values {
  if (type.typeId === Type.Dictionary) {
    const all = joinValues(
      dtype,
      array.dictionary.data.map((part) =>
        readValues(part, type.dictionary, dtype, [[0, part.length]]),
      ),
    );
    const keys: Ranges = [];
    eachIndex(ranges, (index, at) => {
      const key = valid?.[at] === 0 ? 0 : Number(array.key(index));
      keys.push([key, key + 1]);
    });
    return takeValues(all, keys);
  }
  if (dtype === 'bool') {
    const flags = new Uint8Array(countOf(ranges));
    eachIndex(ranges, (index, at) => (flags[at] = Number(array.value(index))));
    return valuesOf(dtype, flags);
  }
  const data = bytesOf(array.values);
  if (dtype === 'string' || dtype === 'bytes') {
    const { offsets } = array;
    const texts: (string | Uint8Array)[] = [];
    eachIndex(ranges, (index, at) => {
      if (valid?.[at] === 0) texts.push('');
      else
        texts.push(
          offsets
            ? data.subarray(Number(offsets[index]), Number(offsets[index + 1]))
            : (array.value(index) as string | Uint8Array),
        );
    });
    return textValues(dtype, texts);
  }
  const size = sizeBytes(dtype);
  const values = takeValues({ dtype, length: -1, data }, ranges);
  if (values.data.length !== values.length * size)
    throw new Error('an array is shorter than its lists');
  // Arrow leaves arbitrary bytes in the slot of a null, so they are zeroed.
  valid?.forEach((isValid, at) => isValid || values.data.fill(0, at * size, (at + 1) * size));
  return values;
}

function readLists(
  array: ArrowArray,
  type: DataType,
  ranges: Ranges,
  valid?: Uint8Array,
): [Level, Ranges] {
  const startOf = (index: number): number =>
    type.typeId === Type.FixedSizeList ? index * type.stride : Number(array.offsets![index]);
  const offsets = new IntList();
  const items: Ranges = [];
  let total = 0;
  offsets.push(0);
  eachIndex(ranges, (index, at) => {
    const [start, end] = [startOf(index), startOf(valid?.[at] === 0 ? index : index + 1)];
    if (!(start <= end && end <= array.children[0]!.length))
      throw new Error('a list lies outside its values');
    if (items.at(-1)?.[1] === start) items.at(-1)![1] = end;
    else if (end > start) items.push([start, end]);
    offsets.push((total += end - start));
  });
  return [{ offsets: offsets.toArray(), valid }, items];
}

/** Arrow's tensor type stores a tensor as one flat list. This returns a level for each axis. */
function tensorLevels({ metadata }: Field, level: Level): Level[] {
  if (metadata?.get('ARROW:extension:name') !== 'arrow.fixed_shape_tensor') return [level];
  const { shape } = JSON.parse(metadata.get('ARROW:extension:metadata')!) as { shape: number[] };
  const cells = shape.reduce((product, length) => product * length, 1);
  let lists = level.offsets.at(-1)! / cells;
  return shape.map((length, axis) => {
    if (axis === 0)
      return { ...level, offsets: level.offsets.map((offset) => (offset / cells) * length) };
    lists *= shape[axis - 1]!;
    return { offsets: new Int32Array(lists + 1).map((_, list) => list * length) };
  });
}

function leafNames({ type }: Field, name: string): string[] {
  if (type.typeId === Type.Struct)
    return type.children.flatMap((child) => leafNames(child, `${name}/${child.name}`));
  return LISTS.has(type.typeId) && 'children' in type ? leafNames(type.children[0], name) : [name];
}

export function readArrowColumns(
  { file, config, job }: Reading,
  table: Table,
  rows: Ranges[number],
): { columns: ParsedColumn[]; unwanted: string[] } {
  const { fields } = table.schema;
  const names = fields.flatMap((field) => leafNames(field, field.name));
  const wanted = names.filter((name) => isSelected(name, config.columns));

  function walk(
    array: ArrowArray,
    field: Field,
    name: string,
    ranges: Ranges,
    levels: Level[],
    parent?: Uint8Array,
  ): ParsedColumn[] {
    const { type } = field;
    if (!leafNames(field, name).some((leaf) => isSelected(leaf, config.columns))) return [];
    const valid = validityOf(array, ranges, parent);
    if (type.typeId === Type.Struct)
      return type.children.flatMap((child, at) =>
        walk(array.children[at]!, child, `${name}/${child.name}`, ranges, levels, valid),
      );
    if (LISTS.has(type.typeId) && 'children' in type) {
      const [level, items] = readLists(array, type, ranges, valid);
      return walk(array.children[0]!, type.children[0], name, items, [
        ...levels,
        ...tensorLevels(field, level),
      ]);
    }
    const [dtype, unit] = dtypeOf(type);
    if (!dtype) {
      const [kind] = Object.entries(Type).find(([, id]) => id === type.typeId)!;
      throw new DataError(
        `${file.path}: ${quoted(name)} is of type ${kind}, which no tensor holds exactly. Cast it before you export, or leave it out with --columns.`,
        { fixes: leaveOut(name, wanted) },
      );
    }
    if (unit)
      job.notice({ text: `${quoted(name)} was read as an integer: ${unit}.`, column: name });
    const isNull =
      dtype === 'null' || (valid && !valid.includes(1) && type.typeId === Type.Dictionary);
    const values = isNull
      ? valuesOf('bool', new Uint8Array(countOf(ranges)))
      : readValues(array, type, dtype, ranges, valid);
    return [{ name, dtype: isNull ? 'null' : dtype, levels, valid, values }];
  }

  return {
    columns: fields.flatMap((field, at) =>
      walk(table.getChildAt(at).data[0] as unknown as ArrowArray, field, field.name, [rows], []),
    ),
    unwanted: names.filter((name) => !wanted.includes(name)),
  };
}
