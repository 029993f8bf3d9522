import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plan } from '../../../../app/index.js';
import { converted, rowsOf } from '../../../support/calls.js';
import { fileOf, jsonl } from '../../../support/files.js';
import { bySplit } from '../../../support/steps.js';

const corpus = (sizes: Record<string, number>, more = (_name: string, _row: number) => ({})) =>
  jsonl(
    ...Object.entries(sizes).flatMap(([by, size]) =>
      Array.from({ length: size }, (_, row) => ({ by, id: `${by}${row}`, ...more(by, row) })),
    ),
  );
const mix = (weights: unknown, more = {}) => [{ mix: { by: 'by', weights, ...more } }];

test('each value gets its share, evenly spread, and no row repeats before all have come', async () => {
  const part = fc.tuple(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 9 }));
  await fc.assert(
    fc.asyncProperty(fc.array(part, { minLength: 1, maxLength: 4 }), async (parts) => {
      const named = (at: number) => Object.fromEntries(parts.map((own, n) => ['abcd'[n], own[at]]));
      const [sizes, weights] = [named(0), named(1)];
      const [total, weight] = [sizes, weights].map((own) =>
        Object.values(own).reduce((a, b) => a + b),
      );
      const rows = await rowsOf(corpus(sizes), { steps: mix(weights) });
      for (const [by, size] of Object.entries(sizes)) {
        const ids = rows.filter((row) => row.by === by).map(({ id }) => id);
        expect(Math.abs(ids.length - (total * weights[by]) / weight)).toBeLessThan(0.51);
        for (let start = 0; start < ids.length; start += size) {
          const epoch = ids.slice(start, start + size);
          expect(new Set(epoch).size).toBe(epoch.length);
        }
        const early = rows.slice(0, rows.length >> 1).filter((row) => row.by === by);
        expect(Math.abs(early.length - ids.length / 2)).toBeLessThanOrEqual(2);
      }
    }),
    { numRuns: 25 },
  );
});

test('only train is mixed, and the ledger has the epochs and what was left out', async () => {
  const settings = { steps: mix('equal'), split: { train: 0.5, test: 0.5 }, stratify: 'by' };
  const source = corpus({ a: 160, b: 40 });
  const result = await converted(source, settings);
  const { train, test: held } = await bySplit(result, 'id');
  expect([train, held].map((ids) => ids.filter((id) => /b/.test(id as string)).length)).toEqual([
    50, 20,
  ]);
  expect(train.filter((id) => held.includes(id))).toEqual([]);
  expect(result.ledger.steps[0]).toMatchObject({
    rowsIn: 200,
    rowsOut: 200,
    removed: { 'left-out': 30 },
    epochs: { a: 0.625, b: 2.5 },
  });
  await expect(plan({ sources: source, ...settings, maxRowsLost: 29 })).rejects.toThrow(
    'over the budget',
  );
});

test("under `of`, the weights are shares of a column's items", async () => {
  const source = corpus({ a: 200, b: 200 }, (by, row) => ({
    ids: Array((by === 'a' ? 10 : 1) + (row % 3)).fill(0),
  }));
  const rows = await rowsOf(source, { steps: mix({ a: 3, b: 1 }, { of: 'ids' }) });
  const items = (by: string) => rows.flatMap((row) => (row.by === by ? row.ids : [])).length;
  expect(items('a') / items('b')).toBeCloseTo(3, 1);
  expect(Math.abs(rows.length - 400)).toBeLessThan(10);
});

test('a mixed row keeps its place in its file', async () => {
  const sources = [jsonl({ by: 'a', x: 1 }, { by: 'a', x: 2 }), fileOf('b.csv', 'by,x\nb,3\nb,\n')];
  await expect(plan({ sources, steps: mix('equal') })).rejects.toThrow(
    /b\.csv line 3: "x" has a null/,
  );
});

test.each([
  [{ a: 1 }, 'also holds "b"'],
  [{ a: 1, b: 1, c: 1 }, 'no training row has "c"'],
  [{ a: 0, b: 0 }, 'all the weights are 0'],
  ['even', 'expected equal'],
])('the weights %j are refused', async (weights, message) => {
  await expect(rowsOf(corpus({ a: 2, b: 2 }), { steps: mix(weights) })).rejects.toThrow(message);
});
