import type { Batch, Structure } from './batch.js';
import type { Dtype } from './dtype.js';
import type { Traits } from './traits.js';

/** A column's type, and what all the rows show of its values. */
export interface ColumnInfo extends Traits {
  name: string;
  dtype: Dtype;
  rank: number;
  /**
   * The data fits both single values and one-item lists, so the `length` setting chose the rank.
   */
  eitherRank?: boolean;
  /** No value reveals a type, so the dtype is only a default. */
  untyped: boolean;
  /** The range of the finite numbers, if there are any. Bounds beyond 2^53 are rounded. */
  range?: [min: number, max: number];
  nans: number;
  infinities: number;
  /** How many floats this dtype rounds or, if `narrowsTo` is set, float32 would round. */
  rounded: number;
  /** -100 occurs in it, and no other negative number does. It is then a column of labels. */
  hasIgnoredLabels?: boolean;
  /** Some file's values were changed to the unit or the class ids of the others. */
  isRecoded?: boolean;
  /** A sentence that names two source folders with different pad values for it. */
  padConflict?: string;
  /** These strings were a table's cells, where an empty one may stand for a missing value. */
  isFromCells?: boolean;
  /**
   * Its first axes hold a sequence's items, and are never features. One that `sequence` made counts
   * as varying even where all the rows agree, until `window` fixes it.
   */
  sequenceAxes?: ('varying' | 'fixed')[];
  /** It is the list from `holdout` that is true on a split's own items. */
  marksScored?: boolean;
  /** Its pad value is among its real values by design, as false is in a mask. */
  sharesPadValue?: boolean;
  /** It is the `labels` of `chat`, which say what a model is trained on. */
  marksLoss?: boolean;
  /** `vocab` made it, so its numbers are no quantities. */
  holdsIds?: boolean;
  /** `multi-hot` made it, so its `features` are labels. */
  isMultiHot?: boolean;
  /** It holds the segment ids or positions of `concat`, so its rows are already packed. */
  marksSegments?: boolean;
  /** Other columns hold positions in its lists, so a layout may not move or cut its items. */
  isPointedInto?: boolean;
  /** The column holds the paths of files, which a step of this kind has yet to decode. */
  undecoded?: 'audio' | 'image';
  /** It holds boxes, in the pixels of the upright images in this column. */
  boxesOf?: string;
  /** It stands for images of so many channels, of which only the sizes were read. */
  channelsOfSizes?: number;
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
  /** How many rows it removed, by cause. Bad rows are under `skipped`. */
  removed: Record<string, number>;
  /** What counts against the loss budget: the rows that it dropped, and the values that it dropped or cut. */
  dropped?: { rows: number; columns: { name: string; read: number; dropped: number }[] };
  /** Other things that it counted, such as held-out rows that also occur in the training split. */
  found?: Record<string, number>;
  /** For `mix`: how many times, on average, it gives each training row of each value. */
  epochs?: Record<string, number>;
}

/** One of the splits into which the training files' rows are divided at random. */
export interface DrawnShare {
  name: string;
  /** The target number of rows, and the actual one. They can differ under `keep-together`. */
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
  /** Present where these are the rows of just one part of a job. */
  part?: {
    /** How many rows of the training files come before the part's, and how many there are in all. */
    trainingRows?: { before: number; total: number };
    /** The pipeline's columns that none of the part's rows has. */
    absent?: string[];
    /** The notices of the work that every part did alike, before the rows were divided. */
    commonNotices?: string[];
  };
  /** Present where the job has `steps`. */
  steps?: StepLedger[];
  /**
   * The column behind the batches' `label` codes, and its values as JSON. A code is the index of a
   * value or, where a row has a list of labels, of a set of those indices in `sets`.
   */
  labels?: { column: string; values: string[]; sets?: number[][] };
  structures(): Iterable<Batch<Structure>>;
}

/** What a sample of the rows, as they were read, suggests about time. */
export interface TimePatterns {
  /** They look like events with this key and this order, or like a recording in each file. */
  events?: { by?: string; order?: string; byFile?: boolean };
  /** They are sorted by a column of times, which has these values at each hundredth of the rows. */
  timeOrder?: { column: string; percentiles: (string | number | bigint)[] };
}

export interface Dataset extends DatasetStructure {
  /** The first of the bad rows, up to MOST_LISTED_SKIPS. */
  skippedRows: SkippedRow[];
  /** The columns in the files that the `columns` setting excludes. */
  leftOut: string[];
  timePatterns?: TimePatterns;
  batches: () => Iterable<Batch>;
  /** The batch at `index`. It may lack `splits`. */
  batchAt(index: number): Batch;
}

/** Rows that can be gone through any number of times. */
export type RowSource = Pick<Dataset, 'columns' | 'splitRows' | 'batches'>;

export interface OpenDataset extends Dataset {
  /** Frees the rows, in memory and on disk. */
  close(): void;
}

export function countRows({ splitRows }: Pick<DatasetStructure, 'splitRows'>): number {
  return [...splitRows.values()].reduce((sum, rows) => sum + rows, 0);
}
