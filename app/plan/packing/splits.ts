// Packs each split of a plan separately, and summarizes the result.
import type { DatasetStructure } from '../../columns/dataset.js';
import type { Config } from '../../config/schema.js';
import { countOf, HistogramBuilder, longestOf, type Histogram } from '../../profile/histogram.js';
import { eachBatch } from '../kept-lengths.js';
import type { Packing, Rules } from '../types.js';
import { pack, type Packed } from './pack.js';
import { packsOf, type Capacity, type Pattern } from './pattern.js';
import type { Solver } from './programme.js';

const SAMPLES = 24;

function deepest(patterns: readonly Pattern[]): number {
  return patterns.reduce((most, { lengths }) => Math.max(most, countOf(lengths)), 0);
}

/** A cache: the window asks for the same plan several times, and solving can take seconds. */
const solved = new Map<string, Packed>();
const MOST_REMEMBERED = 8;

function packOnce(histogram: Histogram, capacity: Capacity, solver?: Solver): Packed {
  if (!solver) return pack(histogram, capacity);
  const key = `${capacity.width} ${capacity.segments} ${histogram.join()}`;
  if (!solved.has(key)) solved.set(key, pack(histogram, capacity, solver));
  if (solved.size > MOST_REMEMBERED) solved.delete(solved.keys().next().value!);
  return solved.get(key)!;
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
  { splits, width }: { splits: number; width: number },
  { maxSegments, segmentSlots }: Config,
  solver?: Solver,
): { patterns: Pattern[][]; packing: Packing } {
  const builders = Array.from({ length: splits }, () => new HistogramBuilder());
  for (const { lengthsOn, weights, splits: own } of eachBatch(data, rules)) {
    const lengths = lengthsOn(0);
    if (splits === 1) builders[0]!.addEach(lengths, weights);
    else lengths.forEach((length, at) => builders[own[at]!]!.add(length, weights?.[at] ?? 1));
  }
  const histograms = builders.map((builder) => builder.build());
  const packed = histograms.map((histogram) => {
    const free = packOnce(histogram, { width, segments: maxSegments ?? Infinity }, solver);
    // A pipeline pins `segmentSlots` to the fullest pack of an earlier run. It constrains the
    // packing only if it is exceeded, so that the same data gives the same packs again.
    if (segmentSlots === undefined || deepest(free.patterns) <= segmentSlots) return free;
    return packOnce(histogram, { width, segments: segmentSlots }, solver);
  });
  const all = packed.flatMap(({ patterns }) => patterns);
  const bound = packed.reduce((sum, own) => sum + own.bound, 0);
  return {
    patterns: packed.map(({ patterns }) => patterns),
    packing: {
      sequences: histograms.reduce((sum, histogram) => sum + countOf(histogram), 0),
      segments: deepest(all),
      bound,
      gap: packsOf(all) / bound - 1,
      method: packed.find(({ method }) => method !== 'best-fit')?.method ?? 'best-fit',
      ...(packed.some(({ provisional }) => provisional) && { provisional: true }),
      samples: sample(all),
    },
  };
}
