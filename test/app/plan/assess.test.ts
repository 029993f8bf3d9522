import { expect, test } from 'vitest';
import { toDraft } from '../../../app/config/draft.js';
import { plan } from '../../../app/index.js';
import { assess } from '../../../app/plan/assess.js';
import { readHistogram } from '../../../app/sources/histogram-file.js';
import { fileOf } from '../../support/files.js';

function fileFor(counts: [length: number, count: number][]): string {
  return fileOf('lengths.csv', counts.map((pair) => `${pair.join()}\n`).join(''));
}

async function assessed(file: string, settings = {}) {
  return assess(await readHistogram(file), { ...toDraft(settings), histogram: true }, new Map());
}

test.each<[string, [number, number][], object, string]>([
  ['pad', [[7, 500]], {}, 'The rows fit one shape with no padding at all.'],
  [
    'pad',
    [
      [9, 500],
      [10, 500],
    ],
    {},
    'Only 5% is padding, and one shape suits every model.',
  ],
  [
    'pad',
    [
      [1, 10],
      [100, 10],
    ],
    {},
    '20 records would not fill the batches of 2 buckets.',
  ],
  [
    'pad',
    [
      [1, 500],
      [100, 500],
    ],
    { widths: [99, 100] },
    'Buckets would still be 49% padding, against 50% for one shape.',
  ],
  [
    'bucket',
    [
      [10, 500],
      [100, 500],
    ],
    {},
    '2 shapes bring the padding down from 45% to 0%.',
  ],
  [
    'ragged',
    [
      [1, 900],
      [100, 100],
    ],
    { multipleOf: 64 },
    'Even in buckets, 85% is padding. Ragged has none, if your model takes it.',
  ],
])('it recommends %s for %j', async (strategy, counts, settings, reason) => {
  expect((await assessed(fileFor(counts), settings)).recommendation).toEqual({ strategy, reason });
});

test('each point of the curve is the waste of that many buckets, and it marks where they stop paying', async () => {
  const histogram = fileFor(Array.from({ length: 100 }, (_, at) => [at + 1, 10]));
  const settings = { length: 90, overflow: 'split', multipleOf: 2 } as const;
  const { wastes, enough } = (await assessed(histogram, settings)).curve!;
  expect(wastes).toHaveLength(16);
  for (const [at, waste] of wastes.entries())
    expect(1 - waste).toBeCloseTo(
      (await plan({ histogram, ...settings, buckets: at + 1 })).efficiency,
      12,
    );
  expect(wastes[enough - 2] - wastes[enough - 1]).toBeGreaterThanOrEqual(0.02);
  expect(wastes[enough - 1] - wastes[enough]).toBeLessThan(0.02);
});

test('a fault of one strategy leaves the others', async () => {
  const { outcomes } = await assessed(
    fileFor([
      [5, 1],
      [9, 1],
    ]),
    { widths: [6] },
  );
  expect(outcomes.bucket.problem!.message).toMatch(
    /line 2: "sequence" has 9 values, over the length 6/,
  );
  expect(outcomes.pad.plan!.widths).toEqual([9]);
});
