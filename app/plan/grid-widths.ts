// Buckets in two dimensions: the first is cut into strips, and each strip along the second.
import type { DatasetStructure } from '../columns/dataset.js';
import type { Config } from '../config/schema.js';
import { HistogramBuilder, longestOf, percentileOf, type Histogram } from '../profile/histogram.js';
import { eachBatch, keptLengths } from './kept-lengths.js';
import {
  COSTS,
  optimalWidths,
  optimalWidthsByCount,
  totalCost,
  widthFor,
} from './optimal-widths.js';
import { cellsOf, paddedShape, type Rules } from './types.js';

/** To bound the search, candidate widths are this many quantiles and the optimal 1-D widths. */
const QUANTILES = 24;

type Pair = [first: number, second: number];

function candidates(histogram: Histogram, buckets: number, multiple: number): number[] {
  const quantiles = Array.from({ length: QUANTILES }, (_, at) =>
    widthFor(percentileOf(histogram, ((at + 1) * 100) / QUANTILES), multiple),
  );
  const edges = [QUANTILES, Math.min(buckets, 4 * QUANTILES)].flatMap((count) =>
    optimalWidths(histogram, count, multiple),
  );
  return [...new Set([...quantiles, ...edges])].toSorted((a, b) => a - b);
}

/** Under `attention`, the two sequences attend to themselves and to each other. */
function costOfPair(
  { columns, dimensions, main, second }: Rules,
  kind: Config['bucketCost'],
): (pair: Pair) => number {
  if (kind === 'attention') return ([a, b]) => COSTS.attention(a + b);
  const cells = (a: number, b: number): number => {
    const widths = dimensions.map((_, at) => (at === main ? a : at === second ? b : 1));
    return columns.reduce((sum, column) => sum + cellsOf(paddedShape(column, { widths })), 0);
  };
  // A column's cell count is proportional to one width, to the other, or to their product.
  const base = cells(0, 0);
  const [first, other] = [cells(1, 0) - base, cells(0, 1) - base];
  const both = cells(1, 1) - first - other - base;
  return ([a, b]) => first * a + other * b + both * a * b;
}

/** At most `buckets` pairs of widths, by rising first width and then by rising second. */
export function gridWidths(
  data: DatasetStructure,
  rules: Rules,
  buckets: number,
  { multipleOf, bucketCost }: Config,
): Pair[] {
  const [main, second] = [rules.main!, rules.second!];
  const [xs, ys] = [main, second].map((dimension) =>
    candidates(keptLengths(data, rules, dimension), buckets, multipleOf),
  ) as [number[], number[]];
  const grid = xs.map(() => ys.map((): Histogram[number] => [0, 0]));
  for (const { lengthsOn, weights } of eachBatch(data, rules)) {
    const seconds = lengthsOn(second);
    lengthsOn(main).forEach((x, record) => {
      const y = seconds[record]!;
      const cell = grid[xs.findIndex((edge) => edge >= x)]![ys.findIndex((edge) => edge >= y)]!;
      cell[0] = Math.max(cell[0], y);
      cell[1] += weights?.[record] ?? 1;
    });
  }

  const costOf = costOfPair(rules, bucketCost);
  interface Choice {
    cost: number;
    strip?: { first: number; seconds: number[]; before: Choice };
  }
  // best[i][k] is the cheapest way to cover the first i of `xs` with k buckets.
  const best: (Choice | undefined)[][] = [[{ cost: 0 }]];
  for (const [last, first] of xs.entries()) {
    const own: (typeof best)[number] = (best[last + 1] = []);
    const cost = (width: number): number => costOf([first, width]);
    let strip = ys.map((): Histogram[number] => [0, 0]);
    for (let start = last; start >= 0; start--) {
      strip = strip.map(([longest, rows], y) => [
        Math.max(longest, grid[start]![y]![0]),
        rows + grid[start]![y]![1],
      ]);
      const lengths = strip.filter(([, rows]) => rows > 0);
      for (const seconds of optimalWidthsByCount(lengths, buckets, multipleOf, cost)) {
        const added = totalCost(lengths, seconds, cost);
        for (const [used, before] of best[start]!.entries()) {
          const count = used + seconds.length;
          if (before && count <= buckets && before.cost + added < (own[count]?.cost ?? Infinity))
            own[count] = { cost: before.cost + added, strip: { first, seconds, before } };
        }
      }
    }
  }
  const choices = best.at(-1)!.filter((choice) => choice !== undefined);
  const pairs: Pair[] = [];
  for (
    let { strip } = choices.toSorted((a, b) => a.cost - b.cost)[0]!;
    strip;
    { strip } = strip.before
  )
    pairs.unshift(...strip.seconds.map((width): Pair => [strip.first, width]));
  return pairs;
}

/**
 * The same, where `rules.widths` already gives the strips. Each strip has one bucket at least, and
 * each further bucket goes to the strip in which it saves most. That is the optimum, since a strip
 * saves less with each bucket that it gets.
 */
export function stripWidths(
  data: DatasetStructure,
  rules: Rules,
  buckets: number,
  { multipleOf, bucketCost }: Config,
): Pair[] {
  const { main, second, widths } = rules;
  const builders = widths.map(() => new HistogramBuilder());
  for (const { lengthsOn, weights } of eachBatch(data, rules)) {
    const seconds = lengthsOn(second!);
    lengthsOn(main!).forEach((x, record) =>
      builders[widths.findIndex((edge) => edge >= x)]!.add(
        seconds[record]!,
        weights?.[record] ?? 1,
      ),
    );
  }
  const histograms = builders.map((builder) => builder.build());
  const longest = Math.max(...histograms.map(longestOf));
  const spare = Math.max(0, buckets - widths.length);
  const costOf = costOfPair(rules, bucketCost);
  // Each strip's choices, by rising count of buckets. The first is the one that it has so far.
  const strips = histograms.map((lengths, at) => {
    if (lengths.length === 0) return [{ seconds: [widthFor(longest, multipleOf)], cost: 0 }];
    const cost = (width: number): number => costOf([widths[at]!, width]);
    return optimalWidthsByCount(lengths, 1 + spare, multipleOf, cost).map((seconds) => ({
      seconds,
      cost: totalCost(lengths, seconds, cost),
    }));
  });
  for (let given = 0; given < spare; given++) {
    const savings = strips.map(([now, next]) => now!.cost - (next ?? now!).cost);
    const most = Math.max(...savings);
    if (most <= 0) break;
    strips[savings.indexOf(most)]!.shift();
  }
  return strips.flatMap(([now], at) => now!.seconds.map((width): Pair => [widths[at]!, width]));
}
