// The plan is plain data: the dry run prints it, the writer follows it and the manifest keeps it.
import type { Dtype } from '../columns/dtype.js';
import type { Config, Overflow, Strategy } from '../config/schema.js';

/** A number that JSON cannot hold exactly, such as NaN or a long integer, is its text. */
export type PadValue = string | number | boolean;

export interface PlannedColumn {
  name: string;
  dtype: Dtype;
  /** With null for an axis that varies. */
  shape: (number | null)[];
  /** The axes on which a row may hold lists of unequal lengths. */
  jagged: number[];
  /** For each axis that varies, its place in the plan's `dimensions`; null for the others. */
  dimensions: (number | null)[];
  padValue: PadValue;
  /** Its nulls are filled, and the loader says which values are real. */
  valid: boolean;
  /** How many special tokens open and close each list. A cut keeps them. */
  ends?: [opening: number, closing: number];
}

/** Axes that vary together, and are cut and padded as one: a group's, or a lone column's. */
export interface Dimension {
  members: { column: string; axis: number }[];
  /** Anything longer overflows. Null where nothing can. */
  limit: number | null;
}

/** `pad` has one bucket. So has `ragged`, whose widths are only the longest lengths. */
export interface Bucket {
  /** One for each dimension. */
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
  /** Copies that the pieces of a split row take of its other columns. */
  repeated: number;
  written: number;
  cut: number;
  dropped: number;
  /** Beside the balance: pad cells, floats that the dtype rounds, and null lists made empty. */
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
}

/** All that decides a row's fate: its split, its bucket, and what of it is kept. */
export interface Rules {
  strategy: Strategy;
  overflow: Overflow;
  nulls: Config['nulls'];
  padSide: Config['padSide'];
  columns: PlannedColumn[];
  dimensions: Dimension[];
  /** The dimension that `widths` are of: the one that is bucketed, or that padding wastes most on. */
  main: number | null;
  /** The widths of `main`, rising. There are none under `ragged`, or where nothing varies. */
  widths: number[];
  /** For each dimension, the width that the config fixes in each bucket, where it does. */
  fixedWidths: (number[] | null)[];
  seed: number;
  /** How many of the training files' rows each split draws. Empty where they are not divided. */
  draws: { name: string; rows: number }[];
}

export interface Plan extends Rules {
  records: number;
  /** The share of real values among the cells of the columns that vary, from 0 to 1. */
  efficiency: number;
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

export function cellsOf(shape: readonly number[]): number {
  return shape.reduce((product, length) => product * length, 1);
}

/** A column's axis as flags name it: COL, or COL@AXIS where the column has several. */
export function dimensionName({ columns }: Pick<Rules, 'columns'>, { members }: Dimension): string {
  const { column, axis } = members[0]!;
  const several = raggedAxes(columns.find(({ name }) => name === column)!).length > 1;
  return several || /@\d+$/.test(column) ? `${column}@${axis}` : column;
}
