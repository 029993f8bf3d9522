import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { profile, run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';
import { bySplit } from '../../../support/steps.js';

const [T, F] = [true, false];
const held = (source: string, settings: object, ...more: string[]) =>
  rowsOf(source, { steps: [{ holdout: settings }, ...more] });

test('each split has the sequence up to its end, and a short one stays in train', async () => {
  const source = jsonl({ user: 1, v: [1, 2, 3, 4] }, { user: 2, v: [5, 6] });
  const result = await converted(source, { steps: ['holdout: {validation: 1, test: 1}'] });
  expect(await bySplit(result, 'user')).toEqual({ train: [1, 2], validation: [1], test: [1] });
  expect(await rowsOf(result.output)).toEqual([
    { user: 1, v: [1, 2], scored: [T, T] },
    { user: 2, v: [5, 6], scored: [T, T] },
    { user: 1, v: [1, 2, 3], scored: [F, F, T] },
    { user: 1, v: [1, 2, 3, 4], scored: [F, F, F, T] },
  ]);
  expect(result.notices.join()).toContain('left 1 sequence whole in train');
  const again = await run(path.join(result.output, 'pipeline.yaml'), { output: newOutput() });
  expect(shardBytes(again)).toEqual(shardBytes(result));
});

test('a share is rounded down, and a split with no item gets no row', async () => {
  const source = jsonl({ v: [...Array(10).keys()] }, { v: [1, 2, 3] });
  const rows = await held(source, { test: '29%' });
  expect(rows.map(({ scored }) => scored.map(Number).join(''))).toEqual([
    '11111111',
    '111',
    '0000000011',
  ]);
});

test('by time, a split starts with the first item at or after its instant', async () => {
  const source = jsonl(
    { t: ['2024-01-01T23:59:59.999Z', '2024-01-02T01:00+01:00', '2024-01-03'], v: [1, 2, 3] },
    { t: ['2024-01-04'], v: [4] },
  );
  const rows = await held(
    source,
    { by: 't', validation: '2024-01-02', test: '2024-01-03' },
    'select: [v, scored]',
  );
  expect(rows).toEqual([
    { v: [1], scored: [T] },
    { v: [1, 2], scored: [F, T] },
    { v: [1, 2, 3], scored: [F, F, T] },
    { v: [4], scored: [T] },
  ]);
});

test('rows with one time each go whole to one split', async () => {
  const source = jsonl({ t: '9007199254740992', v: 1 }, { t: '9007199254740993', v: 2 });
  const steps = ['holdout: {by: t, test: 9007199254740993}'];
  const result = await converted(source, { steps, dtype: { t: 'int64' } });
  expect(await bySplit(result, 'v')).toEqual({ train: [1], test: [2] });
  expect(result.plan.columns.map(({ name }) => name)).toEqual(['t', 'v']);
});

test('only windows whose targets are all scored are made', async () => {
  const source = jsonl({ v: [0, 1, 2, 3, 4, 5, 6] });
  const rows = await held(source, { test: 3 }, 'window: {size: 2, target: v, horizon: 2}');
  expect(rows).toEqual([
    { v: [0, 1], window_start: 0, target: [2, 3] },
    { v: [2, 3], window_start: 2, target: [4, 5] },
    { v: [3, 4], window_start: 3, target: [5, 6] },
  ]);
  await expect(held(source, { test: 3 }, 'select: v', 'window: 2')).rejects.toThrow(
    'it needs the list "scored"',
  );
});

test('a split with files of its own stays whole', async () => {
  const split = { train: jsonl({ v: [1, 2] }), test: jsonl({ v: [3, 4] }) };
  const rows = await rowsOf([], { split, steps: ['holdout: {validation: 1}'] });
  expect(rows.map(({ scored }) => scored)).toEqual([[T], [T, T], [F, T]]);
  await expect(rowsOf([], { split, steps: ['holdout: {test: 1}'] })).rejects.toThrow(
    'there is a split test already',
  );
});

test.each([
  [{ by: 't', test: 2 }, 'line 2: "t" goes back in time at item 2'],
  [{ by: 't', test: '2024-01-01' }, 'In seconds since 1970, 2024-01-01 is 1704067200'],
  [{ by: 't', test: '20%' }, 'leave out by'],
  [{ by: 't', validation: 3, test: 2 }, 'validation must start before test'],
  [{ test: '2024-01-01' }, 'name the column of times under by'],
  [{}, 'it needs validation or test'],
])('%j is refused', async (settings, message) => {
  await expect(held(jsonl({ t: [1, 2] }, { t: [3, 1, 4] }), settings)).rejects.toThrow(message);
});

test('it takes the place of shares, and says when it leaks or holds nothing out', async () => {
  const sources = jsonl({ t: [1, 2], v: [7, 8] });
  const steps = ['vocab: v', 'holdout: {by: t, test: 9}'];
  await expect(rowsOf(sources, { steps, split: { train: 0.5, test: 0.5 } })).rejects.toThrow(
    'Remove one of the two',
  );
  const notices = (await profile({ sources, steps })).notices.join();
  expect(notices).toContain(
    'step 1 (vocab) learns from the items that step 2 (holdout) then holds out',
  );
  expect(notices).toContain('leaves no item for test');
});

test('what was learned is learned again when the pipeline holds out more', async () => {
  const source = jsonl({ v: [null, 2, 4, 60, 100] });
  const first = await converted(source, { steps: ['holdout: {test: 1}', 'fill: v'] });
  expect((await rowsOf(first.output))[0].v).toEqual([22, 2, 4, 60]);
  const pipeline = path.join(first.output, 'pipeline.yaml');
  writeFileSync(pipeline, readFileSync(pipeline, 'utf8').replace(/^( +)test: 1$/m, '$1test: 2'));
  const second = await run(pipeline, { output: newOutput() });
  expect((await rowsOf(second.output))[0].v).toEqual([3, 2, 4]);
});
