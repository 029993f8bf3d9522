import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { profile, run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, schemaOf, shardBytes } from '../../../support/calls.js';
import { fileOf, folderOf, jsonl } from '../../../support/files.js';
import { bySplit } from '../../../support/steps.js';

const csv = (...lines: string[]) => fileOf('events.csv', `${lines.join('\n')}\n`);
const byTime = ['sequence: {by: user, order: time}'];
const itemsOf = async (source: string, steps = byTime) =>
  (await rowsOf(source, { steps })).map(({ item }) => item);

test('times that float32 cannot tell apart are sorted, and ties keep their order', async () => {
  const source = csv('user,time,item', '1,1000000.02,7', '1,1000000.01,9', '1,1000000.01,3');
  expect(await itemsOf(source)).toEqual([[9, 3, 7]]);
});

test('any numbers sort exactly, under keys in order of first appearance', async () => {
  const times = fc.oneof(
    fc.array(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }), { minLength: 1 }),
    fc.array(fc.bigInt({ min: 2n ** 53n, max: 2n ** 53n + 3n }), { minLength: 1 }),
    fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: 1 }),
    fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 1, size: 'medium' }),
  );
  await fc.assert(
    fc.asyncProperty(times, fc.infiniteStream(fc.nat(3)), async (all, users) => {
      const events = all.map((time, item) => ({ user: users.next().value, time, item }));
      const text = (time) =>
        typeof time === 'number' && !Number.isSafeInteger(time) ? time.toExponential() : time;
      const source = csv(
        'user,time,item',
        ...events.map((own) => `${own.user},${text(own.time)},${own.item}`),
      );
      const expected = [...new Set(events.map(({ user }) => user))].map((user) =>
        events
          .filter((own) => own.user === user)
          .toSorted((a, b) => Number(a.time > b.time) - Number(a.time < b.time))
          .map(({ item }) => item),
      );
      expect(await itemsOf(source)).toEqual(expected);
    }),
    { numRuns: 40 },
  );
});

test('times are instants, whatever their zones and forms', async () => {
  const rising = [
    '1969-12-31 23:59:59.5',
    '2024-02',
    '2024-02-29',
    '2024-03-01T05:00+06:00',
    '2024-02-29 23:00:00.000000001 UTC',
    '20240229T233000Z',
    '2024-02-29T19:00:00-0500',
    '2024-03-01 0:00:01',
  ];
  const lines = rising.map((time, item) => `1,${time},${item}`).toReversed();
  expect(await itemsOf(csv('user,time,item', ...lines))).toEqual([[...rising.keys()]]);
});

test.each(['03/04/2024', '2023-02-29', '2024-01-01T25:00', '2024-01-01 10:00 EST', 'soon'])(
  '%s is no time',
  async (time) => {
    await expect(itemsOf(csv('user,time,item', '1,2024-01-01,1', `1,${time},2`))).rejects.toThrow(
      `line 3: "time" holds "${time}"`,
    );
  },
);

test('several keys, several orders, static columns and lists', async () => {
  const source = jsonl(
    { a: 'x', b: 'yz', day: 2, hour: '01:00', age: 30, tags: [1] },
    { a: 'xy', b: 'z', day: 1, hour: '09:00', age: 40, tags: [] },
    { a: 'x', b: 'yz', day: 1, hour: '23:00', age: 30, tags: [2, 3] },
    { a: 'x', b: 'yz', day: 1, hour: '07:30', age: 30, tags: null },
  );
  const steps = [
    'sequence: {by: [a, b], order: [day, hour], static: age}',
    'select: [a, age, tags]',
  ];
  expect(await rowsOf(source, { steps })).toEqual([
    { a: 'x', age: 30, tags: [null, [2, 3], [1]] },
    { a: 'xy', age: 40, tags: [[]] },
  ]);
});

test('a static column that varies is an error with both places', async () => {
  const source = csv('user,age,item', '1,30,5', '2,40,6', '1,31,7');
  await expect(
    rowsOf(source, { steps: ['sequence: {by: user, static: age}'], badRows: 'skip' }),
  ).rejects.toThrow(/line 4: "age" is 31, but 30 at .*line 2/);
});

