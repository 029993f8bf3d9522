import { expect, test } from 'vitest';
import { run, type Converted } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';

const statistics = ({ transforms }: Converted) =>
  transforms!.find(({ column }) => column === 'x')!.steps[0];

test('the statistics are of real training values, and other sources get the same', async () => {
  const heldOut = jsonl({ x: [[1002, 40]] });
  const first = await converted(
    jsonl(
      { x: [[1, 10]] },
      {
        x: [
          [3, 30],
          [1, null],
          [3, null],
        ],
      },
    ),
    {
      transform: { x: 'normalize' },
      split: { test: heldOut },
      nulls: 'fill',
      padValue: -7,
    },
  );
  expect(statistics(first)).toEqual({ kind: 'normalize', mean: [2, 20], deviation: [1, 10] });
  expect((await rowsOf(first.output, { padded: true })).map(({ x }) => x)).toEqual([
    [
      [-1, -1],
      [-7, -7],
      [-7, -7],
    ],
    [
      [1, 1],
      [-1, -7],
      [1, -7],
    ],
    [
      [1000, 2],
      [-7, -7],
      [-7, -7],
    ],
  ]);
  const later = await run(`${first.output}/pipeline.yaml`, {
    sources: heldOut,
    output: newOutput(),
  });
  expect(await rowsOf(later.output)).toEqual([{ x: [[1000, 2]] }]);
});

test('large values with a small spread keep their digits', async () => {
  const { output } = await converted(jsonl({ x: 1700000000.25 }, { x: 1700000000.75 }), {
    transform: { x: 'normalize' },
  });
  expect(await rowsOf(output)).toEqual([{ x: -1 }, { x: 1 }]);
});

test('a share that is held out takes no part, even where a later step skips rows', async () => {
  const rows = Array.from({ length: 40 }, (_, at) => ({
    x: at ** 2,
    id: at,
    y: at % 7 ? 'a' : 'b',
  }));
  const result = await converted(jsonl(...rows), {
    transform: { x: 'normalize', y: { kind: 'vocab', values: ['a'] } },
    split: { train: 0.5, test: 0.5 },
    badRows: 'skip',
  });
  const training = (await rowsOf(result.output)).slice(0, 17).map(({ id }) => Number(id) ** 2);
  expect(result.ledger.rows).toMatchObject({ read: 40, skipped: 6 });
  expect(statistics(result)).toMatchObject({
    mean: [expect.closeTo(training.reduce((a, b) => a + b) / 17, 9)],
  });
  expect(shardBytes(await run(`${result.output}/pipeline.yaml`, { output: newOutput() }))).toEqual(
    shardBytes(result),
  );
});

test('rows that --nulls drop removes are not in the statistics', async () => {
  const source = jsonl({ x: 1, y: 0 }, { x: 3, y: 0 }, { x: 98, y: null });
  const dropping = await converted(source, { nulls: 'drop', transform: { x: 'normalize' } });
  expect(dropping.transforms![0].steps[0]).toMatchObject({ mean: [2] });
  const keeping = await converted(source, { nulls: 'drop', steps: ['normalize: x', 'select: x'] });
  expect(keeping.steps![0].normalize).toMatchObject({ mean: [34] });
});

test('padding that would count in the statistics is announced', async () => {
  const rows = [1, 2, 3, 6].map((length) => ({
    x: Array.from({ length: 6 }, (_, at) => (at < length ? [at + 1.5, length] : [0, 0])),
  }));
  const { notices } = await converted(jsonl(...rows), { transform: { x: 'normalize' } });
  expect(notices.join()).toMatch(/already padded: "x" with 0 on the right.*--unpad strips it/);
});
