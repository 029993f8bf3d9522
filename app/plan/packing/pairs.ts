// Packs sequences that have a length in each of two groups, such as a source and its target. Each pack
// starts with the largest sequence left, and is filled by looking two sequences ahead.
import { countOf, HistogramBuilder, type Histogram } from '../../profile/histogram.js';
import { mix } from '../../profile/mix.js';
import { countingBound } from './bound.js';
import { isClose, pack, withEmpties, type Packed } from './pack.js';
import { pairOfSize, PairStock, type Item, type Pair } from './pair-stock.js';
import { packsOf, type Capacity, type Pattern } from './pattern.js';
import type { Solver } from './programme.js';

/** The search is limited by work and never by time, so that every machine makes the same plan. */
const STEPS = { full: 3e7, estimate: 2e5 };
const MOST_CANDIDATES = 64;
const MOST_ATTEMPTS = 24;
/** Only at a wider gap is a better bound worth the time that the linear programme takes. */
const WIDE_GAP = 0.01;
/** Makes the cost of free cells rise in the group that has some to spare as well, to break ties. */
const TIE_BREAK = 1e-3;

type Cost = (first: number, second: number) => number;

/**
 * The cost of leaving cells free. One group needs more packs than the other, which can therefore
 * spare a share of each pack at almost no cost.
 */
function costOfFreeCells({ cells }: PairStock, widths: Pair): Cost {
  const [firstLoad, secondLoad] = [cells[0] / widths[0], cells[1] / widths[1]];
  const load = Math.max(firstLoad, secondLoad);
  const [firstSpare, secondSpare] = [1 - firstLoad / load, 1 - secondLoad / load];
  const [firstCell, secondCell] = [1 / widths[0], 1 / widths[1]];
  return (first, second) => {
    const a = Math.max(0, first * firstCell - firstSpare);
    const b = Math.max(0, second * secondCell - secondSpare);
    return a * a + b * b + TIE_BREAK * (first * firstCell + second * secondCell) ** 2;
  };
}

/** The best item to add next: by itself, or as the first of two. */
function chooseNext(
  stock: PairStock,
  [first, second]: Pair,
  cost: Cost,
  candidates: number,
  seed: number,
): Item | undefined {
  let best = stock.bestWithin(first, second, cost);
  if (!best || candidates === 0) return best;
  const costAfter = (item: Item): number => {
    const [a, b] = [first - item.first, second - item.second];
    const next = stock.bestWithin(a, b, cost, item);
    return cost(a - (next?.first ?? 0), b - (next?.second ?? 0));
  };
  let least = costAfter(best);
  for (let tried = 0; tried < candidates && least > 0; tried++) {
    const item = stock.anyWithin(first, second, mix(seed, stock.steps + tried));
    const own = item ? costAfter(item) : Infinity;
    if (own < least) [best, least] = [item!, own];
  }
  return best;
}

/** One packing of all the sequences, in about `steps` of work. */
function attempt(
  stock: PairStock,
  widths: Pair,
  segments: number,
  steps: number,
  seed: number,
): Pattern[] {
  const patterns: Pattern[] = [];
  const sizes = stock.sizes;
  let candidates = Math.min(MOST_CANDIDATES, Math.floor(steps / sizes / 100));
  while (stock.sizes > 0) {
    const cost = costOfFreeCells(stock, widths);
    const held = new Map<Item, number>();
    let free = widths;
    for (let count = 0; count < segments; count++) {
      const looksAhead = count > 0 && count < segments - 1;
      const item = chooseNext(stock, free, cost, looksAhead ? candidates : 0, seed);
      if (!item) break;
      stock.take(item, 1);
      held.set(item, (held.get(item) ?? 0) + 1);
      free = [free[0] - item.first, free[1] - item.second];
    }
    const more = [...held].reduce(
      (most, [item, each]) => Math.min(most, Math.floor(item.count / each)),
      Infinity,
    );
    for (const [item, each] of held) stock.take(item, each * more);
    const lengths = [...held].map(([{ size }, each]): Histogram[number] => [size, each]);
    patterns.push({ packs: 1 + more, lengths: lengths.toSorted((a, b) => a[0] - b[0]) });
    // The search narrows while it is behind its budget, and widens while it is ahead.
    const isBehind = stock.steps > steps * (1 - stock.sizes / sizes);
    candidates = Math.max(0, Math.min(MOST_CANDIDATES, candidates + (isBehind ? -1 : 1)));
  }
  return patterns;
}

/** The lengths in one of the two groups. */
export function lengthsInGroup(
  sizes: Histogram,
  widths: readonly number[],
  group: number,
): Histogram {
  const builder = new HistogramBuilder();
  for (const [size, count] of sizes) builder.add(pairOfSize(size, widths)[group]!, count);
  return builder.build();
}

/**
 * A lower bound on the number of packs, from `boundOf` for one group. Any packing of both groups is
 * also a packing of each, and of the sum of both. A sequence that fits beside no other is set aside.
 */
function lowerBound(
  sizes: Histogram,
  widths: Pair,
  segments: number,
  boundOf: (lengths: Histogram, capacity: Capacity) => number,
): number {
  const shortest = [0, 1].map((group) => lengthsInGroup(sizes, widths, group)[0]?.[0] ?? 0);
  const sharing = sizes.filter(([size]) =>
    pairOfSize(size, widths).every((length, group) => length + shortest[group]! <= widths[group]!),
  );
  // Each length is scaled to the wider group and rounded down, so that all that fits still does.
  const scale = Math.max(...widths);
  const sums = new HistogramBuilder();
  for (const [size, count] of sharing) {
    const [first, second] = pairOfSize(size, widths);
    sums.add(
      Math.floor((first * scale) / widths[0]) + Math.floor((second * scale) / widths[1]),
      count,
    );
  }
  const bounds = [
    ...widths.map((width, group) =>
      boundOf(lengthsInGroup(sharing, widths, group), { width, segments }),
    ),
    boundOf(sums.build(), { width: 2 * scale, segments }),
  ];
  return countOf(sizes) - countOf(sharing) + Math.max(...bounds);
}

/** `all` counts the sequences by `sizeOfPair`. Without a solver, the search is only a short one. */
export function packPairs(all: Histogram, widths: Pair, most: number, solver?: Solver): Packed {
  const segments = Math.min(most, Math.max(1, countOf(all)));
  const histogram = all.filter(([size]) => size > 0);
  let bound = lowerBound(all, widths, segments, countingBound);
  let patterns: Pattern[] | undefined;
  let stepsLeft = solver ? STEPS.full : STEPS.estimate;
  for (let seed = 0, used = 0; seed < MOST_ATTEMPTS && used <= stepsLeft; seed++) {
    const stock = new PairStock(histogram, widths);
    // The first attempt looks at no other candidates, which suits some data better and costs little.
    const filled = attempt(stock, widths, segments, seed === 0 ? 0 : stepsLeft, seed);
    const own = withEmpties(filled, countOf(all) - countOf(histogram), segments);
    if (!patterns || packsOf(own) < packsOf(patterns)) patterns = own;
    if (isClose(packsOf(patterns), bound)) break;
    stepsLeft -= used = stock.steps;
  }
  const packs = packsOf(patterns!);
  if (solver && packs > bound * (1 + WIDE_GAP))
    bound = lowerBound(all, widths, segments, (...own) => pack(...own, solver).bound);
  const provisional = !solver && !isClose(packs, bound);
  return { patterns: patterns!, bound, method: 'look-ahead', provisional };
}
