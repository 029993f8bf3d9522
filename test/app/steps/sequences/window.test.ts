import path from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, schemaOf } from '../../../support/calls.js';
import { fileOf, jsonl, wav } from '../../../support/files.js';

const seven = () => jsonl({ id: 'a', v: [0, 1, 2, 3, 4, 5, 6], y: [9, 8, 7, 6, 5, 4, 3] });
const windows = (settings: object, source = seven()) =>
  rowsOf(source, { steps: [{ window: settings }] });

test('windows start at each stride, and a horizon needs room after them', async () => {
  expect((await windows({ size: 3, stride: 2 })).map((row) => [row.window_start, row.v])).toEqual([
    [0, [0, 1, 2]],
    [2, [2, 3, 4]],
    [4, [4, 5, 6]],
  ]);
  expect(await windows({ size: 3, stride: 2, horizon: 1, target: 'v' })).toEqual([
    { id: 'a', v: [0, 1, 2], y: [9, 8, 7], window_start: 0, target: [3] },
    { id: 'a', v: [2, 3, 4], y: [7, 6, 5], window_start: 2, target: [5] },
  ]);
});

test('without a horizon the target is the last value, and leaves the window', async () => {
  expect(await windows({ size: 6, target: 'y' })).toEqual([
    { id: 'a', v: [0, 1, 2, 3, 4, 5], window_start: 0, target: 4 },
    { id: 'a', v: [1, 2, 3, 4, 5, 6], window_start: 1, target: 3 },
  ]);
  expect((await windows({ size: 7, target: 'id' }))[0].target).toBe('a');
  await expect(windows({ size: 2, target: 'v' }, jsonl({ v: [1, 2] }))).rejects.toThrow(
    'set horizon to 1',
  );
});

test('a short sequence is an error, unless it is kept or dropped', async () => {
  const source = jsonl({ v: [1, 2, 3, 4] }, { v: [5, 6] }, { v: [7] });
  const settings = { size: 3, target: 'v', horizon: 1 };
  await expect(windows(settings, source)).rejects.toThrow(
    'line 2: this sequence has 2 items, and a window needs 4',
  );
  expect(
    (await windows({ ...settings, short: 'keep' }, source)).map(({ v, target }) => [v, target]),
  ).toEqual([
    [[1, 2, 3], [4]],
    [[5], [6]],
  ]);
  const steps = [{ window: { ...settings, short: 'drop' } }];
  const { ledger } = await converted(source, { steps });
  expect(ledger.steps).toMatchObject([{ rowsOut: 1, removed: { short: 2 }, dropped: { rows: 2 } }]);
  await expect(converted(source, { steps, maxRowsLost: 1 })).rejects.toThrow('over the budget');
});

test('items that no window holds are counted, and budgets cover them', async () => {
  const steps = ['window: {size: 2, stride: 3}'];
  const { ledger } = await converted(seven(), { steps });
  expect(ledger.steps[0].found).toEqual({ 'items-in-no-window': 3 });
  expect(ledger.steps[0].dropped.columns[0]).toEqual({ name: 'v', read: 7, dropped: 3 });
  await expect(converted(seven(), { steps, maxValuesLost: 5 })).rejects.toThrow(
    '6 values would be lost',
  );
});

test('it fixes the axis of a sequence, and leaves a fixed list whole', async () => {
  const source = jsonl(...[1, 2].map((t) => ({ a: t, b: t / 2, profile: [1, 2] })));
  const steps = ['sequence: {static: profile}', 'stack: {into: x, columns: [a, b]}', 'window: 1'];
  expect(await schemaOf(source, { steps })).toEqual({
    x: 'float32 [1,2]',
    profile: 'int64 [2]',
    window_start: 'int64 []',
  });
});

test('among several groups, one must be chosen', async () => {
  const source = jsonl({ a: [1, 2], b: [1] }, { a: [3, 4, 5], b: [] });
  await expect(windows({ size: 2 }, source)).rejects.toThrow('"a", "b" differ in length');
  expect((await windows({ size: 2, column: 'a' }, source)).map(({ b }) => b)).toEqual([
    [1],
    [],
    [],
  ]);
});

test("a user's own column named scored is an ordinary list", async () => {
  const source = jsonl({ v: [1, 2], scored: [false, false] });
  expect(await windows({ size: 2 }, source)).toEqual([
    { v: [1, 2], scored: [false, false], window_start: 0 },
  ]);
});

test("added to an output's pipeline, it frees the shapes that were pinned", async () => {
  const { output } = await converted(jsonl({ v: [1, 2, 3] }, { v: [4, 5, 6, 7] }));
  const steps = ['holdout: {test: 1}', 'window: 2'];
  const { plan } = await run(path.join(output, 'pipeline.yaml'), { steps, output: newOutput() });
  expect(plan.columns.map(({ shape }) => shape)).toEqual([[2], []]);
  expect(plan.records).toBe(5);
});

test('clips are decoded first, and then cut', async () => {
  const rows = await windows({ size: 400, stride: 400 }, fileOf('a.wav', wav(1000)));
  expect(rows.map(({ audio }) => audio.length)).toEqual([400, 400]);
});
