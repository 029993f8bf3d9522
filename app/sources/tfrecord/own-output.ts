// A shard of one of Hemline's own folders.
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { numbersFrom } from '../../columns/origin.js';
import { readManifest } from '../../folder/read-manifest.js';
import { columnsOf } from '../../folder/record-columns.js';
import { damage, readShard } from '../../folder/shard-records.js';
import type { Chunk, Reading } from '../source.js';
import { typedChunk } from '../typed-chunk.js';

export async function* ownOutputChunks({ file, bytes }: Reading): AsyncGenerator<Chunk> {
  const folder = path.dirname(file.path);
  const manifest = await readManifest(folder);
  const shard = manifest.shards.find(({ name }) => name === path.basename(file.path));
  if (!shard)
    throw new DataError(
      `${file.path} is not a shard that its folder's manifest lists. Pass --format tfrecord to read it as it is.`,
    );
  let [done, rowsDone] = [0, 0];
  for await (const group of readShard(folder, manifest, shard)) {
    const { columns, rows } = columnsOf(manifest, group);
    const origin = {
      file: file.path,
      numbers: numbersFrom(rowsDone + 1, rows),
      unit: manifest.plan.packing ? 'row' : 'record',
    } as const;
    rowsDone += rows;
    yield typedChunk(
      columns,
      rows,
      origin,
      (bytes.sizeBytes * (done += group.count)) / shard.records,
    );
  }
  if (done !== shard.records)
    throw damage(file.path, `it holds ${done} records, not ${shard.records}`);
}
