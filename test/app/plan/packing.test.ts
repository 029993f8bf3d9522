import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { solverFor } from '../../../app/engines/solver.js';
import { compare, convert, plan, run } from '../../../app/index.js';
import { PackAssigner } from '../../../app/plan/packing/assign.js';
import { pack } from '../../../app/plan/packing/pack.js';
import { packsOf, tokensOf, type Pattern } from '../../../app/plan/packing/pattern.js';
import { countOf, HistogramBuilder, type Histogram } from '../../../app/profile/histogram.js';
import { converted, newOutput, paddedRows, rowsOf, shardBytes } from '../../support/calls.js';
import { jsonl, lacksShared, shared } from '../../support/files.js';

const solver = await solverFor('pack');

function histogramOf(pairs: Histogram): Histogram {
  const builder = new HistogramBuilder();
  for (const [length, count] of pairs) builder.add(length, count);
  return builder.build();
}

function contentsOf(patterns: Pattern[]): Histogram {
  return histogramOf(
    patterns.flatMap(({ packs, lengths }) =>
      lengths.map(([length, count]): [number, number] => [length, count * packs]),
    ),
  );
}

const problems = (widest: number, most: number, kinds: number) =>
  fc.integer({ min: 1, max: widest }).chain((width) =>
    fc.record({
      width: fc.constant(width),
      segments: fc.constantFrom(1, 2, 3, 5, Infinity),
      histogram: fc
        .array(fc.tuple(fc.nat(width), fc.integer({ min: 1, max: most })), {
          minLength: 1,
          maxLength: kinds,
          size: 'max',
        })
        .map(histogramOf),
    }),
  );

/** By trying every way. */
function fewestPacks(
  lengths: number[],
  width: number,
  segments: number,
  packs: number[][] = [],
): number {
  const [first, ...rest] = lengths;
  if (first === undefined) return packs.length;
  const fits = (own: number[]) =>
    own.length < segments && own.reduce((a, b) => a + b, first) <= width;
  return Math.min(
    ...[...packs, []].map((own, at) =>
      fits(own)
        ? fewestPacks(rest, width, segments, packs.toSpliced(at, 1, [...own, first]))
        : Infinity,
    ),
  );
}

test.each([60, 131_072])(
  'at widths up to %d, the packs hold every length exactly and keep to the limits',
  (widest) => {
    const methods = new Set<string>();
    fc.assert(
      fc.property(problems(widest, 1e6, 30), ({ histogram, ...capacity }) => {
        const { patterns, bound, method } = pack(histogram, capacity, solver);
        expect(contentsOf(patterns)).toEqual(histogram);
        expect(
          patterns.filter(
            ({ packs, lengths }) =>
              !(
                packs > 0 &&
                Number.isInteger(packs) &&
                lengths.length > 0 &&
                tokensOf(lengths) <= capacity.width &&
                countOf(lengths) <= capacity.segments
              ),
          ),
        ).toEqual([]);
        expect(packsOf(patterns)).toBeGreaterThanOrEqual(bound);
        expect(packsOf(patterns)).toBeLessThanOrEqual(packsOf(pack(histogram, capacity).patterns));
        methods.add(method);
      }),
      { numRuns: 150 },
    );
    expect(methods.size).toBe(2);
  },
);

test.each([20, 100_000])('at widths up to %d, no packing beats the bound', (widest) => {
  fc.assert(
    fc.property(problems(widest, 2, 4), ({ histogram, ...capacity }) => {
      const lengths = histogram.flatMap(([length, count]) => Array<number>(count).fill(length));
      expect(pack(histogram, capacity, solver).bound).toBeLessThanOrEqual(
        fewestPacks(lengths, capacity.width, capacity.segments),
      );
    }),
    { numRuns: 300 },
  );
});

test('the programme finds what best fit misses, and proves it', () => {
  const histogram: Histogram = [
    [23, 120],
    [26, 60],
    [27, 60],
    [51, 60],
  ];
  const capacity = { width: 100, segments: Infinity };
  expect(pack(histogram, capacity)).toSatisfy(
    ({ patterns, provisional }) => provisional && packsOf(patterns) === 110,
  );
  expect(pack(histogram, capacity, solver)).toSatisfy(
    ({ patterns, bound }) => bound === 90 && packsOf(patterns) === 90,
  );
});

test('the dealer fills each pack with just what its pattern says', () => {
  fc.assert(
    fc.property(problems(12, 40, 6), fc.nat(), ({ histogram, ...capacity }, seed) => {
      const { patterns } = pack(histogram, capacity);
      const assigner = new PackAssigner([patterns], seed);
      const packs = patterns.flatMap(({ packs: count }) =>
        Array.from({ length: count }, (): Histogram => []),
      );
      for (const [length, count] of histogram)
        for (let at = 0; at < count; at++) packs[assigner.next(0, length)].push([length, 1]);
      expect(packs.map(histogramOf)).toEqual(
        patterns.flatMap(({ packs: count, lengths }) => Array(count).fill(lengths)),
      );
    }),
  );
});

