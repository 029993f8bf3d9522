import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { solverFor } from '../../../app/engines/solver.js';
import { exportPlan, plan, run } from '../../../app/index.js';
import { pairOfSize, sizeOfPair, type Pair } from '../../../app/plan/packing/pair-stock.js';
import { packPairs } from '../../../app/plan/packing/pairs.js';
import { packsOf } from '../../../app/plan/packing/pattern.js';
import { HistogramBuilder } from '../../../app/profile/histogram.js';
import { mix } from '../../../app/profile/mix.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../support/calls.js';
import { jsonl } from '../../support/files.js';

const solver = await solverFor('pack');

function packed(pairs: Pair[], widths: Pair, segments = Infinity) {
  const builder = new HistogramBuilder();
  for (const [first, second] of pairs) builder.add(sizeOfPair(first, second, widths), 1);
  return packPairs(builder.build(), widths, segments, solver);
}

const fits = (pack: Pair[], widths: Pair, segments: number) =>
  pack.length <= segments &&
  widths.every((width, group) => pack.reduce((sum, own) => sum + own[group], 0) <= width);

/** By trying every way. */
function fewestPacks(
  [first, ...rest]: Pair[],
  widths: Pair,
  segments: number,
  packs: Pair[][] = [],
): number {
  if (!first) return packs.length;
  return Math.min(
    ...[...packs, []].map((own, at) =>
      fits([...own, first], widths, segments)
        ? fewestPacks(rest, widths, segments, packs.toSpliced(at, 1, [...own, first]))
        : Infinity,
    ),
  );
}

test('every sequence is packed once, every pack fits, and the bound is true', () => {
  const pair = fc.tuple(fc.nat(12), fc.nat(7));
  const pairs = fc.array(pair, { minLength: 1, maxLength: 7, size: 'max' });
  fc.assert(
    fc.property(pairs, fc.constantFrom(1, 2, 3, Infinity), (all, segments) => {
      const { patterns, bound } = packed(all, [12, 7], segments);
      const packs = patterns.flatMap(({ packs: count, lengths }): Pair[][] =>
        Array(count).fill(
          lengths.flatMap(([size, each]) => Array(each).fill(pairOfSize(size, [12, 7]))),
        ),
      );
      expect(packs.flat().map(String).toSorted()).toEqual(all.map(String).toSorted());
      expect(packs.filter((own) => !fits(own, [12, 7], segments))).toEqual([]);
      expect(bound).toBeLessThanOrEqual(fewestPacks(all, [12, 7], segments));
    }),
    { numRuns: 150 },
  );
});

test.each<[string, Pair, (a: number, b: number) => Pair]>([
  ['translations', [128, 128], (a, b) => [5 + 60 * a * a, (5 + 60 * a * a) * (0.8 + 0.5 * b)]],
  ['instructions', [256, 64], (a, b) => [10 + 200 * a * a, 1 + 40 * b * b]],
])('%s take fewer packs than by first fit, within 1% of the bound', (_, widths, lengthsOf) => {
  const pairs = Array.from({ length: 1500 }, (_item, at) =>
    lengthsOf(mix(1, at) / 2 ** 32, mix(2, at) / 2 ** 32).map(Math.round),
  ) as unknown as Pair[];
  const firstFit: Pair[][] = [];
  for (const pair of pairs)
    if (!firstFit.find((own) => fits([...own, pair], widths, Infinity))?.push(pair))
      firstFit.push([pair]);
  const { patterns, bound } = packed(pairs, widths);
  expect(packsOf(patterns)).toBeLessThan(firstFit.length);
  expect(packsOf(patterns)).toBeLessThanOrEqual(bound * 1.01);
});

const ROWS = [
  { en: [1, 1, 1], de: [1], tags: [5], id: 1 },
  { en: [2], de: [2, 2], tags: null, id: 2 },
  { en: [3, 3, 3, 3], de: [3, 3, 3], tags: [7, 7, 7], id: 3 },
  { en: [], de: [4], tags: [8], id: 4 },
];
const SETTINGS = { strategy: 'pack', length: { en: 4, de: 4 }, nulls: 'fill' } as const;

test.each([
  {},
  { padSide: 'left', store: 'compact' },
  { length: { en: 6, de: 3 }, maxSegments: 2 },
] as const)('under %j, the rows come back whole, and the pipeline repeats', async (settings) => {
  const result = await converted(jsonl(...ROWS), { ...SETTINGS, ...settings });
  const rows = (await rowsOf(result.output)).toSorted((a, b) => Number(a.id) - Number(b.id));
  expect(rows).toEqual(ROWS.with(1, { ...ROWS[1], tags: [null, null] }));
  expect(result.plan.packing).toMatchObject({ bound: result.plan.records, gap: 0 });
  const again = await run(path.join(result.output, 'pipeline.yaml'), { output: newOutput() });
  expect(shardBytes(again)).toEqual(shardBytes(result));
});

test('a group that is mostly padding beside a full one gets a notice', async () => {
  const { notices } = await plan({
    sources: jsonl(...ROWS),
    ...SETTINGS,
    length: { en: 4, de: 40 },
  });
  expect(notices.join()).toContain('100.00% full in "en", but only 8.75% in "de"');
});

test('the export that packs by itself refuses two groups by name', async () => {
  const { output } = await converted(jsonl(...ROWS), SETTINGS);
  await expect(exportPlan('tf-data', output)).rejects.toThrow('packs only one group');
  expect((await exportPlan('report', output)).text.match(/<svg class="packs"/g)).toHaveLength(2);
});
