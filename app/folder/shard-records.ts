// Reads an output folder's records back, and checks each against the manifest.
import { statSync } from 'node:fs';
import path from 'node:path';
import { quoted } from '../base/wording.js';
import { isText, sizeBytes } from '../columns/dtype.js';
import { takeValues } from '../columns/take.js';
import type { Values } from '../columns/values.js';
import { recordColumns, segmentLengthKeys, type StoredTensor } from '../plan/storage.js';
import {
  blockCells,
  cellsOf,
  lastRaggedAxis,
  packedGroup,
  paddedShape,
  raggedAxes,
  type PlannedColumn,
} from '../plan/types.js';
import { FileBytes } from '../system/file-bytes.js';
import type { ParsedColumn } from '../system/native.js';
import { castValues } from '../values/cast.js';
import { cellReader, type Cell } from '../values/cell.js';
import type { Manifest, Shard } from './manifest.js';
import { damage, shardFeatures } from './shard-features.js';

/** The shape and cell counts of one column in one record. */
export interface Extents {
  /** The length of each axis, without padding. */
  shape: number[];
  /** By axis, the length of each list if they differ. A padded record includes padding lists. */
  lists: Map<number, number[]>;
  /** The shape with padding, where the record holds any. */
  padded?: number[];
  /** `values` counts the real cells, and `cells` all that the loader gives, padding included. */
  values: number;
  cells: number;
}

const STORED_DTYPES = {
  int64: ['int64'],
  float: ['float32'],
  bytes: ['string', 'bytes'],
  raw: ['string', 'bytes'],
};
const sum = (numbers: readonly number[]): number =>
  numbers.reduce((total, number) => total + number, 0);

/** Some consecutive records of a shard. */
export class RecordGroup {
  readonly count: number;
  /** The columns in the shape that they have in a record. */
  readonly columns: PlannedColumn[];
  readonly #manifest: Manifest;
  readonly #shard: Shard;
  readonly #features: Map<string, ParsedColumn>;
  readonly #ints = new Map<string, (record: number) => Cell>();
  readonly #placeOf: (record: number) => string;

  constructor(
    manifest: Manifest,
    shard: Shard,
    features: ParsedColumn[],
    count: number,
    placeOf: (record: number) => string,
  ) {
    this.count = count;
    this.columns = recordColumns(manifest.plan);
    this.#manifest = manifest;
    this.#shard = shard;
    this.#features = new Map(features.map((feature) => [feature.name, feature]));
    this.#placeOf = placeOf;
  }

