// Finds columns that vary together in all but a few rows. Those rows are most likely mistakes, and
// without them the columns would be a group.
import type { DatasetStructure } from '../columns/dataset.js';
import { placeOf } from '../columns/origin.js';
import type { Histogram } from './histogram.js';
import type { ColumnStatistics } from './length-statistics.js';
import { measureAxes, NO_LIST } from './row-shapes.js';

/** The uneven rows may be at most this share of those that two unrelated columns would have. */
const MOST_UNEVEN = 0.1;
/** Every pair is compared, so only this many columns are. */
const MOST_COLUMNS = 32;

type Axis = readonly [column: number, axis: number];

export interface NearGroup {
  axes: [Axis, Axis];
  unevenRows: number;
  /** The first of those rows, and its two lengths. */
  place: string;
  lengths: [number, number];
}

/** How many rows would have unequal lengths if the two columns had nothing to do with each other. */
function unevenByChance(a: Histogram, b: Histogram): number {
  const totalOf = (own: Histogram): number => own.reduce((sum, [, count]) => sum + count, 0);
  const counts = new Map(b);
  const equal = a.reduce((sum, [length, count]) => sum + count * (counts.get(length) ?? 0), 0);
  return Math.min(totalOf(a), totalOf(b)) * (1 - equal / (totalOf(a) * totalOf(b)));
}

/** `axes` has the first varying axis of each group, and of each column that is in none. */
export function findNearGroups(
  data: DatasetStructure,
  statistics: readonly ColumnStatistics[],
  axes: readonly Axis[],
): NearGroup[] {
  const histogramOf = ([column, axis]: Axis): Histogram => statistics[column]!.axes[axis]!.lengths;
  let pairs = axes.slice(0, MOST_COLUMNS).flatMap((later, index) =>
    axes.slice(0, index).map((earlier) => ({
      found: {
        axes: [earlier, later],
        unevenRows: 0,
        place: '',
        lengths: [0, 0],
      } satisfies NearGroup,
      most: MOST_UNEVEN * unevenByChance(histogramOf(earlier), histogramOf(later)),
    })),
  );
  for (const { rows, columns, weights, origin } of data.structures()) {
    if (pairs.length === 0) break;
    const lengths = new Map(
      [...new Set(pairs.flatMap(({ found }) => found.axes))].map((own) => [
        own,
        measureAxes(columns[own[0]]!, rows, {}, own[1] + 1)[own[1]]!.longest,
      ]),
    );
    pairs = pairs.filter(({ found, most }) => {
      const [a, b] = [lengths.get(found.axes[0])!, lengths.get(found.axes[1])!];
      for (let row = 0; row < rows && found.unevenRows <= most; row++) {
        if (a[row] === b[row] || a[row] === NO_LIST || b[row] === NO_LIST) continue;
        if (found.unevenRows === 0)
          Object.assign(found, { place: placeOf(origin, row), lengths: [a[row], b[row]] });
        found.unevenRows += weights?.[row] ?? 1;
      }
      return found.unevenRows <= most;
    });
  }
  return pairs.map(({ found }) => found).filter(({ unevenRows }) => unevenRows > 0);
}
