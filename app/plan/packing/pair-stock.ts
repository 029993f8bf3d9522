// The sequences that have yet to be packed, where each has a length in two groups.
import { countLeading } from '../../base/lists.js';
import type { Histogram } from '../../profile/histogram.js';

export type Pair = readonly [first: number, second: number];

/** All the sequences of one size. */
export interface Item {
  size: number;
  first: number;
  second: number;
  count: number;
}

/** One number for a sequence's lengths in both groups, so that patterns can count such sequences. */
export function sizeOfPair(first: number, second: number, widths: readonly number[]): number {
  return first + second * (widths[0]! + 1);
}

export function pairOfSize(size: number, widths: readonly number[]): Pair {
  return [size % (widths[0]! + 1), Math.floor(size / (widths[0]! + 1))];
}

/** How many of the rising `lengths` are at most `most`. */
function countUpTo(lengths: readonly number[], most: number): number {
  return countLeading(lengths.length, (at) => lengths[at]! <= most);
}

export class PairStock {
  /** The cells that are left, in each group. */
  readonly cells: [number, number] = [0, 0];
  /** How many distinct sizes are left. */
  sizes: number;
  /** How many rows of the table have been searched, as a measure of the work done. */
  steps = 0;
  /** A table with a row for each length in the first group, sorted by the length in the second. */
  readonly #firsts: number[];
  readonly #rows: { seconds: number[]; items: Item[] }[];

  constructor(histogram: Histogram, widths: Pair) {
    const rows = new Map<number, Item[]>();
    for (const [size, count] of histogram) {
      const [first, second] = pairOfSize(size, widths);
      if (!rows.has(first)) rows.set(first, []);
      rows.get(first)!.push({ size, first, second, count });
      this.cells[0] += first * count;
      this.cells[1] += second * count;
    }
    this.sizes = histogram.length;
    this.#firsts = [...rows.keys()].toSorted((a, b) => a - b);
    this.#rows = this.#firsts
      .map((first) => rows.get(first)!)
      .map((items) => ({ items, seconds: items.map(({ second }) => second) }));
  }

  take(item: Item, count: number): void {
    if (count === 0) return;
    this.cells[0] -= item.first * count;
    this.cells[1] -= item.second * count;
    if ((item.count -= count) > 0) return;
    this.sizes--;
    const row = countUpTo(this.#firsts, item.first) - 1;
    const { seconds, items } = this.#rows[row]!;
    const at = countUpTo(seconds, item.second) - 1;
    for (const list of [seconds, items]) list.splice(at, 1);
    if (items.length === 0) for (const list of [this.#firsts, this.#rows]) list.splice(row, 1);
  }

  /**
   * An item that fits the free cells, at about the least `cost` for what it leaves free. The cost must not
   * fall as more is left. One sequence of `reserved` does not count as being in stock.
   */
  bestWithin(
    first: number,
    second: number,
    cost: (first: number, second: number) => number,
    reserved?: Item,
  ): Item | undefined {
    let [best, least]: [Item | undefined, number] = [undefined, Infinity];
    // The nearest rows are all searched, and the further ones at growing steps.
    for (let row = countUpTo(this.#firsts, first) - 1, tried = 0; row >= 0; row--) {
      const { seconds, items } = this.#rows[row]!;
      this.steps++;
      if (seconds[0]! > second) continue;
      const left = first - this.#firsts[row]!;
      if (cost(left, 0) >= least) break;
      let at = (seconds.at(-1)! <= second ? seconds.length : countUpTo(seconds, second)) - 1;
      if (items[at] === reserved && reserved!.count === 1 && --at < 0) continue;
      const own = cost(left, second - seconds[at]!);
      if (own < least) [best, least] = [items[at], own];
      row -= tried++ >> 2;
    }
    return best;
  }

  /** An item that fits, chosen by the 32 bits of `random`. It may find none although there is one. */
  anyWithin(first: number, second: number, random: number): Item | undefined {
    const row =
      this.#rows[Math.floor(((random >>> 16) / 2 ** 16) * countUpTo(this.#firsts, first))];
    if (!row || row.items[0]!.first > first) return undefined;
    const fitting = countUpTo(row.seconds, second);
    this.steps++;
    return fitting > 0 ? row.items[(random & 0xffff) % fitting] : undefined;
  }
}
