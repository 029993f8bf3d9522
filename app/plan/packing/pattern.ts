import type { Histogram } from '../../profile/histogram.js';

/**
 * A set of identical packs, each holding the sequences that `lengths` counts. Where two groups are
 * packed, each of its lengths is a `sizeOfPair`.
 */
export interface Pattern {
  packs: number;
  lengths: Histogram;
}

/** What one pack holds at most: cells, and sequences. */
export interface Capacity {
  width: number;
  segments: number;
}

export function packsOf(patterns: readonly Pattern[]): number {
  return patterns.reduce((sum, { packs }) => sum + packs, 0);
}

export function tokensOf(lengths: Histogram): number {
  return lengths.reduce((sum, [length, count]) => sum + length * count, 0);
}

/** `lengths` with `count` more of `length`, which is no longer than any of them. */
export function withShortest(lengths: Histogram, length: number, count: number): Histogram {
  const [first, ...rest] = lengths;
  if (count === 0) return lengths;
  return first?.[0] === length
    ? [[length, first[1] + count], ...rest]
    : [[length, count], ...lengths];
}
