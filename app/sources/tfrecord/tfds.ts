// Reads the shards of a TFDS folder, and gives their flat lists the dtypes and shapes of its features.
import path from 'node:path';
import { inflateSync } from 'node:zlib';
import { codeOf, DataError, reasonOf } from '../../base/errors.js';
import { quoted } from '../../base/wording.js';
import { ColumnBuilder } from '../../columns/builder.js';
import { isText, sizeBytes } from '../../columns/dtype.js';
import { isSelected, isWithin } from '../../columns/names.js';
import { numbersFrom } from '../../columns/origin.js';
import { fitShape } from '../../columns/rows.js';
import { takeValues } from '../../columns/take.js';
import type { Values } from '../../columns/values.js';
import { TFDS_FEATURES_FILE } from '../../folder/manifest.js';
import { recordBlocks } from '../../folder/record-blocks.js';
import { native, type ParsedColumn } from '../../system/native.js';
import { castValues } from '../../values/cast.js';
import { cellReader } from '../../values/cell.js';
import type { Chunk, Reading } from '../source.js';
import { typedChunk } from '../typed-chunk.js';
import { readLeaves, type Leaf } from './tfds-features.js';

function restore(
  { name, dtype, sequences, shape, encoding }: Leaf,
  stored: Map<string, ParsedColumn>,
  rows: number,
): ParsedColumn {
  const depth = sequences.length;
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

  /** How many tensors a row holds, if they are stored as one flat list of `cells`. */
  const countTensors = (innermost: number[] | undefined, cells: number): number => {
    if (depth === 0) return 1;
    if (innermost) return innermost.reduce((sum, length) => sum + length, 0);
    return sequences[0] ?? (cells && fitted([null, ...shape], cells)[0]!);
  };

  for (let row = 0; row < rows; row++) {
    const { offsets } = flat?.levels[0] ?? {};
    const values =
      flat && offsets
        ? takeValues(flat.values, [[offsets[row]!, offsets[row + 1]!]])
        : cast({ dtype, length: 0, data: new Uint8Array() });
    const lists = listsAt.map((at) => at(row));
    const count = encoding === 'none' ? countTensors(lists.at(-1), values.length) : values.length;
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

export async function* tfdsChunks({ file, bytes, config }: Reading): AsyncGenerator<Chunk> {
  const featuresFile = path.join(path.dirname(file.path), TFDS_FEATURES_FILE);
  const mismatch = (what: string, error: unknown): DataError =>
    new DataError(
      `${file.path}: ${what} does not match ${featuresFile} (${reasonOf(error)}). Pass --format tfrecord to read the records as they are.`,
      {
        fixes: [{ label: 'Read the records as they are', change: { format: 'tfrecord' } }],
      },
    );
  let leaves: Leaf[];
  try {
    leaves = readLeaves(path.dirname(file.path), config.edition);
  } catch (error) {
    throw codeOf(error) ? error : mismatch('this shard', error);
  }
  const traits = new Map(leaves.map((leaf) => [leaf.name, leaf.traits]));
  const chosen = leaves.filter(({ name }) => isSelected(name, config.columns));
  const unwanted = leaves.filter((leaf) => !chosen.includes(leaf)).map(({ name }) => name);
  for await (const { bytes: block, spans, firstRecord, readBytes } of recordBlocks(bytes)) {
    const rows = spans.length / 2;
    const { columns, faults } = await native().decodeExamples(block, { hints: [] }, spans, true);
    if (faults[0])
      throw mismatch(
        `record ${firstRecord + faults[0].row}`,
        'it is not an Example like the others',
      );
    const stored = new Map(columns.map((column) => [column.name, column]));
    const restored = chosen.map((leaf) => {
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
    const numbers = numbersFrom(firstRecord, rows);
    const origin = { file: file.path, numbers, unit: 'record' } as const;
    yield { ...typedChunk([...restored, ...others], rows, origin, readBytes, unwanted), traits };
  }
}
