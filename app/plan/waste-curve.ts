import { longestOf, type Histogram } from '../profile/histogram.js';
import { COSTS, optimalWidthsByCount, totalCost, type Cost } from './optimal-widths.js';

export interface WasteCurve {
  /**
   * For 1, 2, 3... optimal buckets, the share of the cost that is padding, along the bucketed axis.
   */
  wastes: number[];
  /** The bucket count beyond which no further bucket saves as much as WORTH_A_BUCKET. */
  enough: number;
}

export const WORTH_A_BUCKET = 0.02;
const MOST_BUCKETS = 16;

export function wasteCurve(
  histogram: Histogram,
  multiple: number,
  cost: Cost = COSTS.cells,
): WasteCurve | undefined {
  if (longestOf(histogram) === 0) return undefined;
  const real = histogram.reduce((sum, [length, count]) => sum + cost(length) * count, 0);
  const wastes = optimalWidthsByCount(histogram, MOST_BUCKETS, multiple, cost).map(
    (widths) => 1 - real / totalCost(histogram, widths, cost),
  );
  const paying = wastes.findLastIndex((waste, at) => wastes[at - 1]! - waste >= WORTH_A_BUCKET);
  return { wastes, enough: Math.max(0, paying) + 1 };
}
