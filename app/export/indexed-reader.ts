// An index for each shard, and a PyTorch dataset or a Grain source that reads by them.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { DataError } from '../base/errors.js';
import { bytesOf } from '../columns/values.js';
import { relativeFolder } from '../folder/destination.js';
import {
  INDEX_SUFFIX,
  INDEXED_READER_FILES,
  SUMS_SUFFIX,
  type Manifest,
  type Shard,
} from '../folder/manifest.js';
import { recordBlocks } from '../folder/record-blocks.js';
import { damage } from '../folder/shard-features.js';
import { FileBytes } from '../system/file-bytes.js';
import type { Job } from '../system/job.js';
import { partsFor, recordSpec } from '../write/loader.js';
import { pythonProgram } from '../write/python-program.js';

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

type Kind = keyof typeof INDEXED_READER_FILES;

/** `shardFolder` is relative to the file. */
export function indexedReaderSource(kind: Kind, manifest: Manifest, shardFolder = '.'): string {
  const module = path.basename(INDEXED_READER_FILES[kind], '.py');
  return pythonProgram([module, 'decoding'], partsFor(manifest), recordSpec(manifest, shardFolder));
}

/** Returns the files that it wrote in `target`. Without `overwrite`, it replaces none that differs. */
export async function exportIndexedReader(
  kind: Kind,
  folder: string,
  manifest: Manifest,
  { target, overwrite }: { target: string; overwrite: boolean },
  job: Job,
): Promise<string[]> {
  if (manifest.compression !== 'none')
    throw new DataError(
      'An index cannot point into a compressed shard. Run the pipeline with --compression none, and export that.',
    );
  const source = indexedReaderSource(kind, manifest, relativeFolder(target, folder));
  const check = (name: string, content: string | Uint32Array): string => {
    const file = path.join(target, name);
    const bytes = typeof content === 'string' ? Buffer.from(content) : bytesOf(content);
    if (!overwrite && existsSync(file) && !readFileSync(file).equals(bytes))
      throw new DataError(
        `${file} is already there. Pass --overwrite to replace it, or name another folder with -o.`,
      );
    return file;
  };
  check(INDEXED_READER_FILES[kind], source);
  await mkdir(target, { recursive: true });
  const files: string[] = [];
  const write = async (name: string, content: string | Uint32Array): Promise<void> => {
    files.push(check(name, content));
    await writeFile(files.at(-1)!, content);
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
  await write(INDEXED_READER_FILES[kind], source);
  return files;
}
