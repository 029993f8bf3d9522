// The knapsack behind the linear programme: which packs are worth most, at a price for each length.
import type { Capacity } from './pattern.js';

export interface Priced {
  /** For each length, the dearest pack that holds it, as places among the lengths. */
  packs: { items: number[]; worth: number }[];
  steps: number;
}

/** `lengths` rise, from 1 or more. */
export function mostValuablePacks(
  lengths: readonly number[],
  prices: Float64Array,
  { width, segments }: Capacity,
): Priced {
  const capped = segments < Math.floor(width / lengths[0]!);
  // Layer k has the most that k sequences are worth in each room. Without a cap, one layer feeds itself.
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
