import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compare, plan } from '../../../app/index.js';
import { optimalWidths } from '../../../app/plan/optimal-widths.js';
import type { Histogram } from '../../../app/profile/histogram.js';
import { fileOf, lacksShared, shared } from '../../support/files.js';

function cells(histogram: Histogram, widths: number[]): number {
  return histogram.reduce(
    (sum, [length, count]) => sum + count * (widths.find((width) => width >= length) ?? Infinity),
    0,
  );
}

function* subsets(items: number[], most: number): Generator<number[]> {
  yield [];
  if (most === 0) return;
  for (const [index, item] of items.entries()) {
    for (const rest of subsets(items.slice(index + 1), most - 1)) yield [item, ...rest];
  }
}

test('the widths equal those of a brute-force search over all widths', () => {
  const histograms = fc
    .uniqueArray(fc.tuple(fc.nat(18), fc.integer({ min: 1, max: 1000 })), {
      minLength: 1,
      maxLength: 19,
      size: 'max',
      selector: ([length]) => length,
    })
    .map((bins) => bins.toSorted((a, b) => a[0] - b[0]));
  fc.assert(
    fc.property(
      histograms,
      fc.integer({ min: 1, max: 5 }),
      fc.integer({ min: 1, max: 3 }),
      (histogram, buckets, multiple) => {
        const allowed = Array.from({ length: 18 / multiple }, (_, index) => (index + 1) * multiple);
        const choices = [...subsets(allowed, buckets)].map((widths) => ({
          widths,
          cells: cells(histogram, widths),
        }));
        const least = Math.min(...choices.map((choice) => choice.cells));
        const best = choices.filter((choice) => choice.cells === least).map(({ widths }) => widths);
        expect(best).toContainEqual(optimalWidths(histogram, buckets, multiple));
      },
    ),
    { numRuns: 300 },
  );
});

test('a histogram is planned with its counts, under every overflow', async () => {
  const histogram = fileOf('lengths.csv', '\ufefflength,count\r\n2,10\r\n4,0\r\n7,5\r\n');
  const { plans } = await compare({ histogram });
  expect(
    plans.map(({ strategy, records, widths, efficiency }) => [
      strategy,
      records,
      widths,
      efficiency,
    ]),
  ).toEqual([
    ['pad', 15, [7], 55 / 105],
    ['bucket', 15, [2, 7], 1],
    ['ragged', 15, [], 1],
    ['pack', 9, [7], 55 / 63],
  ]);
  expect((await plan({ histogram, length: 3, overflow: 'keep-end' })).ledger).toMatchObject({
    rows: { cut: 5 },
    columns: [{ cut: 20 }],
  });
  expect((await plan({ histogram, length: 3, overflow: 'split' })).records).toBe(25);
  expect((await plan({ histogram, length: 3, overflow: 'drop' })).records).toBe(10);
  await expect(plan({ histogram, length: 3 })).rejects.toThrow('line 4');
  await expect(plan({ histogram: fileOf('h.csv', 'length,count\n2,many\n') })).rejects.toThrow(
    'line 2',
  );
});

test("a histogram's columns are found by name, and a doubtful number is refused", async () => {
  const histogram = fileOf('h.csv', 'Lengths\n;Count;Length\n0;1e3;4.0\n');
  expect(await plan({ histogram })).toMatchObject({ records: 1000, widths: [4] });
  await expect(plan({ histogram: fileOf('h.csv', 'length;count\n4;2.000\n') })).rejects.toThrow(
    'line 2',
  );
});

test('a histogram may count more values than int32 does', async () => {
  const lines = Array.from({ length: 131_072 }, (_, index) => `${index + 1},1000`);
  const { widths } = await plan({ histogram: fileOf('h.csv', lines.join('\n')), buckets: 4 });
  expect(widths).toEqual([32_768, 65_536, 98_304, 131_072]);
});

describe.skipIf(lacksShared)('the published histograms', () => {
  test.each([
    ['wikipedia_512', 512, 16_279_552, '49.967', ['84.99', '92.25', '96.09'], '82.93'],
    ['squad_1_1_384', 384, 88_641, '44.801', ['83.48', '91.10', '95.59'], '72.33'],
  ])('%s', async (name, longest, records, padded, best, given) => {
    const histogram = shared(`histograms/${name}.csv`);
    const percent = async (settings: object, digits = 2) =>
      ((await plan({ histogram, ...settings })).efficiency * 100).toFixed(digits);
    expect((await plan({ histogram })).records).toBe(records);
    expect(await percent({}, 3)).toBe(padded);
    expect(await Promise.all([4, 8, 16].map((buckets) => percent({ buckets })))).toEqual(best);
    expect(await percent({ widths: [64, 128, 256, longest] })).toBe(given);
  });
});
