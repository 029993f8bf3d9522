import { expect, test } from 'vitest';
import { converted, rowsOf } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';

test('what it removes is counted, is no bad row, and is outside the budgets', async () => {
  const source = jsonl({ x: [1] }, { x: [1, 2] }, { x: [1, 2, 3] });
  const { ledger } = await converted(source, {
    steps: ['filter: len(x) > 2'],
    maxRowsLost: 0,
    maxValuesLost: 0,
  });
  expect(ledger.steps).toEqual([
    { kind: 'filter', rowsIn: 3, rowsOut: 1, removed: { filtered: 2 } },
  ]);
  expect(ledger.rows).toMatchObject({ kept: 1, dropped: 0, skipped: 0 });
});

test('a filter that leaves no row is an error', async () => {
  await expect(converted(jsonl({ n: 1 }), { steps: ['filter: n > 1'] })).rejects.toThrow(
    'step 1 (filter) leaves none of its 1 row',
  );
});

test('with repeat, count gives the k-core', async () => {
  const pairs = ['a1', 'a2', 'b1', 'b2', 'c2', 'c3', 'd3', 'd4'];
  const source = jsonl(...pairs.map(([user, item]) => ({ user, item })));
  const left = async (repeat: boolean) => {
    const steps = [{ filter: { where: 'count(user) >= 2 and count(item) >= 2', repeat } }];
    return (await rowsOf(source, { steps })).map((row) => Object.values(row).join(''));
  };
  expect(await left(false)).toEqual(pairs.slice(0, 7));
  expect(await left(true)).toEqual(pairs.slice(0, 4));
});

test('count looks at all the splits', async () => {
  const split = { train: jsonl({ v: 1 }, { v: 2 }), test: jsonl({ v: 1 }, { v: 3 }) };
  const { plan } = await converted([], { split, steps: ['filter: count(v) > 1'] });
  expect(plan.splits.map(({ rows }) => rows)).toEqual([1, 1]);
});
