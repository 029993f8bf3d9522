import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryRows } from '../../../support/arbitrary.js';
import { converted, rowsOf } from '../../../support/calls.js';
import { jsonl, manyLines } from '../../../support/files.js';

const kept = async (columns: string, ...rows: unknown[]) =>
  (await rowsOf(jsonl(...rows), { steps: ['origin: {row: n}', `dedupe: ${columns}`] })).map(
    ({ n }) => n,
  );

test('it keeps the first of equal rows, whatever their shapes and nulls', async () => {
  await fc.assert(
    fc.asyncProperty(arbitraryRows, async (rows) => {
      const source = jsonl(...rows, ...rows.toReversed());
      const texts = (await rowsOf(source)).map((row) => JSON.stringify(row));
      const found = await rowsOf(source, { steps: ['dedupe'] });
      expect(found.map((row) => JSON.stringify(row))).toEqual([...new Set(texts)]);
    }),
    { numRuns: 30 },
  );
});

test('it compares values, and not their spelling', async () => {
  const lines = ['1', '1.0', '1e0', '0', '-0.0', 'NaN', 'NaN', 'null', 'null'];
  expect(await kept('v', ...lines.map((value) => `{"v":${value}}`))).toEqual([0, 3, 5, 7]);
  expect(await kept('v', '{"v":"é"}', '{"v":"\\u00e9"}', { v: '' }, { v: null })).toEqual([
    0, 2, 3,
  ]);
});

test('rows that differ only in a last digit, or in where their parts end, all stay', async () => {
  expect(await kept('v', '{"v":9007199254740992}', '{"v":9007199254740993}')).toEqual([0, 1]);
  expect(await kept('v', { v: 0.1 }, { v: 0.100000001 })).toEqual([0, 1]);
  expect(await kept('[a, b]', { a: 'ab', b: 'c' }, { a: 'a', b: 'bc' })).toEqual([0, 1]);
  expect(await kept('v', { v: [[1], [2]] }, { v: [[1, 2], []] }, { v: [[1, 2]] })).toEqual([
    0, 1, 2,
  ]);
});

test('an integer equals a float that a much later row holds', async () => {
  const { text, count } = manyLines(`{"v":1,"filler":"${'x'.repeat(1000)}"}`);
  expect(await kept('v', text, { v: 0.5 }, '{"v":1.0}')).toEqual([0, count]);
});

test('each split keeps its own first, and held-out rows that are in train are counted', async () => {
  const split = {
    train: jsonl({ t: 'a' }, { t: 'b' }, { t: 'a' }),
    test: jsonl({ t: 'a' }, { t: 'c' }, { t: 'a' }),
  };
  const { plan, ledger, notices } = await converted([], { split, steps: ['dedupe: t'] });
  expect(plan.splits.map(({ rows }) => rows)).toEqual([2, 2]);
  expect(ledger.steps).toEqual([
    {
      kind: 'dedupe',
      rowsIn: 6,
      rowsOut: 4,
      removed: { duplicate: 2 },
      found: { 'also-in-train': 1 },
    },
  ]);
  expect(notices.join()).toContain('test has 1 row whose values also occur in train');
});
