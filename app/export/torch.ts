// An index for each shard, and a PyTorch dataset that reads by them.
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { DataError } from '../base/errors.js';
import { realTarget } from '../folder/destination.js';
import {
  INDEX_SUFFIX,
  SUMS_SUFFIX,
  TORCH_FILE,
  type Manifest,
  type Shard,
} from '../folder/manifest.js';
import { recordBlocks } from '../folder/record-blocks.js';
import { damage } from '../folder/shard-records.js';
import { FileBytes } from '../system/file-bytes.js';
import type { Job } from '../system/job.js';
import { partsFor, recordSpec } from '../write/loader.js';
import { fromTemplate, literal } from '../write/python.js';

const FRAME_BYTES = 16;

/**
 * A line `offset size` for each record, the index format of DALI and the tfrecord package. Python's
 * standard library has no CRC32C to verify a record's own checksum, so each record also gets a
 * CRC32.
 */
async function indexOf(folder: string, shard: Shard): Promise<{ lines: string[]; sums: number[] }> {
  const file = await FileBytes.open(path.join(folder, shard.name), shard.bytes);
  const lines: string[] = [];
  const sums: number[] = [];
  let offset = 0;
  try {
    for await (const { bytes, spans } of recordBlocks(file)) {
      for (let at = 0; at < spans.length; at += 2) {
        const size = spans[at + 1]! - spans[at]! + FRAME_BYTES;
        lines.push(`${offset} ${size}\n`);
        sums.push(crc32(bytes.subarray(spans[at], spans[at + 1])));
        offset += size;
      }
    }
  } finally {
    file.close();
  }
  if (lines.length !== shard.records)
    throw damage(file.path, `it holds ${lines.length} records, not ${shard.records}`);
  return { lines, sums };
}

/** Returns the files that it wrote in `target`. */
export async function exportTorch(
  folder: string,
  manifest: Manifest,
  target: string,
  job: Job,
): Promise<string[]> {
  if (manifest.compression !== 'none')
    throw new DataError(
      'An index cannot point into a compressed shard. Run the pipeline with --compression none, and export that.',
    );
  await mkdir(target, { recursive: true });
  const files: string[] = [];
  const write = async (name: string, text: string | Uint32Array): Promise<void> => {
    files.push(path.join(target, name));
    await writeFile(files.at(-1)!, text);
  };
  let done = 0;
  for (const shard of manifest.shards) {
    const { lines, sums } = await indexOf(folder, shard);
    await write(shard.name + SUMS_SUFFIX, Uint32Array.from(sums));
    await write(shard.name + INDEX_SUFFIX, lines.join(''));
    job.progress({
      phase: 'write',
      done: (done += shard.records),
      total: manifest.ledger.records,
      unit: 'records',
    });
  }
  const relative =
    path.relative(realTarget(target), realTarget(folder)).replaceAll(path.sep, '/') || '.';
  await write(
    TORCH_FILE,
    fromTemplate('app/export/torch_dataset.py', partsFor(manifest), [
      `SHARD_FOLDER = ${literal(relative)}`,
      ...recordSpec(manifest),
    ]),
  );
  return files;
}
