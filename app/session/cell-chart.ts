// A row's list of numbers, reduced to what a small chart can show. The cost does not grow with its length.
import type { Column } from '../columns/batch.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { isFloat, isInteger } from '../columns/dtype.js';
import { takeValues } from '../columns/take.js';
import { numbersOf } from '../values/cast.js';
import type { CellChart } from './api.js';

const MOST_POINTS = 64;
/** Each point is found among this many of the items that it stands for. */
const SAMPLES = 8;
/** With more features than this, and no names for them, a column is drawn as a picture. */
const MOST_LINES = 4;
const MOST_BANDS = 40;

/** Integers in lists are mostly ids, which a line would say nothing about. A tokenizer's have a pad value. */
function holdsMeasurements(info: ColumnInfo): boolean {
  if (info.rank > 2 || info.boxesOf !== undefined || info.isMultiHot || info.marksSegments)
    return false;
  const areIds = info.holdsIds === true || info.padValue !== undefined;
  const isSeries = info.sequenceAxes?.length || info.sampleRate !== undefined;
  return isFloat(info.dtype) || (isInteger(info.dtype) && !!isSeries && !areIds);
}

/** At most `most` of the numbers below `count`, evenly spread. */
function spread(count: number, most: number): number[] {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, at) => Math.floor((at * count) / length));
}

/** The values of one feature at some items of the first axis. NaN stands for a missing one. */
function featureAt(
  { levels, values, valid }: Column,
  items: readonly number[],
  feature: number,
): number[] {
  const inner = levels[1]?.offsets;
  const places = items.map((item) => (inner ? inner[item]! + feature : item));
  const isThere = places.map(
    (place, at) => (!inner || place < inner[items[at]! + 1]!) && valid?.[place] !== 0,
  );
  const ranges = places
    .filter((_, at) => isThere[at])
    .map((place): [number, number] => [place, place + 1]);
  const numbers = numbersOf(takeValues(values, ranges), 'float64');
  let next = 0;
  return isThere.map((own) => (own ? numbers[next++]! : NaN));
}

function rangeOf(numbers: readonly number[]): [low: number, high: number] {
  const finite = numbers.filter(Number.isFinite);
  return [Math.min(...finite), Math.max(...finite)];
}

/** The lowest and the highest of each stretch, so that a spike or a waveform keeps its outline. */
function outline(numbers: readonly number[]): number[] {
  if (numbers.length <= MOST_POINTS * 2) return [...numbers];
  const starts = spread(numbers.length, MOST_POINTS);
  return starts.flatMap((start, at) => rangeOf(numbers.slice(start, starts[at + 1])));
}

/** From 1 for the lowest number to 255 for the highest. 0 stands for a gap. */
function levelsOf(numbers: readonly number[], [low, high] = rangeOf(numbers)): Uint8Array {
  return Uint8Array.from(numbers, (value) =>
    Number.isFinite(value)
      ? 1 + Math.round(254 * (high > low ? (value - low) / (high - low) : 0.5))
      : 0,
  );
}

/** Undefined unless the row has a sequence of measurements here. */
export function chartOf(info: ColumnInfo, column: Column, row: number): CellChart | undefined {
  const [outer, inner] = column.levels;
  if (!outer || !holdsMeasurements(info)) return undefined;
  const start = outer.offsets[row]!;
  const length = outer.offsets[row + 1]! - start;
  if (length < 2) return undefined;
  const features = inner ? inner.offsets[start + 1]! - inner.offsets[start]! : 1;
  const itemsOf = (most: number): number[] => spread(length, most).map((item) => start + item);
  if (features > MOST_LINES && !info.features) {
    const items = itemsOf(MOST_POINTS);
    const bands = spread(features, MOST_BANDS).map((band) => featureAt(column, items, band));
    const range = rangeOf(bands.flat());
    return { kind: 'picture', features, series: bands.map((band) => levelsOf(band, range)) };
  }
  const items = itemsOf(MOST_POINTS * SAMPLES);
  const series = Array.from({ length: Math.min(features, MOST_LINES) }, (_, feature) =>
    levelsOf(outline(featureAt(column, items, feature))),
  );
  return features > 0 ? { kind: 'lines', features, series } : undefined;
}
