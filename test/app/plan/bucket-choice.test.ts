import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plan, run } from '../../../app/index.js';
import { COSTS, optimalWidths, totalCost } from '../../../app/plan/optimal-widths.js';
import type { Histogram } from '../../../app/profile/histogram.js';
import { converted, newOutput, shardBytes } from '../../support/calls.js';
import { fileOf, jsonl } from '../../support/files.js';

const pairs = (...lengths: number[][]) =>
  jsonl(...lengths.map(([a, b]) => ({ a: Array(a).fill(1), b: Array(b).fill(2) })));

function subsets(items: number[], most: number): number[][] {
  return [
    [],
    ...(most > 0
      ? items.flatMap((item, at) =>
          subsets(items.slice(at + 1), most - 1).map((rest) => [item, ...rest]),
        )
      : []),
  ];
}

test('the widths for attention cost no more than any others', () => {
  const bins = fc.uniqueArray(
    fc.tuple(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 99 })),
    { selector: ([length]) => length, minLength: 1, maxLength: 9 },
  );
  fc.assert(
    fc.property(bins, fc.integer({ min: 1, max: 4 }), (given, buckets) => {
      const histogram: Histogram = given.toSorted((a, b) => a[0] - b[0]);
      const lengths = histogram.map(([length]) => length);
      const costOf = (widths: number[]) =>
        histogram.reduce(
          (sum, [length, count]) => sum + widths.find((width) => width >= length)! ** 2 * count,
          0,
        );
      const least = Math.min(
        ...subsets(lengths.slice(0, -1), buckets - 1).map((edges) =>
          costOf([...edges, lengths.at(-1)!]),
        ),
      );
      expect(
        totalCost(
          histogram,
          optimalWidths(histogram, buckets, 1, COSTS.attention),
          COSTS.attention,
        ),
      ).toBe(least);
    }),
  );
});

test('attention moves an edge towards the long rows', async () => {
  const histogram = fileOf('h.csv', 'length,count\n1,10\n5,7\n10,1\n');
  const [cells, attention] = await Promise.all(
    (['cells', 'attention'] as const).map((bucketCost) =>
      plan({ histogram, buckets: 2, bucketCost }),
    ),
  );
  expect([cells.widths, attention.widths]).toEqual([
    [1, 10],
    [5, 10],
  ]);
  expect(attention.attentionEfficiency).toBe((10 + 7 * 25 + 100) / (17 * 25 + 100));
});

test('two dimensions give a long source with a short target a bucket of its own', async () => {
  const source = pairs([2, 2], [2, 9], [9, 2], [9, 9], [2, 2]);
  const result = await converted(source, { bucketBy: 'a,b', buckets: 4 });
  expect(result.plan).toMatchObject({ efficiency: 1, second: 1 });
  expect(result.plan.buckets).toEqual([
    { widths: [2, 2], records: 2 },
    { widths: [2, 9], records: 1 },
    { widths: [9, 2], records: 1 },
    { widths: [9, 9], records: 1 },
  ]);
  const pipeline = `${result.output}/pipeline.yaml`;
  expect(shardBytes(await run(pipeline, { output: newOutput() }))).toEqual(shardBytes(result));
  const other = await run(pipeline, { sources: pairs([1, 3], [3, 1]), output: newOutput() });
  expect(other.plan.splits[0].records).toEqual([0, 1, 1, 0]);
  expect((await run(pipeline, { buckets: 3, output: newOutput() })).plan.second).toBe(1);
});

test('two dimensions never pad more than one does', async () => {
  const rows = fc.array(fc.tuple(fc.nat(90), fc.nat(90)), {
    minLength: 2,
    maxLength: 200,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(
      rows,
      fc.integer({ min: 1, max: 9 }),
      fc.constantFrom(1, 8),
      async (lengths, buckets, multipleOf) => {
        const settings = { sources: pairs([1, 2], [2, 1], ...lengths), buckets, multipleOf };
        const [one, two] = [
          await plan({ ...settings, bucketBy: 'a' }),
          await plan({ ...settings, bucketBy: 'a,b' }),
        ];
        expect(two.buckets.length).toBeLessThanOrEqual(buckets);
        expect(two.efficiency).toBeGreaterThanOrEqual(one.efficiency);
      },
    ),
    { numRuns: 40 },
  );
});

test('a comma may be part of a name, and a group is one dimension', async () => {
  const source = jsonl({ 'a,b': [1], c: [1], d: [1, 2] }, { 'a,b': [1, 2], c: [1, 2], d: [1] });
  expect(await plan({ sources: source, bucketBy: 'a,b' })).toMatchObject({ main: 0, second: null });
  expect(await plan({ sources: source, bucketBy: 'd,a,b' })).toMatchObject({ main: 1, second: 0 });
  await expect(plan({ sources: source, bucketBy: 'a,b,c' })).rejects.toThrow('vary together');
});

test('given widths and a count of buckets divide the second axis where that saves most', async () => {
  const source = pairs([2, 1], [2, 3], [9, 2], [9, 2], [9, 20], [9, 15]);
  const settings = { bucketBy: 'a,b', widths: [4, 6, 10], buckets: 4 };
  const result = await converted(source, settings);
  expect(result.plan.buckets).toEqual([
    { widths: [4, 3], records: 2 },
    { widths: [6, 20], records: 0 },
    { widths: [10, 2], records: 2 },
    { widths: [10, 20], records: 2 },
  ]);
  const again = await run(`${result.output}/pipeline.yaml`, { output: newOutput() });
  expect(shardBytes(again)).toEqual(shardBytes(result));
  const widthsFor = async (buckets: number) =>
    (await plan({ sources: source, ...settings, buckets })).widths;
  expect(await widthsFor(1)).toEqual([4, 6, 10]);
  expect(await widthsFor(5)).toEqual([4, 6, 10, 10, 10]);
  expect(await widthsFor(99)).toEqual([4, 4, 6, 10, 10, 10]);
});
