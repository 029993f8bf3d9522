// Makes a folder's loader.py from the template beside this file.
import { MOST_OPEN_SHARDS, RECORD_OVERHEAD_BYTES, SHUFFLE_BYTES } from '../base/shuffle-buffer.js';
import type { Manifest } from '../folder/manifest.js';
import {
  describesSegments,
  holdsCells,
  recordTensors,
  storedTensors,
} from '../plan/record-tensors.js';
import { maskAxes, recordColumns, segmentLengthKeys, type StoredTensor } from '../plan/storage.js';
import { strategyFor } from '../plan/strategies/list.js';
import {
  packedGroup,
  packWidths,
  paddedShape,
  padsLeft,
  raggedAxes,
  type PadValue,
} from '../plan/types.js';
import { scalarOf } from '../values/cast.js';
import { columnRoles } from './column-roles.js';
import { decoders } from './decoders.js';
import { pythonProgram } from './python-program.js';
import { block, literal, mapping, type Literal } from './python.js';

/** A pad value as its feature would hold it. */
function storedPad({ dtype, encoding }: StoredTensor, value: PadValue): Record<string, Literal> {
  if (encoding === 'int64') return { pad: BigInt.asIntN(64, BigInt(value)) };
  const { data } = scalarOf(dtype, value);
  return { pad: encoding === 'float' ? Buffer.from(data).readFloatLE() : data };
}

/** The tensors that the loader parses for each column. It reads a pack's segments separately. */
function featuresOf({ plan, storage }: Manifest): Literal[] {
  const masks = recordTensors(plan, storage).filter(({ role }) => role === 'mask');
  const maskNumbers = new Map(masks.map(({ index }, number) => [index, number]));
  return storedTensors(plan, storage)
    .filter((tensor) => !describesSegments(tensor))
    .map((tensor): Literal => {
      const { role, name, dtype, column, index, stored, shapeFor } = tensor;
      const feature = {
        name,
        column: column.name,
        key: stored.key,
        dtype,
        encoding: stored.encoding,
      };
      if (!strategyFor(plan).pads)
        return {
          ...feature,
          shape: column.shape,
          shape_key: stored.shapeKey ?? null,
          row_lengths: stored.rowLengthKeys ?? [],
          ...(column.shape.includes(null) &&
            storedPad(stored, role === 'values' && column.padValue)),
        };
      const shapes = plan.buckets.map((bucket) => shapeFor(paddedShape(column, bucket)));
      if (stored.codec)
        return { ...feature, dtype: 'string', encoding: 'bytes', shapes: shapes.map(() => []) };
      const mask = maskNumbers.get(index);
      if (!storage.compact || mask === undefined || !holdsCells(tensor))
        return { ...feature, shapes };
      return {
        ...feature,
        shapes,
        ...storedPad(stored, role === 'values' && column.padValue),
        mask,
      };
    });
}

function imagesOf({ plan, storage }: Manifest): Literal[] {
  return plan.columns.flatMap((column, index) => {
    const { codec } = storage.columns[index]!.values;
    if (!codec) return [];
    return {
      name: column.name,
      column: column.name,
      codec,
      shapes: plan.buckets.map((bucket) => paddedShape(column, bucket)),
      pad: Number(column.padValue),
      left: padsLeft(plan, index),
    };
  });
}

function masksOf({ plan, storage }: Manifest): Literal[] {
  return recordColumns(plan).flatMap((column, index) => {
    const { padding } = storage.columns[index]!;
    if (!padding) return [];
    return {
      name: padding.mask,
      column: column.name,
      length: padding.length,
      shapes: plan.buckets.map((bucket) => paddedShape(column, bucket)),
      axes: maskAxes(column),
      ragged: raggedAxes(column),
      row_lengths: new Map(padding.rowLengths.map(({ axis, name }) => [axis, name])),
      left: padsLeft(plan, index),
    };
  });
}

function segmentsOf({ plan, storage }: Manifest): Literal[] {
  return segmentLengthKeys(storage).map((lengths, group) => {
    const columns = storage.columns.filter((_, at) => packedGroup(plan.columns[at]!) === group);
    return {
      lengths,
      width: packWidths(plan).widths[group]!,
      columns: columns.map(({ values }) => values.name),
      ids: columns.map(({ segments }) => segments!.ids),
      positions: columns.map(({ segments }) => segments!.positions),
    };
  });
}

/** The constants that tell a reader in Python what the shards hold, and where they are from it. */
export function recordSpec(manifest: Manifest, shardFolder: string): string[] {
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
  const images = imagesOf(manifest);
  const padded = strategyFor(plan).pads;
  const widths = plan.packing
    ? [packWidths(plan).widths.reduce((sum, own) => sum + own)]
    : plan.widths.map((width, at) => width + (plan.buckets[at]!.widths[plan.second ?? -1] ?? 0));
  return [
    `SHARD_FOLDER = ${literal(shardFolder)}`,
    `SAMPLE_WEIGHT = ${literal(storage.sampleWeight)}`,
    '# By bucket, the tokens in a row.',
    `WIDTHS: list[int] = ${literal(widths)}`,
    `BUCKETS = ${plan.buckets.length}`,
    '# By split: the name, bucket, records and bytes of each shard.',
    `SHARDS: dict[str, list[tuple[str, int, int, int]]] = ${block('{', splits, '}')}`,
    padded ? '# What a record holds, with its shape in each bucket.' : '# What a record holds.',
    list('FEATURES', featuresOf(manifest)),
    ...(padded ? [list('MASKS', masksOf(manifest))] : []),
    ...(images.length > 0 ? [list('IMAGES', images)] : []),
    ...(plan.packing
      ? [
          '# For each packed group: its columns have the same ids and positions.',
          list('SEGMENTS', segmentsOf(manifest)),
        ]
      : []),
    "# Each column's other keys, and what weighs it as a target.",
    mapping('COLUMNS: dict[str, dict[str, Any]]', columnRoles(manifest)),
    '# The steps that decode undoes, and where manifest.json has what they learned.',
    mapping('DECODERS: dict[str, list[dict[str, Any]]]', decoders(manifest)),
  ];
}

/** The parts of a template that a folder needs. */
export function partsFor({ plan, storage, compression }: Manifest): string[] {
  return [
    ...(compression === 'none' ? [] : ['compressed']),
    strategyFor(plan).pads ? 'padded' : 'ragged',
    storage.compact ? 'compact' : 'full',
    ...(plan.packing ? ['pack'] : []),
    ...(storage.columns.some(({ values }) => values.codec) ? ['images'] : []),
  ];
}

export function loaderSource(manifest: Manifest, shardFolder = '.'): string {
  const { compression } = manifest;
  return pythonProgram(['loader', 'decoding'], partsFor(manifest), [
    `COMPRESSION = ${literal(compression === 'none' ? '' : compression.toUpperCase())}`,
    "# The shuffle's memory, what each record adds to its own size there, and the shards read in turns.",
    `SHUFFLE_BYTES, RECORD_OVERHEAD_BYTES, MOST_OPEN_SHARDS = ${SHUFFLE_BYTES}, ${RECORD_OVERHEAD_BYTES}, ${MOST_OPEN_SHARDS}`,
    ...recordSpec(manifest, shardFolder),
  ]);
}
