// A shard of one of Hemline's own folders, without its padding. A filled value is null again.
import path from 'node:path';
import { ColumnBuilder } from '../columns/builder.js';
import { numbersFrom } from '../columns/origin.js';
import { takeValues } from '../columns/take.js';
import type { Column } from '../columns/batch.js';
import { DataError } from '../errors.js';
import type { StoredTensor } from '../plan/storage.js';
import { blockCells, lastRaggedAxis } from '../plan/types.js';
import { readManifest } from '../read/manifest.js';
import { damage, readShard, type RecordGroup } from '../read/shard-records.js';
import type { Manifest } from '../write/manifest.js';
import type { Chunk, Reading } from './source.js';
import { typedChunk } from './typed-chunk.js';

function unpad(
  { plan }: Manifest,
  group: RecordGroup,
  index: number,
  tensor: StoredTensor,
): Column {
  const column = plan.columns[index]!;
  const [last, block] = [lastRaggedAxis(column), blockCells(column)];
  const inner = column.shape.slice(last + 1) as number[];
  const builder = new ColumnBuilder(tensor.dtype, column.shape.length);
  const shapes: number[] = [];
  for (let record = 0; record < group.count; record++) {
    const { shape, lists, padded } = group.extents(index, record);
    const values = group.values(tensor, record);
    const seen = shape.map(() => 0);
    let taken = 0;
    // `list` counts the lists on this axis, padding included.
    const add = (axis: number, list: number): void => {
      const length = lists.get(axis)?.[padded ? list : seen[axis]!++] ?? shape[axis]!;
      const width = padded?.[axis] ?? length;
      const first = list * width + (plan.padSide === 'left' ? width - length : 0);
      builder.addList(axis, length);
      if (axis < last) {
        for (let item = 0; item < length; item++) add(axis + 1, first + item);
        return;
      }
      const start = padded ? first : (taken += length) - length;
      builder.addBlocks(
        length,
        inner,
        takeValues(values, [[start * block, (start + length) * block]]),
      );
    };
    if (last < 0) builder.addBlocks(1, shape, values);
    else add(0, 0);
    shapes.push(...shape);
  }
  const isMatrix = column.shape.length > 1 && column.jagged.length === 0;
  return { ...builder.build(column.name), shapes: isMatrix ? Int32Array.from(shapes) : undefined };
}

export async function* ownOutputChunks({ file, bytes }: Reading): AsyncGenerator<Chunk> {
  const folder = path.dirname(file.path);
  const manifest = await readManifest(folder);
  const shard = manifest.shards.find(({ name }) => name === path.basename(file.path));
  if (!shard)
    throw new DataError(
      `${file.path} is not a shard that its folder's manifest lists. Pass --format tfrecord to read it as it is.`,
    );
  let done = 0;
  for await (const group of readShard(folder, manifest, shard)) {
    const columns = manifest.storage.columns.map(({ values, valid }, index) => {
      const flags = valid && unpad(manifest, group, index, valid).values.data;
      return {
        ...unpad(manifest, group, index, values),
        valid: flags?.includes(0) ? flags : undefined,
      };
    });
    const origin = {
      file: file.path,
      numbers: numbersFrom(done + 1, group.count),
      unit: 'record',
    } as const;
    yield typedChunk(
      columns,
      group.count,
      origin,
      (bytes.sizeBytes * (done += group.count)) / shard.records,
    );
  }
  if (done !== shard.records)
    throw damage(file.path, `it holds ${done} records, not ${shard.records}`);
}
