// Reads the shards of a TFDS folder. Its features.json has the dtypes and shapes that records lack.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { inflateSync } from 'node:zlib';
import { DataError, reasonOf } from '../../base/errors.js';
import { quoted } from '../../base/wording.js';
import { ColumnBuilder } from '../../columns/builder.js';
import { DTYPES, isText, sizeBytes, type Dtype } from '../../columns/dtype.js';
import { isWithin } from '../../columns/names.js';
import { numbersFrom } from '../../columns/origin.js';
import { fitShape } from '../../columns/rows.js';
import { takeValues } from '../../columns/take.js';
import type { Values } from '../../columns/values.js';
import { TFDS_FEATURES_FILE } from '../../folder/manifest.js';
import { recordBlocks } from '../../folder/record-blocks.js';
import { cellsOf } from '../../plan/types.js';
import { native, type ParsedColumn } from '../../system/native.js';
import { castValues } from '../../values/cast.js';
import { cellReader } from '../../values/cell.js';
import type { Chunk, Reading } from '../source.js';
import { typedChunk } from '../typed-chunk.js';

interface TensorInfo {
  dtype?: string;
  encoding?: string;
  shape?: { dimensions?: string[] };
}

interface Feature {
  featuresDict?: { features: Record<string, Feature> };
  sequence?: { feature: Feature };
  tensor?: TensorInfo;
  audio?: TensorInfo & { lazyDecode?: boolean };
  classLabel?: object;
}

interface Leaf {
  name: string;
  dtype: Dtype;
  /** How many Sequence features enclose the tensor. */
  depth: number;
  shape: (number | null)[];
  encoding: string;
}

/**
 * The tensor, text, label and audio features under `feature`. Any other kind, such as an image, is
 * omitted here and read as the records store it.
 */
function leavesOf(feature: Feature, name: string, depth: number): Leaf[] {
  const { featuresDict, sequence, audio, classLabel } = feature;
  if (sequence) return leavesOf(sequence.feature, name, depth + 1);
  if (featuresDict)
    return Object.entries(featuresDict.features).flatMap(([key, child]) =>
      leavesOf(child, name ? `${name}/${key}` : key, depth),
    );
  const info =
    feature.tensor ??
    (audio?.lazyDecode ? undefined : audio) ??
    ('text' in feature ? { dtype: 'string' } : classLabel && { dtype: 'int64' });
  const dtype = DTYPES.find((known) => known === info?.dtype?.replace(/^(str|object)$/, 'string'));
  if (!info || !dtype) return [];
  const shape = (info.shape?.dimensions ?? []).map((length) =>
    Number(length) < 0 ? null : Number(length),
  );
  return [{ name, dtype, depth, shape, encoding: info.encoding || 'none' }];
}

