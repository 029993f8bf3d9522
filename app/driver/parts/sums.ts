// Adds up counts of one shape.
import { HistogramBuilder, type Histogram } from '../../profile/histogram.js';

/** Adds the numbers at each place of arrays and objects. Any other value is the first one's. */
export function addUp<Counts>(all: readonly (Counts | undefined)[]): Counts {
  const items = all.filter((item) => item !== undefined);
  const [first] = items;
  if (typeof first === 'number')
    return (items as number[]).reduce((sum, count) => sum + count) as Counts;
  if (typeof first !== 'object' || first === null) return first as Counts;
  const objects = items as Record<string, unknown>[];
  const keys = [...new Set(objects.flatMap((own) => Object.keys(own)))];
  const sums = keys.map((key) => [key, addUp(objects.map((own) => own[key]))] as const);
  return (Array.isArray(first) ? sums.map(([, sum]) => sum) : Object.fromEntries(sums)) as Counts;
}

/** Adds up the items that agree in `key`, in the order in which those first appear. */
export function addUpBy<Item>(items: readonly Item[], key: keyof Item): Item[] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    if (!groups.has(item[key])) groups.set(item[key], []);
    groups.get(item[key])!.push(item);
  }
  return [...groups.values()].map((group) => addUp<Item>(group));
}

export function addHistograms(histograms: readonly Histogram[]): Histogram {
  const sum = new HistogramBuilder();
  for (const [length, count] of histograms.flat()) sum.add(length, count);
  return sum.build();
}
