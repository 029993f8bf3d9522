import type { SkippedRow } from '../columns/dataset.js';
import type { Traits } from '../columns/traits.js';
import type { Config } from '../config/schema.js';
import type { Transform } from '../config/transforms.js';
import type { Engine } from '../engines/engine.js';
import type { Storage } from '../plan/storage.js';
import type { Ledger, Plan, PlannedColumn } from '../plan/types.js';

export const FORMAT = 1;
/** Format 2 adds image files inside the records, and only a folder with some is in it. */
export const FORMAT_WITH_IMAGE_FILES = 2;
export const MANIFEST_FILE = 'manifest.json';
export const PIPELINE_FILE = 'pipeline.yaml';
export const LOADER_FILE = 'loader.py';
export const SCHEMA_FILE = 'pipeline.schema.json';
/** In the folder of one part of a job, this says how to describe the whole. */
export const PART_LAYOUT_FILE = 'layout.bin';
export const TFDS_FEATURES_FILE = 'features.json';
export const TFDS_INFO_FILE = 'dataset_info.json';
/** TFDS keeps the names of a column's classes in a file of the column's name and this suffix. */
export const TFDS_LABELS_SUFFIX = '.labels.txt';
/** Their exports add these, and for each shard an index and its records' checksums. */
export const INDEXED_READER_FILES = { torch: 'torch_dataset.py', grain: 'grain_source.py' };
export const INDEX_SUFFIX = '.index';
export const SUMS_SUFFIX = '.crc32';

export interface Shard {
  name: string;
  split: string;
  bucket: number;
  records: number;
  /** The size and the checksum are of the file as it is on disk. */
  bytes: number;
  checksum: string;
}

/** Padding that was stripped from a source column. `value` is given if all of it had one value. */
export interface Unpadded {
  column: string;
  rule: string;
  cells: number;
  value?: string;
}

/** What a step's settings leave unsaid about its columns. */
export interface StepColumns {
  /** The columns whose values it made or reshaped. */
  changed: string[];
  /** Those were integers before it. */
  readsIntegers: boolean;
}

export interface Manifest {
  format: typeof FORMAT | typeof FORMAT_WITH_IMAGE_FILES;
  /** The version that wrote it. */
  hemline: string;
  name: string;
  engine: Pick<Engine, 'device'> & {
    /** `spark` where a job from `hemline export spark` wrote the folder. */
    name: Engine['name'] | 'spark';
    /** Under `tensorflow`, the columns that went through `native`, and why. */
    nativeColumns: { name: string; reason: string }[];
    /** Where the tensor transforms ran, if there were any. */
    tensors?: { backend: 'tensorflow' | 'wasm'; device: string };
    /** What resized the images, if any were. */
    images?: 'native' | 'tensorflow';
    /** What made the log-mel frames, if there are any. An older manifest leaves out `tensorflow`. */
    logMel?: 'native' | 'tensorflow';
  };
  compression: Config['compression'];
  /** The paths are relative to the folder. */
  sources: { path: string; split: string; bytes: number }[];
  schema: (Pick<PlannedColumn, 'name' | 'dtype' | 'shape' | 'jagged'> &
    Pick<Traits, 'timeUnit' | 'classNames' | 'sampleRate' | 'features'> & {
      /** It is the list `scored`, holds the segment ids of `concat`, or holds the label -100. */
      marks?: 'scored' | 'segments' | 'ignored';
    })[];
  /** `steps` and `transforms` are as in the pipeline, with fitted statistics and vocabularies. */
  steps?: Record<string, unknown>[];
  transforms?: { column: string; steps: Transform[] }[];
  /** For some of the steps and transforms, by `stepKey`. */
  stepColumns?: Record<string, StepColumns>;
  /** Where the sources are output folders, the transforms and steps that had made their columns. */
  inherited?: { column: string; steps: Transform[] }[];
  /** The padding that the sources had, which was stripped before the ledger counted. */
  unpadded?: Unpadded[];
  storage: Storage;
  plan: Omit<Plan, 'ledger' | 'notices'>;
  shards: Shard[];
  ledger: Ledger;
  /** The first 10,000 of the rows that the ledger counts as skipped. */
  skippedRows: SkippedRow[];
  notices: string[];
  /** Where it was merged from parts. Parts that are by key do not keep the sources' order. */
  merged?: { parts: number; isByKey: boolean };
  /** The files in which the pipeline keeps its large vocabularies. `steps` and `transforms` list them too. */
  vocabularyFiles?: string[];
  /** The checksums of the loader and the pipeline as they were written, which show an edit. */
  checksums?: Record<string, string>;
}

export function formatOf({ columns }: Storage): Manifest['format'] {
  return columns.some(({ values }) => values.codec) ? FORMAT_WITH_IMAGE_FILES : FORMAT;
}

/** Whether the shards hold, in each split and bucket, as many records as the plan says. */
export function shardsMatchPlan(
  shards: readonly Shard[],
  { splits }: Pick<Plan, 'splits'>,
): boolean {
  const held = (split: string, bucket: number): number =>
    shards.reduce(
      (sum, shard) => sum + (shard.split === split && shard.bucket === bucket ? shard.records : 0),
      0,
    );
  return splits.every(({ name, records }) =>
    records.every((count, bucket) => count === held(name, bucket)),
  );
}
