// A shard of one of Hemline's own folders.
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { numbersFrom } from '../../columns/origin.js';
import type { Traits } from '../../columns/traits.js';
import type { Manifest } from '../../folder/manifest.js';
import { readManifest } from '../../folder/read-manifest.js';
import { columnsOf } from '../../folder/record-columns.js';
import { damage } from '../../folder/shard-features.js';
import { readShard } from '../../folder/shard-records.js';
import { strategyFor } from '../../plan/strategies/list.js';
import type { Chunk, Reading } from '../source.js';
import { typedChunk } from '../typed-chunk.js';

/** A column that was not padded says nothing of its pad value, unless a step gave it one. */
function traitsIn({ schema, plan }: Manifest): Map<string, Traits> {
  return new Map(
    plan.columns.map(({ name, shape, valid, padValue, ends, image }, index) => {
      const { timeUnit, classNames, sampleRate } = schema[index]!;
      const wasPadded = strategyFor(plan).pads && (valid || shape.includes(null));
      return [
        name,
        {
          timeUnit,
          classNames,
          sampleRate,
          isImage: image && true,
          padValue: wasPadded || padValue ? padValue : undefined,
          // The pieces of a divided row do not each have the special tokens.
          ends: plan.overflow === 'split' ? undefined : ends,
        },
      ];
    }),
  );
}

export async function* ownOutputChunks({ file, bytes }: Reading): AsyncGenerator<Chunk> {
  const folder = path.dirname(file.path);
  const manifest = await readManifest(folder);
  const shard = manifest.shards.find(({ name }) => name === path.basename(file.path));
  if (!shard)
    throw new DataError(
      `${file.path} is not a shard that its folder's manifest lists. Pass --format tfrecord to read it as it is.`,
    );
  const traits = traitsIn(manifest);
  let [done, rowsDone] = [0, 0];
  for await (const group of readShard(folder, manifest, shard)) {
    const { columns, rows } = columnsOf(manifest, group);
    const origin = {
      file: file.path,
      numbers: numbersFrom(rowsDone + 1, rows),
      unit: manifest.plan.packing ? 'row' : 'record',
    } as const;
    rowsDone += rows;
    const readBytes = (bytes.sizeBytes * (done += group.count)) / shard.records;
    yield { ...typedChunk(columns, rows, origin, readBytes), traits };
  }
  if (done !== shard.records)
    throw damage(file.path, `it holds ${done} records, not ${shard.records}`);
}