  /** Throws unless the record holds exactly the cells that its lengths and the plan call for. */
  extents(index: number, record: number): Extents {
    const { plan, storage } = this.#manifest;
    const column = this.columns[index]!;
    const { values, valid, padding } = storage.columns[index]!;
    const ragged = raggedAxes(column);
    const block = blockCells(column);
    const loaded = padding && paddedShape(column, plan.buckets[this.#shard.bucket]!);
    const padded = storage.compact ? undefined : loaded;
    const lists = new Map<number, number[]>();
    let lengths: number[];
    if (padding && padded) {
      lengths = this.#intsOf(padding.length, record);
      for (const { axis, name } of padding.rowLengths) lists.set(axis, this.#intsOf(name, record));
    } else {
      values.rowLengthKeys?.forEach((key, level) =>
        lists.set(level + 1, this.#intsOf(key, record)),
      );
      const stored =
        values.shapeKey === undefined ? undefined : this.#intsOf(values.shapeKey, record);
      const inferred =
        lists.get(1)?.length ??
        this.#countOf(values, record) / cellsOf(column.shape.map((length) => length ?? 1));
      lengths = ragged.map(
        (axis) =>
          stored?.[axis] ?? lists.get(axis)?.reduce((a, b) => Math.max(a, b), 0) ?? inferred,
      );
    }
    const shape = column.shape.map((length, axis) => length ?? lengths[ragged.indexOf(axis)]!);

    let sound =
      lengths.length === ragged.length &&
      shape.every(
        (length, axis) =>
          Number.isInteger(length) && length >= 0 && length <= (loaded?.[axis] ?? length),
      );
    if (padding && !padded) {
      // Where an outer axis is empty, the lists cannot tell the lengths below it.
      const stated = this.#intsOf(padding.length, record);
      sound &&= ragged.every((axis, at) => stated[at] === shape[axis] || shape.includes(0));
    }
    let items = 1;
    for (const [axis, length] of shape.slice(0, lastRaggedAxis(column) + 1).entries()) {
      const own = lists.get(axis);
      if (own)
        sound &&=
          own.length === (padded ? cellsOf(padded.slice(0, axis)) : items) &&
          own.every((size) => size >= 0 && size <= length);
      items = own ? sum(own) : items * length;
    }
    const cells = padded ? cellsOf(padded) : items * block;
    if (
      !sound ||
      [values, valid].some((tensor) => tensor && this.#countOf(tensor, record) !== cells)
    ) {
      throw damage(
        this.#placeOf(record),
        `the values of ${quoted(column.name)} do not match its lengths and the plan's shape`,
      );
    }
    return { shape, lists, padded, values: items * block, cells: loaded ? cellsOf(loaded) : cells };
  }

  /** For each group of a pack, its segments' lengths. Throws unless they agree with every column. */
  segments(record: number): number[][] {
    const { plan, storage } = this.#manifest;
    const groups = segmentLengthKeys(storage).map((key) => this.#intsOf(key, record));
    const count = groups[0]!.length;
    const agree = storage.columns.every(({ padding }, index) => {
      const lengths = groups[packedGroup(plan.columns[index]!) ?? -1];
      return this.#intsOf(padding!.length, record)[0] === (lengths ? sum(lengths) : count);
    });
    const areSound = (lengths: number[]): boolean =>
      lengths.length === count && lengths.every((length) => length >= 0);
    if (agree && groups.every(areSound)) return groups;
    throw damage(this.#placeOf(record), "the lengths of its segments do not match its columns'");
  }

  /** A record's cells of one tensor, flat. */
  values({ key, dtype, encoding }: StoredTensor, record: number): Values {
    const { values, start, end } = this.#list(key, encoding, record);
    const own = takeValues(values, [[start, end]]);
    if (isText(dtype)) return { ...own, dtype };
    if (encoding === 'raw')
      return { dtype, length: own.data.length / sizeBytes(dtype), data: own.data };
    return dtype === 'uint64' ? { ...own, dtype } : castValues(own, dtype);
  }

  #list(
    key: string,
    encoding: StoredTensor['encoding'],
    record: number,
  ): { values: Values; start: number; end: number } {
    const feature = this.#features.get(key);
    const level = feature?.levels[0];
    if (
      !feature ||
      !level ||
      level.valid?.[record] === 0 ||
      !STORED_DTYPES[encoding].includes(feature.dtype)
    ) {
      throw damage(
        this.#placeOf(record),
        `the feature ${quoted(key)} is missing or of the wrong kind`,
      );
    }
    return {
      values: feature.values,
      start: level.offsets[record]!,
      end: level.offsets[record + 1]!,
    };
  }

  #countOf({ key, encoding, dtype }: StoredTensor, record: number): number {
    const { values, start, end } = this.#list(key, encoding, record);
    return encoding === 'raw'
      ? (values.offsets![end]! - values.offsets![start]!) / sizeBytes(dtype)
      : end - start;
  }

  #intsOf(key: string, record: number): number[] {
    this.#list(key, 'int64', record);
    if (!this.#ints.has(key)) this.#ints.set(key, cellReader(this.#features.get(key)!));
    return this.#ints.get(key)!(record) as number[];
  }
}

export async function* readShard(
  folder: string,
  manifest: Manifest,
  shard: Shard,
): AsyncGenerator<RecordGroup> {
  const file = path.join(folder, shard.name);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw damage(file, 'this shard is missing');
  if (!manifest.plan.buckets[shard.bucket])
    throw damage(file, "its bucket is not in the manifest's plan");
  const bytes = await FileBytes.open(file, stats.size);
  try {
    for await (const { columns, count, placeOf } of shardFeatures(bytes, manifest.storage))
      yield new RecordGroup(manifest, shard, columns, count, placeOf);
  } finally {
    bytes.close();
  }
}