test('every sequence is written exactly once, in as many packs as were planned', async () => {
  const settings = fc.record(
    {
      length: fc.integer({ min: 1, max: 40 }),
      maxSegments: fc.integer({ min: 1, max: 5 }),
      store: fc.constant('compact' as const),
      padSide: fc.constant('left' as const),
      split: fc.constant({ train: 0.5, test: 0.5 }),
      multipleOf: fc.constant(4),
      seed: fc.nat(),
    },
    { requiredKeys: ['length'] },
  );
  await fc.assert(
    fc.asyncProperty(
      settings,
      fc.array(fc.nat(40), { minLength: 1, maxLength: 80, size: 'max' }),
      async (own, sizes) => {
        const rows = [own.length, ...sizes].map((size, id) => {
          const ids = Array.from({ length: size % (own.length + 1) }, (_, at) => id * 100 + at);
          return { id, ids, tags: ids.map(String) };
        });
        const job = {
          sources: jsonl(...rows),
          strategy: 'pack',
          group: [['ids', 'tags']],
          ...own,
        } as const;
        const { output, shards } = await converted(job.sources, job);
        expect((await rowsOf(output)).toSorted((a, b) => Number(a.id) - Number(b.id))).toEqual(
          rows,
        );
        expect(shards.reduce((sum, { records }) => sum + records, 0)).toBe(
          (await plan(job)).records,
        );
      },
    ),
    { numRuns: 20 },
  );
});

test('three rows, packed', async () => {
  const source = jsonl({ x: [1, 2], y: 7 }, { x: [3, 4, 5, 6], y: 8 }, { x: [9], y: 9 });
  const rows = await paddedRows(source, { strategy: 'pack', padValue: { y: -100 } });
  expect(rows.toSorted((a, b) => String(a.x).localeCompare(String(b.x)))).toEqual([
    { x: [1, 2, 9, 0], y: [7, 9] },
    { x: [3, 4, 5, 6], y: [8, -100] },
  ]);
});

test('a pipeline repeats the packs, and gives other rows the same slots', async () => {
  const first = await converted(
    jsonl({ x: [1, 2], y: 1 }, { x: [3, 4], y: 2 }, { x: [1, 2, 3, 4], y: 3 }),
    { strategy: 'pack' },
  );
  const pipeline = `${first.output}/pipeline.yaml`;
  expect(shardBytes(await run(pipeline, { output: newOutput(), threads: 1 }))).toEqual(
    shardBytes(first),
  );
  const other = await run(pipeline, {
    sources: jsonl(...Array(4).fill(`{"x":[1],"y":1}`)),
    output: newOutput(),
  });
  expect(other.plan.buckets).toEqual([{ widths: [4, 2], records: 2 }]);
  const padded = await run(pipeline, { strategy: 'pad', output: newOutput() });
  expect(padded.ledger.records).toBe(3);
});

test('a packed folder is a source of its sequences', async () => {
  const rows = [2, 1, 3, 0].map((n) => ({
    n,
    m: [Array(n).fill(n), Array(n).fill(null).fill(5, 1)],
  }));
  const { output } = await converted(jsonl(...rows), { strategy: 'pack', nulls: 'fill' });
  const again = await converted(output, { strategy: 'ragged', nulls: 'fill' });
  expect(await rowsOf(again.output)).toEqual(expect.arrayContaining(rows));
  expect(again.ledger.records).toBe(4);
});

test.each([
  [
    [{ x: [1, 2, 3] }, { x: [1] }],
    { length: 2 },
    /line 1: "x" has 3 values, over the length 2\. Raise --length/,
  ],
  [
    [
      { a: [1], b: [1, 2], c: [] },
      { a: [1, 2], b: [1], c: [1] },
    ],
    {},
    /"a", "b", "c" vary apart.*--columns.*--strategy bucket/,
  ],
  [
    [
      { m: [[1]] },
      {
        m: [
          [1, 2],
          [3, 4],
        ],
      },
    ],
    {},
    /"m" varies on several axes.*--strategy bucket/,
  ],
  [[{ j: [[1], [2, 3]] }], {}, /"j" holds lists of unequal lengths/],
  [[{ y: 1 }], {}, /nothing to pack/],
])('what cannot be packed is refused with its remedy: %j', async (rows, settings, message) => {
  await expect(
    convert({ sources: jsonl(...rows), strategy: 'pack', output: newOutput(), ...settings }),
  ).rejects.toThrow(message);
});

test('a comparison goes on without pack where that is refused', async () => {
  const { plans, refused } = await compare({
    sources: jsonl({ a: [1], b: [1, 2], c: [] }, { a: [1, 2], b: [1], c: [1] }),
  });
  expect(plans.map(({ strategy }) => strategy)).toEqual(['pad', 'bucket', 'ragged']);
  expect(refused).toEqual([{ strategy: 'pack', reason: expect.stringContaining('vary apart') }]);
});

test.skipIf(lacksShared).each([
  ['wikipedia_512.csv', 3, 8_143_829, 8_144_500],
  ['wikipedia_512.csv', undefined, 8_135_727, 8_135_800],
  ['squad_1_1_384.csv', 3, 40_195, 40_250],
  ['squad_1_1_384.csv', undefined, 40_195, 40_250],
])(
  '%s with at most %s a pack comes near the published bound',
  async (file, maxSegments, bound, most) => {
    const { records, packing } = await plan({
      histogram: shared(`histograms/${file}`),
      strategy: 'pack',
      maxSegments,
    });
    expect(packing).toMatchObject({ bound, gap: records / bound - 1 });
    expect(records).toBeLessThanOrEqual(most);
  },
);