test('a missing key or time is a bad row, and an empty cell is missing too', async () => {
  const source = csv('user,time,item', 'a,1,1', ',2,2', 'a,,3', 'a,NaN,4', 'a,0,5');
  await expect(itemsOf(source)).rejects.toThrow('line 3: "user" is empty.');
  const { ledger, output } = await converted(source, { steps: byTime, badRows: 'skip' });
  expect(ledger.steps).toEqual([
    { kind: 'sequence', rowsIn: 5, rowsOut: 1, removed: { skipped: 3 } },
  ]);
  expect((await rowsOf(output))[0].item).toEqual([5, 1]);
  expect(await itemsOf(jsonl({ user: '', time: 1, item: 1 }))).toEqual([[1]]);
});

test('a key gives one sequence over the files of a split, and one in each split', async () => {
  const folder = folderOf({
    'train-0.csv': 'user,time,item\n7,3,30\n',
    'train-1.csv': 'user,time,item\n7,1,10\n',
    'test.csv': 'user,time,item\n7,2,20\n',
  });
  const result = await converted(folder, { steps: byTime, strategy: 'ragged' });
  expect((await rowsOf(result.output)).map(({ item }) => item)).toEqual([[10, 30], [20]]);
  expect(result.plan.splits.map(({ name }) => name)).toEqual(['train', 'test']);
});

test('shares are of sequences, and one sequence cannot be shared', async () => {
  const source = csv('user,item', ...Array.from({ length: 50 }, (_, at) => `${at % 10},${at}`));
  const split = { train: 0.8, test: 0.2 };
  const { train, test: held } = await bySplit(
    await converted(source, { steps: ['sequence: user'], split }),
    'user',
  );
  expect([train.length, held.length, new Set([...train, ...held]).size]).toEqual([8, 2, 10]);
  const { notices } = await profile({ sources: source, steps: ['sequence: {}'], split });
  expect(notices.join()).toContain('holdout');
});

test('its axis varies even where all the rows agree, so its pipeline takes other lengths', async () => {
  const steps = ['sequence: user', 'derive: {twice: item * 2}', 'vocab: item'];
  const source = csv('user,item', '1,5', '1,6', '2,5', '2,5');
  expect(await schemaOf(source, { steps })).toEqual({
    user: 'int64 []',
    item: 'int64 [null]',
    twice: 'int64 [null]',
  });
  const first = await converted(source, { steps });
  const pipeline = path.join(first.output, 'pipeline.yaml');
  expect(shardBytes(await run(pipeline, { output: newOutput() }))).toEqual(shardBytes(first));
  const other = await run(pipeline, { sources: csv('user,item', '3,6'), output: newOutput() });
  expect(await rowsOf(other.output)).toEqual([{ user: 3, item: [3], twice: [12] }]);
});

test('a sequence past the limit on a row is refused, with its place', async () => {
  const text = 'x'.repeat(2 ** 16);
  const source = jsonl(
    { user: 1, text: 'a', n: [1] },
    { user: 2, text, n: [...Array(4200).keys()] },
  );
  await expect(rowsOf(source, { steps: ['explode: n', 'sequence: user'] })).rejects.toThrow(
    /line 2, item 1: the sequence that starts here takes .* over the limit of 256 MiB/,
  );
});

test('keys that never repeat get a notice', async () => {
  const { notices } = await profile({
    sources: csv('id,v', '1,5', '2,6'),
    steps: ['sequence: id'],
  });
  expect(notices.join()).toContain('every sequence has one item');
});

test("the manual's way to rewrite dates makes them times", async () => {
  const date = String.raw`replace(time, "(\d\d)/(\d\d)/(\d{4})", "\3-\2-\1")`;
  const source = csv('user,time,item', '1,01/04/2024,1', '1,30/03/2024,2');
  expect(await itemsOf(source, [{ derive: { time: date } }, ...byTime])).toEqual([[2, 1]]);
});
