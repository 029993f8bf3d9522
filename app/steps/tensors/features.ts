// The features of a column of numbers, which are the places on its last axis, and their statistics.
import { DataError } from '../../base/errors.js';
import { quoted } from '../../base/wording.js';
import { columnIn, descend, type Column } from '../../columns/batch.js';
import type { ColumnInfo, Dataset } from '../../columns/dataset.js';
import { narrow } from '../../columns/narrow.js';
import { axisKinds, lengthStatistics, type AxisKind } from '../../profile/length-statistics.js';
import { measureAxes, NO_LIST } from '../../profile/row-shapes.js';
import { numbersOf } from '../../values/cast.js';
import type { StepContext } from '../context.js';

export function kindsOfColumn(rows: Dataset, name: string): AxisKind[] {
  return axisKinds(lengthStatistics(narrow(rows, [name]), 'error')[0]!);
}

/** Where the last axis varies in length, or holds a sequence's items, all values are one feature. */
export function countFeatures({ sequenceAxes }: ColumnInfo, kinds: readonly AxisKind[]): number {
  const last = kinds.slice(sequenceAxes?.length).at(-1);
  return typeof last === 'number' && last > 0 ? last : 1;
}

/**
 * Each feature's count, mean and deviation over the finite values of the training rows. The sums are
 * float64, so the result is the same on every device.
 */
export async function measureFeatures(
  name: string,
  features: number,
  context: StepContext,
  rowsToSkip?: StepContext['rowsToDrop'],
): Promise<{ counts: Float64Array; mean: number[]; deviation: number[] }> {
  const [counts, sums, squares] = [0, 1, 2].map(() => new Float64Array(features)) as [
    Float64Array,
    Float64Array,
    Float64Array,
  ];
  // Each feature's first value, which is subtracted before summing so that large values with a
  // small spread keep their precision.
  const origins = new Float64Array(features);
  for (const { batch, isTraining } of await context.trainingRows()) {
    const column = columnIn(batch, name);
    const { levels, valid } = column;
    const skipped = rowsToSkip?.(batch);
    const numbers = numbersOf(
      column.values,
      column.values.dtype === 'float32' ? 'float32' : 'float64',
    );
    for (let row = 0; row < isTraining.length; row++) {
      const end =
        isTraining[row] && !skipped?.[row] ? descend(levels, row + 1, 0, levels.length) : 0;
      for (
        let at = descend(levels, row, 0, levels.length), feature = 0;
        at < end;
        at++, feature = feature + 1 < features ? feature + 1 : 0
      ) {
        const value = numbers[at]!;
        if (!Number.isFinite(value) || valid?.[at] === 0) continue;
        if (counts[feature]!++ === 0) origins[feature] = value;
        const offset = value - origins[feature]!;
        sums[feature]! += offset;
        squares[feature]! += offset * offset;
      }
    }
  }
  if (counts.every((count) => count === 0))
    throw new DataError(
      `${quoted(name)} has no values in the training split to take statistics from. Add some, or give the statistics in the pipeline.`,
    );
  const means = Array.from(sums, (sum, feature) => sum / (counts[feature] || 1));
  return {
    counts,
    mean: means.map((mean, feature) => mean + origins[feature]!),
    deviation: means.map((mean, feature) =>
      Math.sqrt(Math.max(0, squares[feature]! / (counts[feature] || 1) - mean ** 2)),
    ),
  };
}

/** Throws unless statistics that were given for some features fit the last axis of these rows. */
export function requireFeatures(column: Column, rows: number, features: number): void {
  if (features === 1) return;
  const last = measureAxes(column, rows, {}).at(-1);
  const fits = (length: number): boolean => length === features || length === NO_LIST;
  if (last?.longest.every(fits) && last.firstJagged < 0) return;
  throw new DataError(
    `The pipeline has statistics for ${features} features of ${quoted(column.name)}, but its last axis is not that long in every row. Correct the data, or take the statistics out.`,
  );
}
