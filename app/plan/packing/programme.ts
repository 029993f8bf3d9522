// Solves the cutting-stock linear programme by column generation. It has a row for each length and
// a column for each pack pattern. Further columns let a slot of one length hold a sequence of the
// next shorter length.
import type { Highs } from 'highs';
import type { Histogram } from '../../profile/histogram.js';
import type { Capacity, Pattern } from './pattern.js';
import { mostValuablePacks } from './pricing.js';

export type Solver = Pick<Highs, 'withModel'>;

export interface Relaxed {
  /**
   * `packs` may be fractional. The lengths are slot sizes, and a slot may hold a shorter sequence.
   */
  patterns: Pattern[];
  /**
   * The dual price of each length, in rising order. At these prices no pack is worth more than 1.
   */
  prices: Float64Array;
}

/** The solver is limited by work and never by time, so that every machine makes the same plan. */
const MOST_ROUNDS = 400;
const MOST_PIVOTS = 60_000;
const MOST_STEPS = 1e9;
const SMOOTHING_WEIGHTS = [0.98, 0.8, 0];
const PRIMAL_SIMPLEX = 4;

function histogramOf(lengths: readonly number[]): Histogram {
  const histogram: Histogram = [];
  for (const length of lengths.toSorted((a, b) => a - b)) {
    if (histogram.at(-1)?.[0] === length) histogram.at(-1)![1]++;
    else histogram.push([length, 1]);
  }
  return histogram;
}

/** Solves the linear relaxation. `start` must be a packing of all of `histogram`. */
export function relax(
  solver: Solver,
  histogram: Histogram,
  capacity: Capacity,
  start: readonly Pattern[],
): Relaxed {
  const lengths = histogram.map(([length]) => length);
  const rowOf = new Map(lengths.map((length, row) => [length, row]));
  return solver.withModel((model) => {
    model.options.set({ output_flag: false, presolve: 'off', simplex_strategy: PRIMAL_SIMPLEX });
    for (const [, count] of histogram) model.addRow(count, Infinity, { indices: [], values: [] });
    for (let row = 1; row < lengths.length; row++)
      model.addCol(0, 0, Infinity, { indices: [row - 1, row], values: [1, -1] });
    const columns = new Map<string, Histogram>();
    const add = (slots: Histogram): void => {
      const key = slots.join();
      if (columns.has(key)) return;
      columns.set(key, slots);
      model.addCol(1, 0, Infinity, {
        indices: slots.map(([length]) => rowOf.get(length)!),
        values: slots.map(([, count]) => count),
      });
    };
    for (const pattern of start) add(pattern.lengths);

    const worthOf = (prices: Float64Array): number =>
      histogram.reduce((sum, [, count], row) => sum + count * prices[row]!, 0);
    let best = Float64Array.from(lengths, (length) => length / capacity.width);
    let [pivots, steps] = [0, 0];
    for (let round = 1; ; round++) {
      model.run();
      pivots += Number(model.info.get('simplex_iteration_count'));
      const { rowDual, colValue } = model.getSolution();
      const [known, fewest] = [columns.size, model.getObjectiveValue()];
      // The duals oscillate between rounds, so prices smoothed towards the best are tried first.
      for (const weight of SMOOTHING_WEIGHTS) {
        if (columns.size > known) break;
        const prices = new Float64Array(lengths.length);
        for (const [row, dual] of rowDual.entries())
          prices[row] = Math.max(weight * best[row]! + (1 - weight) * dual, prices[row - 1] ?? 0);
        const priced = mostValuablePacks(lengths, prices, capacity);
        steps += priced.steps;
        const highestWorth = Math.max(1, ...priced.packs.map(({ worth }) => worth));
        if (worthOf(prices) / highestWorth > worthOf(best))
          best = prices.map((price) => price / highestWorth);
        for (const { items } of priced.packs) {
          if (items.reduce((sum, item) => sum + rowDual[item]!, 0) > 1 + 1e-7)
            add(histogramOf(items.map((item) => lengths[item]!)));
        }
      }
      const spent = round >= MOST_ROUNDS || pivots >= MOST_PIVOTS || steps >= MOST_STEPS;
      if (!spent && columns.size > known && fewest > Math.ceil(worthOf(best) - 1e-6)) continue;
      const patterns = [...columns.values()]
        .slice(0, known)
        .map((slots, at) => ({ lengths: slots, packs: colValue[lengths.length - 1 + at]! }))
        .filter(({ packs }) => packs > 0);
      return { patterns, prices: best };
    }
  });
}
