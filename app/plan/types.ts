// The plan is plain data: the dry run prints it, the writer follows it and the manifest keeps it.
import type { StepLedger } from '../columns/dataset.js';
import type { Dtype } from '../columns/dtype.js';
import type { Config, Overflow } from '../config/schema.js';
import type { Strategy } from '../config/values.js';
import type { Histogram } from '../profile/histogram.js';

/** A number that JSON cannot hold exactly, such as NaN or a long integer, is kept as a string. */
export type PadValue = string | number | boolean;

export type ImageCodec = 'png' | 'jpeg';

export interface PlannedColumn {
  name: string;
  dtype: Dtype;
  /** With null for an axis that varies. */
  shape: (number | null)[];
  /** The axes on which a row may hold lists of unequal lengths. */
  jagged: number[];
  /** For each axis that varies, its index in the plan's `dimensions`; null for the others. */
  dimensions: (number | null)[];
  padValue: PadValue;
  /** Its nulls are filled, and the loader says which values are real. */
  valid: boolean;
  /** It holds images, which are stored as their bytes or as files. */
  image?: 'raw' | ImageCodec;
  /** How many special tokens open and close each list. A cut keeps them. */
  ends?: [opening: number, closing: number];
}

/**
 * Axes that vary together and are cut and padded as one. They belong to a group or to one column.
 */
export interface Dimension {
  members: { column: string; axis: number }[];
  /** A longer length overflows. Null if there is no limit. */
  limit: number | null;
}

/**
 * `pad` and `pack` have one bucket. So does `ragged`, whose widths just record the longest lengths.
 */
export interface Bucket {
  /**
   * One for each dimension. A pack has one more: the slot count of the columns that do not vary.
   */
  widths: number[];
  records: number;
}

export interface PlannedSplit {
  name: string;
  /** The rows that it was given, before any were dropped. */
  rows: number;
  /** One count for each bucket. */
  records: number[];
}

/** read + filled + repeated = written + cut + dropped. */
export interface ColumnLedger {
  name: string;
  /** Values that are not null. */
  read: number;
  /** Null values that became the pad value. */
  filled: number;
  /**
   * Extra copies of values in a divided row: each piece repeats the other columns and the overlap.
   */
  repeated: number;
  written: number;
  cut: number;
  dropped: number;
  /**
   * Not part of the equation: pad cells, floats that the dtype rounds, and null lists made empty.
   */
  padding: number;
  rounded: number;
  emptied: number;
}

export interface Ledger {
  /** read = kept + dropped + skipped. `cut` and `divided` are among the kept. */
  rows: {
    read: number;
    kept: number;
    dropped: number;
    skipped: number;
    cut: number;
    divided: number;
  };
  records: number;
  columns: ColumnLedger[];
  /**
   * What each step did, if the job has steps. The counts above then apply to the output of the last
   * step.
   */
  steps?: StepLedger[];
  /** For each column of labels that `chat` made, what a model will be trained on. */
  trained?: TrainedTokens[];
}

/** The counts are of what is written, after any cut. */
export interface TrainedTokens {
  column: string;
  tokens: number;
  trained: number;
  share: number;
  /** The rows, or the pieces of divided rows, in which no token is trained on. */
  rowsWithNone: number;
}

/** Everything that decides a row's bucket, and which part of the row is kept. */
export interface Rules {
  strategy: Strategy;
  overflow: Overflow;
  /** Under `overflow: split`, how many items each piece repeats from the one before. */
  overlap: number;
  store: 'padded' | 'compact';
  shuffle: boolean;
  nulls: Config['nulls'];
  padSide: Config['padSide'];
  columns: PlannedColumn[];
  dimensions: Dimension[];
  /** The dimension that `widths` apply to: the bucketed one, or the one with the most padding. */
  main: number | null;
  /**
   * The other dimension that buckets follow, if there are two. A width of `main` may then repeat.
   */
  second: number | null;
  /** The widths of `main`, rising. There are none under `ragged`, or where nothing varies. */
  widths: number[];
  /** For each dimension, the width that the config fixes in each bucket, where it does. */
  fixedWidths: (number[] | null)[];
  seed: number;
  /** How many of the training files' rows each split draws. Empty where they are not divided. */
  draws: { name: string; rows: number }[];
  /**
   * The columns that steer the draw. With either, a split's size may differ a little from `draws`.
   */
  stratify?: string;
  keepTogether?: string;
}

