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
import { readDecimals } from '../decimals.js';
import type { Reading } from '../source.js';
import { itemOf, leavesIn, leavesOf } from './schema.js';
import { withTensorAxes } from './tensors.js';

/** The parts of flechette's batches that hold Arrow's own buffers. */
interface ArrowArray extends Pick<Batch<unknown>, 'length' | 'nullCount' | 'isValid' | 'value'> {
  values: ArrayBufferView;
  offsets?: ArrayLike<number | bigint>;
  /** Only a list view has these. */
  sizes?: ArrayLike<number | bigint>;
  children: ArrowArray[];
  dictionary: { data: ArrowArray[] };
  key(index: number): number | bigint;
}

/** Dates and times have no tensor dtype, and are kept as integers. */
function dtypeOf(type: DataType): Dtype | 'null' | undefined {
  switch (type.typeId) {
    case Type.Null:
      return 'null';
    case Type.Bool:
      return 'bool';
    case Type.Int:
      return `${type.signed ? '' : 'u'}int${type.bitWidth}`;
    case Type.Float:
      return `float${16 << type.precision}` as Dtype;
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return 'string';
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.FixedSizeBinary:
      return 'bytes';
    case Type.Date:
      return type.unit === 0 ? 'int32' : 'int64';
    case Type.Time:
      return `int${type.bitWidth}`;
    case Type.Timestamp:
    case Type.Duration:
      return 'int64';
    case Type.Dictionary:
      return dtypeOf(type.dictionary);
    default:
      return undefined;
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

/** A value of a dictionary array is also null where its key points at a null. */
function validityOfKeys(
  array: ArrowArray,
  ranges: Ranges,
  own?: Uint8Array,
): Uint8Array | undefined {
  const parts = array.dictionary.data;
  if (parts.every(({ nullCount }) => !nullCount)) return own;
  const entries = Buffer.concat(
    parts.map((part) => validityOf(part, [[0, part.length]]) ?? Buffer.alloc(part.length, 1)),
  );
  const valid = new Uint8Array(countOf(ranges));
  eachIndex(
    ranges,
    (index, at) => (valid[at] = own?.[at] === 0 ? 0 : entries[Number(array.key(index))]!),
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
  const endOf = (index: number): number =>
    array.sizes ? startOf(index) + Number(array.sizes[index]) : startOf(index + 1);
  const offsets = new IntList();
  const items: Ranges = [];
  let total = 0;
  offsets.push(0);
  eachIndex(ranges, (index, at) => {
    const [start, end] = valid?.[at] === 0 ? [0, 0] : [startOf(index), endOf(index)];
    if (!(start <= end && end <= array.children[0]!.length))
      throw new Error('a list lies outside its values');
    if (items.at(-1)?.[1] === start) items.at(-1)![1] = end;
    else if (end > start) items.push([start, end]);
    offsets.push((total += end - start));
  });
  return [{ offsets: offsets.toArray(), valid }, items];
}

export function readArrowColumns(
  { file, config }: Reading,
  table: Table,
  rows: Ranges[number],
): { columns: ParsedColumn[]; unwanted: string[] } {
  const { fields } = table.schema;
  const leaves = leavesIn(table.schema);
  const names = leaves.map(({ name }) => name);
  const tensors = new Map(leaves.map(({ name, tensor }) => [name, tensor]));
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
    if (!leavesOf(field, name).some((leaf) => isSelected(leaf.name, config.columns))) return [];
    const own = validityOf(array, ranges, parent);
    const valid = type.typeId === Type.Dictionary ? validityOfKeys(array, ranges, own) : own;
    if (type.typeId === Type.Struct)
      return type.children.flatMap((child, at) =>
        walk(array.children[at]!, child, `${name}/${child.name}`, ranges, levels, valid),
      );
    const item = itemOf(type);
    if (item) {
      const [level, items] = readLists(array, type, ranges, valid);
      return walk(array.children[0]!, item, name, items, [...levels, level]);
    }
    if (type.typeId === Type.Decimal) {
      const { bitWidth, scale } = type;
      const decimals = { data: bytesOf(array.values), widthBytes: bitWidth / 8, scale };
      return [
        { name, levels, valid, ...readDecimals(decimals, ranges, { name, valid }, file.path) },
      ];
    }
    const dtype = dtypeOf(type);
    if (!dtype) {
      const [kind] = Object.entries(Type).find(([, id]) => id === type.typeId)!;
      throw new DataError(
        `${file.path}: ${quoted(name)} is of type ${kind}, which no tensor holds exactly. Cast it before you export, or leave it out with --columns.`,
        { fixes: leaveOut(name, wanted) },
      );
    }
    const isNull =
      dtype === 'null' || (valid && !valid.includes(1) && type.typeId === Type.Dictionary);
    const values = isNull
      ? valuesOf('bool', new Uint8Array(countOf(ranges)))
      : readValues(array, type, dtype, ranges, valid);
    return [{ name, dtype: isNull ? 'null' : dtype, levels, valid, values }];
  }

  const columns = fields.flatMap((field, at) =>
    walk(table.getChildAt(at).data[0] as unknown as ArrowArray, field, field.name, [rows], []),
  );
  return {
    columns: columns.map((column) => {
      const tensor = tensors.get(column.name);
      if (!tensor) return column;
      return withTensorAxes(column, config.edition === 1 ? { shape: tensor.shape } : tensor);
    }),
    unwanted: names.filter((name) => !wanted.includes(name)),
  };
}