function restore(
  { name, dtype, depth, shape, encoding }: Leaf,
  stored: Map<string, ParsedColumn>,
  rows: number,
): ParsedColumn {
  const suffix = depth > 1 ? '/ragged_flat_values' : '';
  const hasShapes = stored.has(`${name}/shape${suffix}`);
  const base = hasShapes ? `${name}/value` : name;
  const flat = stored.get(base + suffix);
  const intsOf = (key: string): ((row: number) => number[]) => {
    const cellAt = stored.has(key) ? cellReader(stored.get(key)!) : () => null;
    return (row) => (cellAt(row) ?? []) as number[];
  };
  const shapesAt = intsOf(`${name}/shape${suffix}`);
  const listsAt = Array.from({ length: Math.max(0, depth - 1) }, (_, level) =>
    intsOf(`${base}/ragged_row_lengths_${level}`),
  );
  const own = isText(dtype) && flat?.dtype === 'bytes' ? 'bytes' : dtype;
  const builder = new ColumnBuilder(own, depth + shape.length);
  const cast = (values: Values): Values => {
    if (values.length === 0)
      return takeValues(
        {
          dtype: own,
          length: 1,
          data: new Uint8Array(),
          offsets: isText(own) ? Int32Array.of(0) : undefined,
        },
        [],
      );
    return own === 'uint64'
      ? { ...castValues(values, 'int64'), dtype: own }
      : castValues(values, own);
  };
  const fitted = (wanted: Leaf['shape'], cells: number): number[] => {
    const found = fitShape(wanted, cells);
    if (!found) throw new Error(`${cells} values do not make its shape`);
    return found;
  };

  for (let row = 0; row < rows; row++) {
    const { offsets } = flat?.levels[0] ?? {};
    const values =
      flat && offsets
        ? takeValues(flat.values, [[offsets[row]!, offsets[row + 1]!]])
        : cast({ dtype, length: 0, data: new Uint8Array() });
    const lists = listsAt.map((at) => at(row));
    const count =
      encoding !== 'none'
        ? values.length
        : depth === 0
          ? 1
          : values.length / cellsOf(fitted(shape, cellsOf(shape.map((length) => length ?? 1))));
    if (depth === 0 && values.length === 0 && !shape.includes(null) && !shape.includes(0)) {
      builder.addRow(undefined);
      continue;
    }
    if (depth > 0) builder.addList(0, lists[0]?.length ?? count);
    lists.forEach((lengths, level) =>
      lengths.forEach((length) => builder.addList(level + 1, length)),
    );
    if (encoding === 'none') {
      builder.addBlocks(
        count,
        count === 0 ? (shape as number[]) : fitted(shape, values.length / count),
        cast(values),
      );
      continue;
    }
    for (let item = 0; item < count; item++) {
      const packed = values.data.subarray(values.offsets![item], values.offsets![item + 1]);
      const data = encoding === 'zlib' ? inflateSync(packed) : packed;
      const length = data.length / sizeBytes(dtype);
      const given = hasShapes
        ? shapesAt(row).slice(item * shape.length, (item + 1) * shape.length)
        : shape;
      builder.addBlocks(1, fitted(given, length), { dtype, length, data });
    }
  }
  return builder.build(name);
}

export async function* tfdsChunks({ file, bytes }: Reading): AsyncGenerator<Chunk> {
  const featuresFile = path.join(path.dirname(file.path), TFDS_FEATURES_FILE);
  const text = await readFile(featuresFile, 'utf8');
  const mismatch = (what: string, error: unknown): DataError =>
    new DataError(
      `${file.path}: ${what} does not match ${featuresFile} (${reasonOf(error)}). Pass --format tfrecord to read the records as they are.`,
      {
        fixes: [{ label: 'Read the records as they are', change: { format: 'tfrecord' } }],
      },
    );
  let leaves: Leaf[];
  try {
    leaves = leavesOf(JSON.parse(text) as Feature, '', 0);
  } catch (error) {
    throw mismatch('this shard', error);
  }
  for await (const { bytes: block, spans, firstRecord, readBytes } of recordBlocks(bytes)) {
    const rows = spans.length / 2;
    const { columns, faults } = await native().decodeExamples(block, { hints: [] }, spans, true);
    if (faults[0])
      throw mismatch(
        `record ${firstRecord + faults[0].row}`,
        'it is not an Example like the others',
      );
    const stored = new Map(columns.map((column) => [column.name, column]));
    const restored = leaves.map((leaf) => {
      try {
        return restore(leaf, stored, rows);
      } catch (error) {
        throw mismatch(quoted(leaf.name), error);
      }
    });
    const wanted = [...stored.keys()].filter(
      (key) => !leaves.some(({ name }) => isWithin(key, name)),
    );
    const others =
      wanted.length > 0
        ? (await native().decodeExamples(block, { hints: [], wanted }, spans, false)).columns
        : [];
    yield typedChunk(
      [...restored, ...others],
      rows,
      { file: file.path, numbers: numbersFrom(firstRecord, rows), unit: 'record' },
      readBytes,
    );
  }
}
