import type { Dtype } from './dtype.js';
import { evennessOf } from './even-level.js';
import type { Origin } from './origin.js';
import type { Values } from './values.js';
import { countUp, differences, pick } from './vectors.js';

/** One axis of lists. List i holds the items offsets[i] to offsets[i + 1] of the level below. */
export interface Level {
  offsets: Int32Array;
  /** A byte for each list: 0 if it is null, and a null list is empty. Absent if none is null. */
  valid?: Uint8Array;
}

/** A column's offsets and validity, without its values. Profiles and plans need no more. */
export interface Structure {
  /** Outermost first. The first has a list for each row; a scalar column has none. */
  levels: Level[];
  /** A byte for each value: 0 if it is null, in which case the stored value is arbitrary. */
  valid?: Uint8Array;
  /** Each row's shape, if the source holds tensors. Offsets alone lose the 5 of a 0 x 5 matrix. */
  shapes?: Int32Array;
}

export interface Column extends Structure {
  name: string;
  dtype: Dtype;
  values: Values;
}

/** The settings that name a column whose values the planner needs, as category codes. */
export const CATEGORY_SETTINGS = ['label', 'stratify', 'keepTogether'] as const;
export type CategorySetting = (typeof CATEGORY_SETTINGS)[number];

/** Some consecutive rows. Its columns are the data set's, in the same order. */
export interface Batch<Part extends Structure = Column> {
  rows: number;
  /** The split of the file that the rows came from. */
  split: string;
  /** Each row's split, as an index into the keys of `splitRows`. Set once shares are drawn. */
  splits?: Int32Array;
  origin: Origin;
  columns: Part[];
  /** How many rows each row stands for, where rows of one shape have been merged. */
  weights?: Float64Array;
  /**
   * Each row's category code, by setting. Codes count from 0, in order of first appearance, except
   * that they are hashes where splits are drawn by key.
   */
  codes?: Partial<Record<CategorySetting, Int32Array>>;
  /** Frees the values once the consumer is done. Present only if nothing else refers to them. */
  free?: () => void;
}

export function columnIn({ columns }: Batch, name: string): Column {
  return columns.find((column) => column.name === name)!;
}

/** Each row's split, as an index into `names`, the data set's split names. */
export function splitsOf(batch: Batch<Structure>, names: readonly string[]): Int32Array {
  return batch.splits ?? new Int32Array(batch.rows).fill(names.indexOf(batch.split));
}

/** Follows item `index` of level `from` down to the first of its items in level `to`. */
export function descend(levels: readonly Level[], index: number, from: number, to: number): number {
  let at = index;
  for (let level = from; level < to; level++) {
    const even = level > 1 && evennessOf(levels[level]!);
    at = even ? at * even.length : levels[level]!.offsets[at]!;
  }
  return at;
}

/** How many lists a row has on `level` or, one past the last level, how many values. */
export function itemsOfRow(levels: readonly Level[], row: number, level: number): number {
  return descend(levels, row + 1, 0, level) - descend(levels, row, 0, level);
}

/** Where each row's items on `level` start, and the end of the last. */
export function rowStarts(levels: readonly Level[], rows: number, level: number): Int32Array {
  if (level === 0) return countUp(rows + 1);
  return levels.slice(1, level).reduce(
    (starts, own) => {
      const even = evennessOf(own);
      return even ? starts.map((start) => start * even.length) : pick(own.offsets, starts);
    },
    levels[0]!.offsets.subarray(0, rows + 1),
  );
}

/** `itemsOfRow` for every row. */
export function itemsByRow(levels: readonly Level[], rows: number, level: number): Int32Array {
  return differences(rowStarts(levels, rows, level));
}

/** The validity of a level's lists or, one past the last level, of the values. */
export function validityAt(structure: Structure, level: number): Uint8Array | undefined {
  return level < structure.levels.length ? structure.levels[level]!.valid : structure.valid;
}

/** For each row, how many of its items at `level` pass `test`. */
export function countByRow(
  { levels }: Structure,
  rows: number,
  level: number,
  test: (index: number) => boolean,
): Int32Array {
  const counts = new Int32Array(rows);
  for (let row = 0, index = 0; row < rows; row++) {
    const end = descend(levels, row + 1, 0, level);
    for (; index < end; index++) if (test(index)) counts[row]!++;
  }
  return counts;
}
