// Decides what each pack holds, from a histogram alone.
import { countOf, HistogramBuilder, type Histogram } from '../../profile/histogram.js';
import type { Packing } from '../types.js';
import { bestFit } from './best-fit.js';
import { countingBound } from './bound.js';
import { packsOf, withShortest, type Capacity, type Pattern } from './pattern.js';
import { relax, type Solver } from './programme.js';

export interface Packed {
  patterns: Pattern[];
  /** No packing of these lengths has fewer packs. */
  bound: number;
  method: Packing['method'];
  /** There was no solver, and the linear programme might have found fewer packs. */
  provisional: boolean;
}

/**
 * The limits for solving the linear programme exactly. Past either, lengths are rounded up into
 * coarser classes first.
 */
const MOST_LENGTHS = 640;
const MOST_WIDTH = 8192;
/** A packing is accepted if it is within both of these margins of the lower bound. */
const CLOSE_SHARE = 0.001;
const CLOSE_PACKS = 1000;
const FLOAT_SLACK = 1e-9;

export function isClose(packs: number, bound: number): boolean {
  return packs - bound <= Math.min(CLOSE_PACKS, bound * CLOSE_SHARE);
}

/**
 * Fills each planned slot, longest first, with the longest remaining sequence that fits. Also
 * returns the sequences that are left over.
 */
function fillSlots(
  planned: readonly Pattern[],
  histogram: Histogram,
): { patterns: Pattern[]; left: Histogram } {
  const left = histogram.map(([length, count]): Histogram[number] => [length, count]);
  const passed: Histogram = [];
  const filled = planned.map(({ packs }): Pattern[] => [{ packs, lengths: [] }]);
  const slots = planned
    .flatMap(({ lengths }, at) => lengths.map(([size, count]) => ({ size, count, at })))
    .toSorted((a, b) => b.size - a.size);
  for (const { size, count, at } of slots) {
    while (left.length > 0 && left.at(-1)![0] > size) passed.push(left.pop()!);
    const open = filled[at]!.map((pattern) => ({ ...pattern, wanted: count }));
    const done: Pattern[] = (filled[at] = []);
    for (let own = open.pop(); own; own = open.pop()) {
      const next = left.at(-1);
      if (!next || own.wanted === 0) {
        done.push({ packs: own.packs, lengths: own.lengths });
        continue;
      }
      const each = Math.min(own.wanted, next[1]);
      const packs = Math.min(own.packs, Math.floor(next[1] / each));
      if (packs < own.packs) open.push({ ...own, packs: own.packs - packs });
      open.push({
        packs,
        lengths: withShortest(own.lengths, next[0], each),
        wanted: own.wanted - each,
      });
      if ((next[1] -= packs * each) === 0) left.pop();
    }
  }
  return {
    patterns: filled.flat().filter(({ lengths }) => lengths.length > 0),
    left: [...left, ...passed.toReversed()],
  };
}

function byProgramme(
  solver: Solver,
  histogram: Histogram,
  capacity: Capacity,
): Pick<Packed, 'patterns' | 'bound'> {
  const exact = histogram.length <= MOST_LENGTHS && capacity.width <= MOST_WIDTH;
  const unit = exact ? 1 : Math.ceil(capacity.width / MOST_LENGTHS);
  const coarse = { ...capacity, width: Math.floor(capacity.width / unit) };
  const builder = new HistogramBuilder();
  for (const [length, count] of histogram)
    builder.add(Math.min(coarse.width, Math.ceil(length / unit)), count);
  const classes = builder.build();
  const relaxed = relax(solver, classes, coarse, bestFit(classes, coarse));
  const slotSize = (size: number): number => (size === coarse.width ? capacity.width : size * unit);
  // The fractional pack counts are rounded at several thresholds, best fit places the sequences
  // that are left over, and the result with the fewest packs wins.
  const [patterns] = (exact ? [1e-6, 0.3, 0.5] : [1e-6])
    .map((lift) => {
      const whole = relaxed.patterns
        .map(({ packs, lengths }): Pattern => ({
          packs: Math.floor(packs + lift),
          lengths: lengths.map(([size, count]) => [slotSize(size), count]),
        }))
        .filter(({ packs }) => packs > 0);
      const started = fillSlots(whole, histogram);
      return bestFit(started.left, capacity, started.patterns);
    })
    .toSorted((a, b) => packsOf(a) - packsOf(b));
  // At the dual prices no pack is worth more than 1, so the total price of the sequences is a lower
  // bound on the number of packs. Lengths are rounded down to their class here, so that the bound
  // holds for every real pack.
  let [worth, row] = [0, -1];
  for (const [length, count] of histogram) {
    while (classes[row + 1] && classes[row + 1]![0] * unit <= length) row++;
    worth += count * (relaxed.prices[row] ?? 0);
  }
  return { patterns: patterns!, bound: Math.ceil(worth * (1 - FLOAT_SLACK)) };
}

/** Empty sequences take no cells, so they are spread over the slots that are free. */
export function withEmpties(patterns: Pattern[], empties: number, segments: number): Pattern[] {
  if (empties === 0) return patterns;
  const free = ({ lengths }: Pattern): number => segments - countOf(lengths);
  const result: Pattern[] = [];
  let [left, packsLeft] = [empties, packsOf(patterns)];
  const add = ({ packs, lengths }: Pattern, count: number): void => {
    if (packs > 0) result.push({ packs, lengths: withShortest(lengths, 0, count) });
    left -= packs * count;
  };
  for (const pattern of patterns.toSorted((a, b) => free(a) - free(b))) {
    const each = Math.min(free(pattern), Math.floor(left / packsLeft));
    const more = each < free(pattern) ? Math.min(pattern.packs, left % packsLeft) : 0;
    add({ ...pattern, packs: more }, each + 1);
    add({ ...pattern, packs: pattern.packs - more }, each);
    packsLeft -= pattern.packs;
  }
  add({ packs: Math.floor(left / segments), lengths: [] }, segments);
  add({ packs: Math.sign(left), lengths: [] }, left);
  return result;
}

/** Every length must fit the width. */
export function pack(all: Histogram, given: Capacity, solver?: Solver): Packed {
  const capacity = { ...given, segments: Math.min(given.segments, Math.max(1, countOf(all))) };
  const histogram = all.filter(([length]) => length > 0);
  const empties = countOf(all) - countOf(histogram);
  const finish = (patterns: Pattern[]): Pattern[] =>
    withEmpties(patterns, empties, capacity.segments);
  const patterns = finish(bestFit(histogram, capacity));
  const bound = countingBound(all, capacity);
  const close = isClose(packsOf(patterns), bound);
  const plain: Packed = { patterns, bound, method: 'best-fit', provisional: !close && !solver };
  if (close || !solver) return plain;
  const solved = byProgramme(solver, histogram, capacity);
  solved.bound = Math.max(bound, solved.bound);
  const better = finish(solved.patterns);
  return packsOf(better) < packsOf(patterns)
    ? { ...plain, patterns: better, bound: solved.bound, method: 'linear-programme' }
    : { ...plain, bound: solved.bound };
}
