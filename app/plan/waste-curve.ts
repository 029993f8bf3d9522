import { longestOf, type Histogram } from '../profile/histogram.js';
import { optimalWidthsByCount } from './optimal-widths.js';

export interface WasteCurve {
  /** For 1, 2, 3... optimal buckets, the share of padding along the bucketed axis. */
  wastes: number[];
  /** The count after which one more bucket saves less than WORTH_A_BUCKET. */
  enough: number;
}

export const WORTH_A_BUCKET = 0.02;
const MOST_BUCKETS = 16;

function wasteOf(histogram: Histogram, widths: readonly number[]): number {
  let [values, cells, bucket] = [0, 0, 0];
  for (const [length, count] of histogram) {
    while (widths[bucket]! < length) bucket++;
    values += length * count;
    cells += widths[bucket]! * count;
  }
  return 1 - values / cells;
}

export function wasteCurve(histogram: Histogram, multiple: number): WasteCurve | undefined {
  if (longestOf(histogram) === 0) return undefined;
  const wastes = optimalWidthsByCount(histogram, MOST_BUCKETS, multiple).map((widths) =>
    wasteOf(histogram, widths),
  );
  const paying = wastes.findLastIndex((waste, at) => wastes[at - 1]! - waste >= WORTH_A_BUCKET);
  return { wastes, enough: Math.max(0, paying) + 1 };
}