export interface Packing {
  sequences: number;
  /** The most sequences that any pack holds. */
  segments: number;
  /** No packing has fewer packs than this, and `gap` is the share by which this one exceeds it. */
  bound: number;
  gap: number;
  method: 'best-fit' | 'linear-programme' | 'look-ahead';
  /** The figures are a first estimate, such as the window makes without a solver. */
  provisional?: true;
  /**
   * The lengths in a sample of packs, taken at even steps from all packs sorted by longest
   * sequence.
   */
  samples: Histogram[];
  /** Where two groups are packed, the same packs' lengths in the second. */
  secondSamples?: Histogram[];
}

/**
 * The losses of the rows with one label value. Only values of the columns that vary are counted.
 */
export interface ClassLoss {
  /** As JSON. */
  label: string;
  rows: number;
  rowsCut: number;
  rowsDropped: number;
  values: number;
  valuesLost: number;
}

export interface Plan extends Rules {
  records: number;
  /** The share of real values among the cells of the columns that vary, from 0 to 1. */
  efficiency: number;
  /**
   * The same share among pairs of items along `main`, which is what attention's cost depends on.
   */
  attentionEfficiency: number;
  packing?: Packing;
  /** The losses by label, worst first. Present if there is a label and rows are cut or dropped. */
  losses?: { column: string; classes: ClassLoss[] };
  buckets: Bucket[];
  splits: PlannedSplit[];
  ledger: Ledger;
  notices: string[];
}

export function raggedAxes({ shape }: Pick<PlannedColumn, 'shape'>): number[] {
  return [...shape.keys()].filter((axis) => shape[axis] === null);
}

/** -1 where no axis varies. */
export function lastRaggedAxis({ shape }: PlannedColumn): number {
  return shape.lastIndexOf(null);
}

/** The cells in the fixed axes below the last one that varies. */
export function blockCells(column: PlannedColumn): number {
  return cellsOf(column.shape.slice(lastRaggedAxis(column) + 1) as number[]);
}

export function paddedShape(
  { shape, dimensions }: PlannedColumn,
  { widths }: Pick<Bucket, 'widths'>,
): number[] {
  return shape.map((length, axis) => length ?? widths[dimensions[axis]!]!);
}

/**
 * Whether the plan packs and has columns that do not vary. Those take one slot for each segment.
 */
export function hasSlots({ packing, columns }: Pick<Plan, 'packing' | 'columns'>): boolean {
  return packing !== undefined && columns.some(({ shape }) => !shape.includes(null));
}

/** The widths of a pack's one or two groups, and its slots for the columns that do not vary. */
export function packWidths({ buckets }: Pick<Plan, 'buckets'>): {
  widths: number[];
  slots: number;
} {
  const { widths } = buckets[0]!;
  return { widths: widths.slice(0, -1), slots: widths.at(-1)! };
}

/** The group of a pack that a column belongs to, as its dimension. Undefined if it does not vary. */
export function packedGroup({ dimensions }: PlannedColumn): number | undefined {
  return dimensions.find((dimension) => dimension !== null);
}

/**
 * Whether a column is padded on the left. A pack's slot columns never are, since segment k's value
 * must be in slot k - 1.
 */
export function padsLeft(plan: Pick<Rules, 'columns' | 'padSide'>, index: number): boolean {
  return plan.padSide === 'left' && plan.columns[index]!.shape.includes(null);
}

export function cellsOf(shape: readonly number[]): number {
  return shape.reduce((product, length) => product * length, 1);
}

/** A column's axis as flags name it: COL, or COL@AXIS where the column has several. */
export function dimensionName({ columns }: Pick<Rules, 'columns'>, { members }: Dimension): string {
  const { column, axis } = members[0]!;
  const several = raggedAxes(columns.find(({ name }) => name === column)!).length > 1;
  return several || /@\d+$/.test(column) ? `${column}@${axis}` : column;
}
