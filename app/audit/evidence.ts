// Tests every candidate padding rule against all the rows, and collects the evidence for each.
import type { ColumnInfo, Dataset } from '../columns/dataset.js';
import { isInteger } from '../columns/dtype.js';
import { lengthStatistics } from '../profile/length-statistics.js';
import type { Job } from '../system/job.js';
import { itemsIn, type Items, type Probe } from './items.js';
import { realSpan, type PaddingRule } from './padding-rule.js';

/** Names of masks that mark something other than padding. */
const OTHER_MASK = /loss|label|completion|assistant|response|prompt|special|mlm|global|type/i;
const LENGTH_NAME = /len(gth)?s?($|[^a-z])|size|count|(^|[^a-z])n(um)?_/i;
/** A value is a candidate pad value if at least this share of the rows start or end with it. */
const LEAST_ENDINGS = 0.1;
const MOST_ENDINGS = 1000;

export function isMaskName(name: string): boolean {
  return /mask/i.test(name) && !OTHER_MASK.test(name);
}

/** Whether a column of this name may tell where another's padding is. */
export function isMaskOrLengthName(name: string): boolean {
  return isMaskName(name) || LENGTH_NAME.test(name);
}

/** A column that holds one and the same value wherever a rule finds padding. */
export interface Follower {
  value: Probe;
  paddingCells: number;
}

export interface Trial {
  rule: PaddingRule;
  /** The rule has applied to every row so far. */
  fits: boolean;
  followers: Map<string, Follower>;
  /** How many items the rule takes for padding, and on which sides. */
  padding: number;
  sides: Set<'left' | 'right'>;
  paddedRows: number;
  /** The distinct amounts of padding in a row. Only the first three are kept. */
  amounts: Set<number>;
  /** How many items are not padding and, for a rule by value, how many of them hold that value. */
  real: number;
  lookalikes: number;
}

/** List columns that have the same length as each other in every row. */
export interface AlignedColumns {
  columns: (ColumnInfo & { cells: number })[];
  /** Present if all rows have the same length. */
  length?: number;
  trials: Trial[];
}

export function isBinary({ dtype, range }: ColumnInfo): boolean {
  return (
    dtype === 'bool' ||
    (!!range && range[0] >= 0 && range[1] <= 1 && (isInteger(dtype) || range[0] === 1))
  );
}

function findAlignedColumns(dataset: Dataset): AlignedColumns[] {
  const alignedSets = new Map<string, AlignedColumns>();
  for (const [index, { axes, values }] of lengthStatistics(dataset, 'error').entries()) {
    const [first] = axes;
    if (!first || values === 0) continue;
    const length = first.lengths.length === 1 ? first.lengths[0]![0] : undefined;
    const aligned = alignedSets.get(first.rowSignature) ?? { columns: [], length, trials: [] };
    aligned.columns.push({ ...dataset.columns[index]!, cells: values });
    alignedSets.set(first.rowSignature, aligned);
  }
  return [...alignedSets.values()];
}

/** A rule for the most common first and last value of each column, if it is common enough. */
function commonEndings(dataset: Dataset, names: readonly string[], job: Job): PaddingRule[] {
  const ends = names.flatMap((column) =>
    [false, true].map((left) => ({ column, left, counts: new Map<Probe, number>() })),
  );
  let rows = 0;
  for (const batch of ends.length > 0 ? dataset.batches() : []) {
    const itemsOf = itemsIn(batch.columns);
    rows += batch.rows;
    for (const { column, left, counts } of ends) {
      const items = itemsOf(column);
      for (let row = 0; row < batch.rows; row++) {
        const [start, end] = [items.cellOf(row, 0), items.cellOf(row, items.length(row))];
        const value = start < end ? items.valueAt(left ? start : end - 1) : undefined;
        counts.set(value, (counts.get(value) ?? 0) + 1);
        if (counts.size <= MOST_ENDINGS) continue;
        // Misra-Gries: decrementing every count bounds the map and keeps the frequent values.
        for (const [other, count] of counts)
          if (count > 1) counts.set(other, count - 1);
          else counts.delete(other);
      }
    }
    job.checkStop();
  }
  return ends.flatMap(({ column, left, counts }) => {
    const [value, count = 0] = [...counts].toSorted((a, b) => b[1] - a[1])[0] ?? [];
    return value !== undefined && value !== null && count >= rows * LEAST_ENDINGS
      ? { by: 'value', column, left, value }
      : [];
  });
}

