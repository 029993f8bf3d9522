import type { Histogram } from '../profile/histogram.js';

export const DEFAULT_BUCKETS = 8;

/** The smallest width that holds `length`. It is never 0, since models refuse an empty axis. */
export function widthFor(length: number, multiple: number): number {
  return Math.ceil(Math.max(1, length) / multiple) * multiple;
}

/** What one row costs at a width. It must rise with the width. */
export type Cost = (width: number) => number;

export const COSTS = {
  cells: (width) => width,
  attention: (width) => width * width,
} satisfies Record<string, Cost>;

/** What the rows cost, each at the first of `widths` that holds it. */
export function totalCost(histogram: Histogram, widths: readonly number[], cost: Cost): number {
  let [total, bucket] = [0, 0];
  for (const [length, count] of histogram) {
    while (widths[bucket]! < length) bucket++;
    total += cost(widths[bucket]!) * count;
  }
  return total;
}

/**
 * For 1 to `buckets` buckets, the widths that cost least, each a multiple of `multiple`.
 * The list ends early where every length has a bucket of its own.
 *
 * A best width is always one that some length needs, so those are the candidates. With rows[j]
 * the rows that fit the first j candidates, the best k buckets for them cost the least, over i, of
 * best[k - 1][i] + cost[j] * (rows[j] - rows[i]). That cost obeys the quadrangle inequality, so
 * the best i never falls as j rises, and each k takes O(n log n) by divide and conquer.
 */
export function optimalWidthsByCount(
  histogram: Histogram,
  buckets: number,
  multiple: number,
  cost: Cost = COSTS.cells,
): number[][] {
  const widths = [0];
  const rows = [0];
  for (const [length, count] of histogram) {
    const width = widthFor(length, multiple);
    if (width !== widths.at(-1)) {
      widths.push(width);
      rows.push(rows.at(-1)!);
    }
    rows[rows.length - 1]! += count;
  }
  const candidates = widths.length - 1;
  if (candidates === 0) return [];

  const costs = widths.map(cost);
  let best = Float64Array.from(costs, (each, end) => each * rows[end]!);
  const starts: Int32Array[] = [];
  for (let used = 2; used <= Math.min(buckets, candidates); used++) {
    const before = best;
    const next = new Float64Array(candidates + 1).fill(Infinity);
    const start = new Int32Array(candidates + 1);
    const solve = (low: number, high: number, from: number, to: number): void => {
      if (low > high) return;
      const end = (low + high) >> 1;
      for (let cut = from; cut <= Math.min(to, end - 1); cut++) {
        const cells = before[cut]! + costs[end]! * (rows[end]! - rows[cut]!);
        if (cells >= next[end]!) continue;
        next[end] = cells;
        start[end] = cut;
      }
      solve(low, end - 1, from, start[end]!);
      solve(end + 1, high, start[end]!, to);
    };
    solve(used, candidates, used - 1, candidates - 1);
    best = next;
    starts.push(start);
  }
  return Array.from({ length: starts.length + 1 }, (_, cuts) => {
    const ends = [candidates];
    for (let step = cuts - 1; step >= 0; step--) ends.push(starts[step]![ends.at(-1)!]!);
    return ends.toReversed().map((end) => widths[end]!);
  });
}

/** The at most `buckets` widths that cost least. */
export function optimalWidths(
  histogram: Histogram,
  buckets: number,
  multiple = 1,
  cost?: Cost,
): number[] {
  return optimalWidthsByCount(histogram, buckets, multiple, cost).at(-1) ?? [];
}
