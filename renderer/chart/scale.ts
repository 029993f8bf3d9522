// Maps lengths to positions on an axis, and groups a histogram into bars.
import { scaleLinear, scaleSymlog } from 'd3-scale';
import { longestOf, percentileOf, type Histogram } from '../../app/profile/histogram.js';

/** An inclusive range of integer lengths. */
export type Range = [from: number, to: number];

export interface Tick {
  /** From 0 to 1. */
  at: number;
  value: number;
}

/** A length n spans n - 0.5 to n + 0.5, so the line for a width of n is drawn at n + 0.5. */
export interface LengthScale {
  range: Range;
  log: boolean;
  at(length: number): number;
  lengthAt(place: number): number;
  ticks: Tick[];
}

export interface Bin {
  from: number;
  to: number;
  count: number;
  lengths: Histogram;
}

export const BAR_PIXELS = 8;

/**
 * The axis defaults to a log scale once the longest length exceeds the median by this factor, since
 * a linear one would put most rows in one bar.
 */
const LONG_TAIL = 25;

export function hasLongTail(histogram: Histogram): boolean {
  return longestOf(histogram) > LONG_TAIL * Math.max(1, percentileOf(histogram, 50));
}

/** The nearest place to `place` that is on the axis. */
export function inView(place: number): number {
  return Math.max(0, Math.min(1, place));
}

/** Ticks at whole numbers, at least `gap` apart. */
export function ticksOf(
  [from, to]: Range,
  log: boolean,
  at: (value: number) => number,
  gap: number,
): Tick[] {
  const round = log && to > 8 * Math.max(1, from);
  const decades = Array.from({ length: 12 }, (_, power) => 10 ** power);
  const steps = at(100) - at(50) >= gap ? [1, 2, 5] : [1];
  const values = round
    ? [0, ...decades.flatMap((decade) => steps.map((step) => decade * step))]
    : scaleLinear([from, to], [0, 1]).ticks(Math.max(2, 0.7 / gap));
  const ticks: Tick[] = [];
  for (const value of values.filter((own) => Number.isInteger(own) && own >= from && own <= to)) {
    if (at(value) - (ticks.at(-1)?.at ?? -1) >= gap * 0.6) ticks.push({ at: at(value), value });
  }
  return ticks;
}

export function lengthScale(range: Range, log: boolean, pixels: number): LengthScale {
  const domain = [range[0] - 0.5, range[1] + 0.5];
  const scale = log ? scaleSymlog(domain, [0, 1]) : scaleLinear(domain, [0, 1]);
  const at = (length: number): number => scale(length);
  return {
    range,
    log,
    at,
    lengthAt: (place) => scale.invert(place),
    ticks: ticksOf(range, log, at, 50 / pixels),
  };
}

/** The range that covers all the lengths and `marks`, plus a margin to drag a line into. */
export function wholeRange(histogram: Histogram, marks: readonly number[], log: boolean): Range {
  const low = Math.min(histogram[0]?.[0] ?? 0, ...marks);
  const high = Math.max(longestOf(histogram), ...marks);
  const margin = Math.max(2, Math.ceil(log ? high * 0.3 : (high - low) * 0.07));
  if (log) return [Math.floor(low * 0.8), high + margin];
  return [low < high / 2 ? 0 : Math.max(0, low - margin), high + margin];
}

/** At most about `count` spans that cover the scale, equally wide on it. */
export function spansOf(scale: LengthScale, count: number): Range[] {
  const [from, to] = scale.range;
  const step = Math.ceil((to - from + 1) / count);
  const spans: Range[] = [];
  for (let start = from; start <= to;) {
    // A linear span ends on a multiple of its size, as a round width does.
    const end = scale.log
      ? Math.round(scale.lengthAt(scale.at(start - 0.5) + 1 / count) - 0.5)
      : Math.ceil(start / step) * step;
    spans.push([start, Math.min(to, Math.max(start, end))]);
    start = spans.at(-1)![1] + 1;
  }
  return spans;
}

/** The spans that hold any lengths. */
export function binsOf(histogram: Histogram, spans: readonly Range[]): Bin[] {
  const bins = spans.map(([from, to]): Bin => ({ from, to, count: 0, lengths: [] }));
  let at = 0;
  for (const entry of histogram) {
    while (entry[0] > (bins[at]?.to ?? Infinity)) at++;
    const bin = bins[at];
    if (!bin || entry[0] < bin.from) continue;
    bin.count += entry[1];
    bin.lengths.push(entry);
  }
  return bins.filter(({ count }) => count > 0);
}
