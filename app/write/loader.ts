// Makes a folder's loader.py from the template beside this file.
import { isText } from '../columns/dtype.js';
import type { Manifest } from '../folder/manifest.js';
import { maskAxes, type StoredTensor } from '../plan/storage.js';
import { paddedShape, padsLeft, raggedAxes, recordColumns, type PadValue } from '../plan/types.js';
import { scalarOf } from '../values/cast.js';
import { block, fromTemplate, literal, type Literal } from './python.js';

function describe({ name, key, dtype, encoding }: StoredTensor): Record<string, Literal> {
  return { name, key, dtype: isText(dtype) ? 'string' : dtype, encoding };
}

/** A pad value as its feature would hold it. */
function storedPad({ dtype, encoding }: StoredTensor, value: PadValue): Record<string, Literal> {
  if (encoding === 'int64') return { pad: BigInt.asIntN(64, BigInt(value)) };
  const { data } = scalarOf(dtype, value);
  return { pad: encoding === 'float' ? Buffer.from(data).readFloatLE() : data };
}

function featuresOf({ plan, storage }: Manifest): Literal[] {
  let masks = 0;
  return recordColumns(plan).flatMap((column, index): Literal[] => {
    const { values, valid, padding } = storage.columns[index]!;
    const tensors = valid ? [values, valid] : [values];
    if (plan.strategy === 'ragged') {
      return tensors.map((tensor) => ({
        ...describe(tensor),
        shape: column.shape,
        shape_key: tensor.shapeKey ?? null,
        row_lengths: tensor.rowLengthKeys ?? [],
      }));
    }
    const shapes = plan.buckets.map((bucket) => paddedShape(column, bucket));
    if (!padding) return tensors.map((tensor) => ({ ...describe(tensor), shapes }));
    const ints = (name: string, shapeOf: (shape: number[]) => number[]): Literal => ({
      ...describe({ name, key: name, dtype: 'int64', encoding: 'int64' }),
      shapes: shapes.map(shapeOf),
    });
    const [ragged, mask] = [raggedAxes(column).length, masks++];
    return [
      ...tensors.map((tensor) => ({
        ...describe(tensor),
        shapes,
        ...(storage.compact && {
          ...storedPad(tensor, tensor === values && column.padValue),
          mask,
        }),
      })),
      ints(padding.length, () => (ragged > 1 ? [ragged] : [])),
      ...padding.rowLengths.map(({ name, axis }) => ints(name, (shape) => shape.slice(0, axis))),
    ];
  });
}

function masksOf({ plan, storage }: Manifest): Literal[] {
  return recordColumns(plan).flatMap((column, index) => {
    const { padding } = storage.columns[index]!;
    if (!padding) return [];
    return {
      name: padding.mask,
      length: padding.length,
      shapes: plan.buckets.map((bucket) => paddedShape(column, bucket)),
      axes: maskAxes(column),
      ragged: raggedAxes(column),
      row_lengths: new Map(padding.rowLengths.map(({ axis, name }) => [axis, name])),
      left: padsLeft(plan, index),
    };
  });
}

/** The constants that tell a reader in Python what the shards hold. */
export function recordSpec(manifest: Manifest): string[] {
  const { plan, shards, storage } = manifest;
  const splits = plan.splits.map(({ name: split }) => {
    const own = shards.filter((shard) => shard.split === split);
    const rows = own.map(
      ({ name, bucket, records, bytes }) => `(${literal(name)}, ${bucket}, ${records}, ${bytes})`,
    );
    return `${literal(split)}: ${block('[', rows, ']', '    ')}`;
  });
  const list = (name: string, items: readonly Literal[]): string =>
    `${name}: list[dict[str, Any]] = ${block('[', items.map(literal), ']')}`;
  const padded = plan.strategy !== 'ragged';
  const segments = storage.columns.flatMap((column) =>
    column.segments ? { ...column.segments, mask: column.padding!.mask } : [],
  );
  const widths = plan.widths.map(
    (width, at) => width + (plan.buckets[at]!.widths[plan.second ?? -1] ?? 0),
  );
  return [
    '# By bucket, the tokens in a row.',
    `WIDTHS: list[int] = ${literal(widths)}`,
    `BUCKETS = ${plan.buckets.length}`,
    '# By split: the name, bucket, records and bytes of each shard.',
    `SHARDS: dict[str, list[tuple[str, int, int, int]]] = ${block('{', splits, '}')}`,
    padded ? '# What a record holds, with its shape in each bucket.' : '# What a record holds.',
    list('FEATURES', featuresOf(manifest)),
    ...(padded ? [list('MASKS', masksOf(manifest))] : []),
    ...(plan.packing
      ? [`SEGMENT_LENGTHS = ${literal(storage.segmentLengths!)}`, list('SEGMENTS', segments)]
      : []),
  ];
}

/** The parts of a template that a folder needs. */
export function partsFor({ plan, storage }: Manifest): string[] {
  return [
    plan.strategy === 'ragged' ? 'ragged' : 'padded',
    storage.compact ? 'compact' : 'full',
    ...(plan.packing ? ['pack'] : []),
  ];
}

export function loaderSource(manifest: Manifest): string {
  const { compression, storage } = manifest;
  return fromTemplate('app/write/loader.py', partsFor(manifest), [
    `COMPRESSION = ${literal(compression === 'none' ? '' : compression.toUpperCase())}`,
    `SAMPLE_WEIGHT = ${literal(storage.sampleWeight)}`,
    ...recordSpec(manifest),
  ]);
}
