import { countOf, type Histogram } from '../../profile/histogram.js';
import { tokensOf, type Capacity } from './pattern.js';

/**
 * A lower bound on the number of packs. For any cut-off up to half the width, a sequence longer
 * than `width - cutOff` cannot share a pack with one of length `cutOff` or more. Each such sequence
 * needs its own pack, and the lengths from `cutOff` to `width - cutOff` need enough further packs
 * to hold their cells.
 */
export function countingBound(histogram: Histogram, { width, segments }: Capacity): number {
  const overHalf = countOf(histogram.filter(([length]) => length * 2 > width));
  let bound = Math.max(overHalf, Math.ceil(countOf(histogram) / segments));
  let [between, alone, top] = [tokensOf(histogram), 0, histogram.length - 1];
  for (const [cutOff, count] of histogram) {
    if (cutOff * 2 > width) break;
    for (; histogram[top]![0] > width - cutOff; top--) {
      alone += histogram[top]![1];
      between -= histogram[top]![0] * histogram[top]![1];
    }
    bound = Math.max(bound, alone + Math.ceil(between / width));
    between -= cutOff * count;
  }
  return bound;
}
