// Some tools write an index beside their data. It tells the current files from older versions of
// the same rows, which often lie in the same folder.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { DataError, reasonOf } from '../../base/errors.js';
import { listed } from '../../base/wording.js';
import { TFDS_FEATURES_FILE, TFDS_INFO_FILE } from '../../folder/manifest.js';
import type { Job } from '../../system/job.js';
import { splitName, type Listed } from './listed.js';

export interface FolderIndex {
  files: Listed[];
  /** For TFDS, the data set's name, which all its versions and configs share. */
  tfdsName?: string;
}

function readIndex<Index>(file: string, schema: z.ZodType<Index>): Index {
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch (error) {
    const reason = error instanceof z.ZodError ? 'it lacks its list' : reasonOf(error);
    throw new DataError(
      `${file} is damaged (${reason}). Save the data set again, or name its data files.`,
    );
  }
}

function requireAll(files: readonly { path: string }[], index: string): void {
  const missing = files.map((file) => file.path).filter((file) => !existsSync(file));
  if (missing.length > 0)
    throw new DataError(
      `${index} lists what is not there: ${listed(missing)}. Copy the data set again, or name the files to read.`,
    );
}

function noticeUnlisted(files: readonly string[], index: string, job: Job): void {
  if (files.length > 0) job.notice(`Left out, as ${index} does not list them: ${listed(files)}.`);
}

/** A folder from `Dataset.save_to_disk`. */
function savedDataset(folder: string, split?: string): Listed[] {
  const index = path.join(folder, 'state.json');
  const schema = z.object({ _data_files: z.array(z.object({ filename: z.string() })) });
  const { _data_files: names } = readIndex(index, schema);
  const files = names.map(({ filename }) => ({ path: path.join(folder, filename), split }));
  requireAll(files, index);
  return files;
}

/** A folder from `DatasetDict.save_to_disk`, which leaves the splits of an earlier save in place. */
function savedSplits(folder: string, job: Job): Listed[] {
  const index = path.join(folder, 'dataset_dict.json');
  const { splits } = readIndex(index, z.object({ splits: z.array(z.string()) }));
  const within = (name: string): string => path.join(folder, name);
  requireAll(
    splits.map((split) => ({ path: within(split) })),
    index,
  );
  const others = readdirSync(folder).filter(
    (name) => !splits.includes(name) && existsSync(path.join(within(name), 'state.json')),
  );
  noticeUnlisted(others.map(within), index, job);
  return splits.flatMap((split) => savedDataset(within(split), splitName(split)));
}

function tfdsShards(folder: string, job: Job): FolderIndex | undefined {
  const index = path.join(folder, TFDS_INFO_FILE);
  const found = readdirSync(folder).flatMap((name) => {
    const [, stem, split, form] = /^([^.].*-([^-.]+)\.(\w+))-\d+-of-\d+$/.exec(name) ?? [];
    return stem ? { path: path.join(folder, name), stem, split: split!, form: form! } : [];
  });
  if (found.length === 0) return undefined;
  const shards = found.filter(({ form }) => form === 'tfrecord');
  if (shards.length === 0)
    throw new DataError(
      `${folder} is a TFDS data set in the form ${found[0]!.form}, which Hemline does not read. Prepare it with file_format="tfrecord".`,
    );
  const split = z.object({ name: z.string(), shardLengths: z.array(z.unknown()).optional() });
  const info = readIndex(
    index,
    z.object({ name: z.string().default(''), splits: z.array(split).optional() }),
  );
  const digits = (number: number): string => String(number).padStart(5, '0');
  const named = info.splits?.flatMap(({ name, shardLengths }) => {
    const own = shards.filter((shard) => shard.split === name);
    if (!shardLengths) return own;
    const stem = own[0]?.stem ?? `${info.name}-${name}.tfrecord`;
    return shardLengths.map((_, at, { length }) => ({
      path: path.join(folder, `${stem}-${digits(at)}-of-${digits(length)}`),
      split: name,
    }));
  });
  const current = named?.length ? named : shards;
  requireAll(current, index);
  const paths = new Set(current.map((shard) => shard.path));
  const others = shards.map((shard) => shard.path).filter((file) => !paths.has(file));
  noticeUnlisted(others, index, job);
  return {
    files: current.map((own) => ({ path: own.path, split: splitName(own.split), format: 'tfds' })),
    tfdsName: info.name,
  };
}

/** Undefined for a folder that has no index. */
export async function indexOf(folder: string, job: Job): Promise<FolderIndex | undefined> {
  const has = (name: string): boolean => existsSync(path.join(folder, name));
  if (has('_delta_log')) return { files: await (await import('./delta.js')).deltaFiles(folder) };
  const isIceberg =
    statSync(path.join(folder, 'metadata'), { throwIfNoEntry: false })?.isDirectory() &&
    readdirSync(path.join(folder, 'metadata')).some((name) => name.endsWith('.metadata.json'));
  if (isIceberg || has('.hoodie'))
    throw new DataError(
      `${folder} is ${isIceberg ? 'an Iceberg' : 'a Hudi'} table, whose files may hold rows that were since removed. Export it as plain Parquet.`,
    );
  if (has('dataset_dict.json')) return { files: savedSplits(folder, job) };
  if (has('state.json') && has('dataset_info.json')) {
    const name = splitName(path.basename(path.resolve(folder)));
    return { files: savedDataset(folder, has('../dataset_dict.json') ? name : undefined) };
  }
  return has(TFDS_FEATURES_FILE) && has(TFDS_INFO_FILE) ? tfdsShards(folder, job) : undefined;
}
