import { copyFile, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Config } from '../config/schema.js';
import type { Shard } from '../folder/manifest.js';
import { mayBeHeld, renameWhenFree } from '../system/held-files.js';
import { checksumText, ShardFile } from './shard-file.js';

/** A file that stays held can still be read, and a copy costs less than the job. */
async function moveShard(from: string, to: string): Promise<void> {
  try {
    await renameWhenFree(from, to);
  } catch (error) {
    if (!mayBeHeld(error)) throw error;
    await copyFile(from, to);
    await rm(from).catch(() => undefined);
  }
}

export function shardName(name: string, split: string, number: number, count: number): string {
  const digits = (own: number): string => String(own).padStart(5, '0');
  return `${name}-${split}.tfrecord-${digits(number)}-of-${digits(count)}`;
}

/**
 * The shards of a job. Each holds one bucket of one split, and ends where the next record would
 * overfill it.
 */
export class ShardSet {
  readonly #folder: string;
  readonly #config: Pick<Config, 'shardSize' | 'compression'>;
  /** By split, then by bucket. */
  readonly #files: ShardFile[][][];
  #opened = 0;

  constructor(
    folder: string,
    config: Pick<Config, 'shardSize' | 'compression'>,
    splits: number,
    buckets: number,
  ) {
    this.#folder = folder;
    this.#config = config;
    this.#files = Array.from({ length: splits }, () => Array.from({ length: buckets }, () => []));
  }

  /**
   * Appends the records that lie between consecutive `offsets` of `bytes`. `stream` is the split
   * times the number of buckets, plus the bucket. Calls for the same stream must not overlap.
   */
  async write(stream: number, bytes: Buffer, offsets: Int32Array): Promise<void> {
    const { shardSize, compression } = this.#config;
    const buckets = this.#files[0]!.length;
    const files = this.#files[Math.floor(stream / buckets)]![stream % buckets]!;
    for (let start = 0, count = offsets.length - 1; start < count;) {
      const file = files.at(-1);
      const fits = (end: number): boolean =>
        'records' in shardSize
          ? file!.records + end - start <= shardSize.records
          : file!.recordBytes + offsets[end]! - offsets[start]! <= shardSize.bytes;
      let end = file?.records === 0 ? start + 1 : start;
      if (file && fits(count)) end = count;
      else if (file) while (fits(end + 1)) end++;
      if (end > start) {
        await file!.write(bytes.subarray(offsets[start], offsets[end]), end - start);
      } else {
        await file?.close();
        files.push(new ShardFile(path.join(this.#folder, `part-${this.#opened++}`), compression));
      }
      start = end;
    }
  }

  /** Closes the shards and gives them their final names, which include the number of shards. */
  async finish(name: string, splits: readonly string[]): Promise<Shard[]> {
    await Promise.all(
      this.#files.flat().flatMap((files) => files.slice(-1).map((file) => file.close())),
    );
    const shards: Shard[] = [];
    const moves: Promise<void>[] = [];
    for (const [index, split] of splits.entries()) {
      const files = this.#files[index]!.flatMap((own, bucket) =>
        own.map((file) => ({ file, bucket })),
      );
      for (const [number, { file, bucket }] of files.entries()) {
        const final = shardName(name, split, number, files.length);
        moves.push(moveShard(file.path, path.join(this.#folder, final)));
        shards.push({
          name: final,
          split,
          bucket,
          records: file.records,
          bytes: file.sizeBytes,
          checksum: checksumText(file.crc),
        });
      }
    }
    await Promise.all(moves);
    return shards;
  }

  /** The size of a split's records before any compression. */
  recordBytes(split: number): number {
    return (this.#files[split] ?? []).flat().reduce((sum, file) => sum + file.recordBytes, 0);
  }

  async abandon(): Promise<void> {
    await Promise.all(this.#files.flat(2).map((file) => file.abandon()));
  }
}
