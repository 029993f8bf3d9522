// Finds, by their names, files that hold the same rows twice and sets of shards that lack one.
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { counted, listed } from '../../base/wording.js';

interface Shard {
  file: string;
  number: number;
  count: number;
}

/** The shards of each set. Hugging Face may put a hash after the count, which differs in a set. */
function shardSets(files: readonly string[]): Shard[][] {
  const sets = new Map<string, Shard[]>();
  for (const file of files) {
    const [, start, number, count, end] =
      /^(.*\D|)(\d+)-of-(\d+)(?:-[\da-f]{8,})?([^/\\]*)$/.exec(file) ?? [];
    if (start === undefined) continue;
    const key = `${start}\0${end}`;
    if (!sets.has(key)) sets.set(key, []);
    sets.get(key)!.push({ file, number: Number(number), count: Number(count) });
  }
  return [...sets.values()];
}

/** A sentence about the first files that seem to hold the same rows, if any do. */
export function findRepeat(files: readonly string[]): string | undefined {
  const all = new Set(files);
  const packed = files.find((file) => /\.gz$/i.test(file) && all.has(file.slice(0, -3)));
  if (packed) return `${packed} seems to be a copy of ${packed.slice(0, -3)}.`;
  const cache = files.find(isCacheFile);
  if (cache && files.length > 1)
    return `${cache} is a cache of Hugging Face datasets, with another version of the same rows.`;
  for (const shards of shardSets(files)) {
    const byNumber = new Map(shards.map((shard) => [shard.number, shard]));
    const [first] = shards as [Shard];
    const other = shards.find(({ count }) => count !== first.count);
    const twice = shards.find((shard) => byNumber.get(shard.number) !== shard);
    const pair = other ? [first, other] : twice && [twice, byNumber.get(twice.number)!];
    if (pair)
      return `${pair[0]!.file} and ${pair[1]!.file} seem to be from two exports of the same rows.`;
  }
  return undefined;
}

export function refuseRepeats(files: readonly string[]): void {
  const repeat = findRepeat(files);
  if (repeat) throw new DataError(`${repeat} Move one away, or name the files to read.`);
}

export function isCacheFile(file: string): boolean {
  return /^cache-[\da-f]+(_\d+_of_\d+)?\.arrow$/.test(path.basename(file));
}

/** A sentence about the first set that lacks a shard, if any does. */
export function findGap(files: readonly string[]): string | undefined {
  const shards = shardSets(files).find((own) => own.length < own[0]!.count);
  if (!shards) return undefined;
  const [{ file, count }] = shards as [Shard];
  const present = new Set(shards.map(({ number }) => number));
  const missing: string[] = [];
  for (
    let number = present.has(count) ? 1 : 0;
    missing.length < Math.min(3, count - present.size);
    number++
  )
    if (!present.has(number)) missing.push(String(number));
  return `${file} is one of ${counted(count, 'shard')}, of which only ${shards.length} ${shards.length === 1 ? 'is' : 'are'} among the sources. The first that ${missing.length === 1 ? 'is' : 'are'} missing: ${listed(missing)}.`;
}
