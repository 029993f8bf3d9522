import type { Transform } from '../config/transforms.js';
import type { Batch, Structure } from './batch.js';
import type { Dtype } from './dtype.js';

/** What all the rows say of a column's values. */
export interface ColumnInfo {
  name: string;
  dtype: Dtype;
  rank: number;
  /** The data allows both single values and lists of one, so `length` decided the rank. */
  eitherRank?: boolean;
  /** No value shows a type, so the dtype is only a default. */
  untyped: boolean;
  /** Of the finite numbers, where there are any. Beyond 2^53 they are rounded. */
  range?: [min: number, max: number];
  nans: number;
  infinities: number;
  /** Floats that this dtype changes. */
  rounded: number;
  /** What a transform wants it padded with. */
  padValue?: number;
  /** How many special tokens open and close each list. A cut keeps them. */
  ends?: [opening: number, closing: number];
}

export const MOST_LISTED_SKIPS = 10_000;

/** What the shapes and the transforms came to. */
export interface Applied {
  /** With every automatic choice filled in. */
  transform: Map<string, Transform[]>;
  /** Each shaped column's dtype, before any transform. */
  shapeDtypes: Map<string, Dtype>;
  /** The padding that the source had, and that was stripped: of `value`, where it had just one. */
  unpadded: { column: string; rule: string; cells: number; value?: string }[];
  /** Where the tensor transforms ran. */
  tensors?: { backend: 'tensorflow' | 'wasm'; device: string };
}

export interface SkippedRow {
  place: string;
  problem: string;
}

/** A data set without its values, from which profiles and plans are computed. */
export interface DatasetStructure {
  columns: ColumnInfo[];
  /** The readable rows in each split of the files. */
  splitRows: Map<string, number>;
  /** How many rows were unreadable. */
  skipped: number;
  /** The column behind the batches' `label` marks, and the value that each number stands for. */
  labels?: { column: string; values: string[] };
  structures(): Iterable<Batch<Structure>>;
}

export interface Dataset extends DatasetStructure {
  /** The first of the unreadable rows. */
  skippedRows: SkippedRow[];
  /** The columns that the files have and the `columns` setting does not. */
  leftOut: string[];
  applied?: Applied;
  batches(): Iterable<Batch>;
  /** One of the batches, by its place among them. */
  batchAt(index: number): Batch;
}

export interface OpenDataset extends Dataset {
  /** Frees the rows, in memory and on disk. */
  close(): void;
}