function tryBatch(trial: Trial, lead: Items, itemsOf: (name: string) => Items, rows: number): void {
  const { rule, followers } = trial;
  const own = itemsOf(rule.column);
  for (let row = 0; row < rows && trial.fits; row++) {
    const length = lead.length(row);
    if (length === 0) continue;
    const span = realSpan(rule, own, row, length);
    trial.fits = span !== undefined && followers.size > 0;
    const [start, end] = span ?? [0, length];
    const padding = length - (end - start);
    trial.real += end - start;
    if (trial.amounts.size < 3) trial.amounts.add(padding);
    for (let item = start; rule.by === 'value' && item < end; item++)
      if (own.holdOnly(row, item, item + 1, rule.value)) trial.lookalikes++;
    if (padding === 0) continue;
    trial.padding += padding;
    trial.paddedRows++;
    if (end > start) trial.sides.add(start > 0 ? 'left' : 'right');
    const [from, to] = start > 0 ? [0, start] : [end, length];
    for (const [name, follower] of followers) {
      const items = itemsOf(name);
      if (follower.paddingCells === 0) follower.value = items.valueAt(items.cellOf(row, from));
      follower.paddingCells += items.cellOf(row, to) - items.cellOf(row, from);
      if (!items.holdOnly(row, from, to, follower.value)) followers.delete(name);
    }
  }
}

export function gatherEvidence(dataset: Dataset, job: Job): AlignedColumns[] {
  const alignedSets = findAlignedColumns(dataset);
  const even = alignedSets.filter(({ length = 0 }) => length > 1).flatMap(({ columns }) => columns);
  const endings = commonEndings(
    dataset,
    even.filter((column) => !isBinary(column)).map(({ name }) => name),
    job,
  );
  const counts = dataset.columns.filter(
    ({ name, rank, dtype }) => rank === 0 && isInteger(dtype) && LENGTH_NAME.test(name),
  );
  for (const aligned of alignedSets) {
    const { columns, length } = aligned;
    const masks = columns.filter(
      (own) =>
        own.rank === 1 &&
        (isMaskName(own.name) ||
          (length !== undefined && isBinary(own) && !OTHER_MASK.test(own.name))),
    );
    const rules: PaddingRule[] = [
      ...masks.map(({ name }): PaddingRule => ({ by: 'mask', column: name })),
      ...counts.flatMap(({ name }) =>
        [false, true].map((left): PaddingRule => ({ by: 'length', column: name, left })),
      ),
      ...endings.filter((rule) => columns.some(({ name }) => name === rule.column)),
    ];
    aligned.trials = rules.map((rule) => ({
      rule,
      fits: true,
      followers: new Map(columns.map(({ name }) => [name, { value: undefined, paddingCells: 0 }])),
      padding: 0,
      sides: new Set(),
      paddedRows: 0,
      amounts: new Set(),
      real: 0,
      lookalikes: 0,
    }));
  }
  const isOpen = (): boolean => alignedSets.some(({ trials }) => trials.some(({ fits }) => fits));
  for (const batch of isOpen() ? dataset.batches() : []) {
    const itemsOf = itemsIn(batch.columns);
    for (const { columns, trials } of alignedSets)
      for (const trial of trials)
        if (trial.fits) tryBatch(trial, itemsOf(columns[0]!.name), itemsOf, batch.rows);
    job.checkStop();
    if (!isOpen()) break;
  }
  return alignedSets;
}
