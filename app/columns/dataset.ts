import type { Batch, Structure } from './batch.js';
import type { Dtype } from './dtype.js';

/** A column's type, and what all the rows show of its values. */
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
  /** Floats that this dtype changes or, under `narrowsTo`, that float32 would change. */
  rounded: number;
  /** What a step wants it padded with. */
  padValue?: number;
  /** How many special tokens open and close each list. A cut keeps them. */
  ends?: [opening: number, closing: number];
  /** Of a column of audio samples, in hertz. */
  sampleRate?: number;
  /** The column holds the paths of files, which a step of this kind has yet to decode. */
  undecoded?: 'audio';
  /**
   * These floats were text, and are float64 only while the steps run. Afterwards they get this
   * dtype or, under `auto`, the one that reading would choose for the values that are left.
   */
  narrowsTo?: Dtype | 'auto';
}

export const MOST_LISTED_SKIPS = 10_000;

export interface SkippedRow {
  place: string;
  problem: string;
}

/** What one step did to the rows. */
export interface StepLedger {
  kind: string;
  rowsIn: number;
  rowsOut: number;
  /** The rows that it took out, by cause. Bad rows are under `skipped`. */
  removed: Record<string, number>;
  /** The part of those that a budget counts as dropped, with the values that they held. */
  dropped?: { rows: number; columns: { name: string; read: number; dropped: number }[] };
  /** Other things that it counted, such as held-out rows that also occur in the training split. */
  found?: Record<string, number>;
}

/** One share of the training files' rows. */
export interface DrawnShare {
  name: string;
  /** The rows that it was to get, and those that it got. They differ where rows are kept together. */
  rows: number;
  drawn: number;
}

/** A data set without its values, from which profiles and plans are computed. */
export interface DatasetStructure {
  columns: ColumnInfo[];
  /** The rows in each split. Until shares are drawn, these are the splits of the files. */
  splitRows: Map<string, number>;
  /** Present once shares are drawn. They come first in `splitRows`. */
  shares?: DrawnShare[];
  /** How many bad rows were left out. */
  skipped: number;
  /** Present where the job has `steps`. */
  steps?: StepLedger[];
  /** The column behind the batches' `label` codes, and the value that each code stands for. */
  labels?: { column: string; values: string[] };
  structures(): Iterable<Batch<Structure>>;
}

export interface Dataset extends DatasetStructure {
  /** The first of the bad rows. */
  skippedRows: SkippedRow[];
  /** The columns that the files have and the `columns` setting does not. */
  leftOut: string[];
  batches: () => Iterable<Batch>;
  /** One of the batches, by its place among them. It may lack `splits`. */
  batchAt(index: number): Batch;
}

export interface OpenDataset extends Dataset {
  /** Frees the rows, in memory and on disk. */
  close(): void;
}

export function countRows({ splitRows }: Pick<DatasetStructure, 'splitRows'>): number {
  return [...splitRows.values()].reduce((sum, rows) => sum + rows, 0);
}
