// The pricing step of column generation: a knapsack that finds the most valuable packs, given a
// price for each length.
import type { Capacity } from './pattern.js';

export interface Priced {
  /** For each length, the highest-priced pack that holds it. `items` are indices into `lengths`. */
  packs: { items: number[]; worth: number }[];
  steps: number;
}

/** `lengths` must be in rising order, and at least 1. */
export function mostValuablePacks(
  lengths: readonly number[],
  prices: Float64Array,
  { width, segments }: Capacity,
): Priced {
  const capped = segments < Math.floor(width / lengths[0]!);
  // worths[k][c] is the highest total price of up to k sequences in c cells. If the limit on
  // segments cannot be reached, one layer is updated in place, as in an unbounded knapsack.
  const worths = [new Float64Array(width + 1)];
  const picks: Int32Array[] = [];
  let steps = 0;
  for (let gained = true; gained && picks.length < (capped ? segments - 1 : 1);) {
    const before = worths.at(-1)!;
    const worth = capped ? before.slice() : before;
    const pick = new Int32Array(width + 1).fill(-1);
    gained = false;
    for (const [item, length] of lengths.entries()) {
      const price = prices[item]!;
      if (price <= prices[item - 1]!) continue;
      steps += width - length;
      for (let capacity = length; capacity <= width; capacity++) {
        const total = before[capacity - length]! + price;
        if (total <= worth[capacity]! + 1e-12) continue;
        worth[capacity] = total;
        pick[capacity] = item;
        gained = true;
      }
    }
    worths.push(worth);
    picks.push(pick);
  }
  const packs = lengths.map((length, first) => {
    const items = [first];
    for (let capacity = width - length, layer = picks.length - 1; layer >= 0;) {
      const item = picks[layer]![capacity]!;
      if (item >= 0) items.push(item);
      capacity -= lengths[item] ?? 0;
      if (capped || item < 0) layer--;
    }
    return { items, worth: prices[first]! + worths.at(-1)![width - length]! };
  });
  return { packs, steps };
}
