// Packs each split of a plan separately, and summarizes the result.
import type { DatasetStructure } from '../../columns/dataset.js';
import type { Config } from '../../config/schema.js';
import { countOf, HistogramBuilder, longestOf, type Histogram } from '../../profile/histogram.js';
import { eachBatch } from '../kept-lengths.js';
import type { Packing, Rules } from '../types.js';
import { pack, type Packed } from './pack.js';
import { sizeOfPair } from './pair-stock.js';
import { lengthsInGroup, packPairs } from './pairs.js';
import { packsOf, type Pattern } from './pattern.js';
import type { Solver } from './programme.js';

const SAMPLES = 24;

function deepest(patterns: readonly Pattern[]): number {
  return patterns.reduce((most, { lengths }) => Math.max(most, countOf(lengths)), 0);
}

/** A cache: the window asks for the same plan several times, and solving can take seconds. */
const solved = new Map<string, Packed>();
const MOST_REMEMBERED = 8;

function packOnce(sizes: Histogram, widths: number[], segments: number, solver?: Solver): Packed {
  const work = (): Packed =>
    widths.length > 1
      ? packPairs(sizes, [widths[0]!, widths[1]!], segments, solver)
      : pack(sizes, { width: widths[0]!, segments }, solver);
  if (!solver) return work();
  const key = `${widths.join()} ${segments} ${sizes.join()}`;
  if (!solved.has(key)) solved.set(key, work());
  if (solved.size > MOST_REMEMBERED) solved.delete(solved.keys().next().value!);
  return solved.get(key)!;
}

/** Each record's length or, where two groups are packed, its `sizeOfPair`. */
export function packedSizes(
  lengthsOn: (dimension: number) => Int32Array,
  widths: readonly number[],
): Int32Array | Float64Array {
  if (widths.length === 1) return lengthsOn(0);
  const seconds = lengthsOn(1);
  return Float64Array.from(lengthsOn(0), (first, at) => sizeOfPair(first, seconds[at]!, widths));
}

function countSizes(
  data: DatasetStructure,
  rules: Rules,
  splits: number,
  widths: number[],
): Histogram[] {
  const builders = Array.from({ length: splits }, () => new HistogramBuilder());
  for (const { lengthsOn, weights, splits: own } of eachBatch(data, rules)) {
    const sizes = packedSizes(lengthsOn, widths);
    if (splits === 1 && sizes instanceof Int32Array) builders[0]!.addEach(sizes, weights);
    else sizes.forEach((size, at) => builders[own[at]!]!.add(size, weights?.[at] ?? 1));
  }
  return builders.map((builder) => builder.build());
}

function sample(patterns: readonly Pattern[]): Histogram[] {
  const total = packsOf(patterns);
  const count = Math.min(SAMPLES, total);
  const samples: Histogram[] = [];
  let passed = 0;
  for (const { packs, lengths } of patterns.toSorted(
    (a, b) => longestOf(b.lengths) - longestOf(a.lengths),
  )) {
    passed += packs;
    while (((samples.length + 0.5) * total) / count < passed) samples.push(lengths);
  }
  return samples;
}

/** `patterns` has a list for each of the plan's `splits`. */
export function packSplits(
  data: DatasetStructure,
  rules: Rules,
  { splits, widths }: { splits: number; widths: number[] },
  { maxSegments, segmentSlots }: Config,
  solver?: Solver,
): { patterns: Pattern[][]; packing: Packing } {
  const histograms = countSizes(data, rules, splits, widths);
  const packed = histograms.map((histogram) => {
    const free = packOnce(histogram, widths, maxSegments ?? Infinity, solver);
    // A pipeline pins `segmentSlots` to the fullest pack of an earlier run. It constrains the
    // packing only if it is exceeded, so that the same data gives the same packs again.
    if (segmentSlots === undefined || deepest(free.patterns) <= segmentSlots) return free;
    return packOnce(histogram, widths, segmentSlots, solver);
  });
  const all = packed.flatMap(({ patterns }) => patterns);
  const bound = packed.reduce((sum, own) => sum + own.bound, 0);
  const samplesOf = (group: number): Histogram[] =>
    sample(all).map((sizes) => lengthsInGroup(sizes, widths, group));
  return {
    patterns: packed.map(({ patterns }) => patterns),
    packing: {
      sequences: histograms.reduce((sum, histogram) => sum + countOf(histogram), 0),
      segments: deepest(all),
      bound,
      gap: packsOf(all) / bound - 1,
      method: packed.find(({ method }) => method !== 'best-fit')?.method ?? 'best-fit',
      ...(packed.some(({ provisional }) => provisional) && { provisional: true }),
      samples: samplesOf(0),
      ...(widths.length > 1 && { secondSamples: samplesOf(1) }),
    },
  };
}
