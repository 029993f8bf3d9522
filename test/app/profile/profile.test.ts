import { expect, test } from 'vitest';
import { profile } from '../../../app/index.js';
import { percentileOf, type Histogram } from '../../../app/profile/histogram.js';
import { schemaOf } from '../../support/calls.js';
import { jsonl } from '../../support/files.js';

test('null, empty and a null inside are three counts', async () => {
  const { columns } = await profile({
    sources: jsonl({ x: [8, 9] }, { x: [] }, { x: null }, { x: [8, null, 9] }),
  });
  expect(columns[0]).toMatchObject({ values: 4, emptyLists: 1, nullLists: 1, nullValues: 1 });
  expect(columns[0].lengths[0].histogram).toEqual([
    [0, 1],
    [2, 1],
    [3, 1],
  ]);
});

test('an empty outer list does not make the inner axis vary', async () => {
  expect(
    await schemaOf(
      jsonl(
        { m: [] },
        {
          m: [
            [1, 2, 3],
            [4, 5, 6],
          ],
        },
      ),
    ),
  ).toEqual({ m: 'int64 [null,3]' });
});

test('a matrix is rectangular, and a list of unequal lists jagged', async () => {
  const { columns } = await profile({
    sources: jsonl({ m: [[1], [2]], j: [[1], [2, 3]] }, { m: [[1, 2]], j: [[1]] }),
  });
  expect(columns.map(({ lengths }) => lengths.map(({ jagged }) => jagged))).toEqual([
    [false, false],
    [false, true],
  ]);
});

test('a group agrees in every row, not only in its histogram', async () => {
  const sources = jsonl(
    { a: [1], b: [[1], [2], [3]], c: [1, 2], d: [5] },
    {
      a: [1, 2],
      b: [
        [1, 2],
        [3, 4],
        [5, 6],
      ],
      c: [1],
      d: [5, 6],
    },
  );
  expect((await profile({ sources })).groups).toEqual([['a', 'b', 'd']]);
});

test('a percentile is the least length that holds that share whole', () => {
  const histogram: Histogram = Array.from({ length: 100 }, (_, index) => [index + 1, 1]);
  expect([1, 7, 50, 99, 99.5, 100].map((percent) => percentileOf(histogram, percent))).toEqual([
    1, 7, 50, 99, 100, 100,
  ]);
});
