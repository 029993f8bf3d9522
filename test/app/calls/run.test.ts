import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DataError, run, type Converted, type Settings } from '../../../app/index.js';
import { converted, newOutput, rowsOf, shardBytes, submit } from '../../support/calls.js';
import { fileOf, folderOf, jsonl } from '../../support/files.js';

const pipelineOf = ({ output }: Converted) => path.join(output, 'pipeline.yaml');
const ones = (length: number) => Array(length).fill(1);

async function rerun(first: Converted, changes: Settings = {}): Promise<Converted> {
  const result = await run(pipelineOf(first), { output: newOutput(), ...changes });
  await submit(result.output);
  return result;
}

test('a pipeline repeats its job, splits included, and says nothing of the machine', async () => {
  const lines = (count: number) =>
    Array.from({ length: count }, (_, id) => `{"x":${JSON.stringify(ones(id % 9))}}\n`).join('');
  const folder = folderOf({ 'train.jsonl': lines(40), 'test.jsonl': lines(5) });
  const first = await converted(folder, {
    buckets: 3,
    length: 'p90',
    split: { train: 0.75, validation: 0.25 },
    seed: 5,
    threads: 1,
  });
  expect(first.plan.splits.map(({ name, rows }) => [name, rows])).toEqual([
    ['train', 30],
    ['validation', 10],
    ['test', 5],
  ]);
  const second = await rerun(first);
  expect(shardBytes(second)).toEqual(shardBytes(first));
  const text = readFileSync(pipelineOf(first), 'utf8');
  expect(readFileSync(pipelineOf(second), 'utf8')).toBe(text);
  expect(text).not.toMatch(/engine|device|threads/);
  expect(shardBytes(await run(pipelineOf(first), { overwrite: true }))).toEqual(shardBytes(second));
});

test('training files stay training files, whatever their own names say', async () => {
  const row = '{"x":[1]}\n';
  const folder = folderOf({ 'train/dev.jsonl': row, 'train/test.jsonl': row, 'test/a.jsonl': row });
  const first = await converted(folder);
  expect(first.plan.splits.map(({ rows }) => rows)).toEqual([2, 1]);
  expect(shardBytes(await rerun(first))).toEqual(shardBytes(first));
  expect((await rerun(first, { sources: folder, splitByName: false })).plan.splits).toHaveLength(1);
});

test("other sources get the pipeline's dtypes, shapes and widths", async () => {
  const first = await converted(
    jsonl(
      { x: [0.5, 1, 2], m: [[1], [2]], n: null },
      {
        x: [1],
        m: [
          [1, 2],
          [3, 4],
        ],
        n: 'a',
      },
    ),
    { nulls: 'fill' },
  );
  const next = await rerun(first, {
    sources: fileOf('next.csv', 'n,extra,m,x\n7,1,"[[5],[6]]",[3]\n'),
  });
  expect(next.schema).toEqual(first.schema);
  expect(next.storage).toEqual(first.storage);
  expect(await rowsOf(next.output, { padded: true })).toEqual([
    {
      x: [3, 0, 0],
      m: [
        [5, 0],
        [6, 0],
      ],
      n: '7',
    },
  ]);
  expect(next.notices).toContainEqual(expect.stringContaining('"extra"'));
});

test.each([
  [{ x: ones(4), m: [[1], [2]] }, /line 1: "x" has 4 values, over the length 2/],
  [{ x: [1], m: [[1]] }, /line 1: "m" has length 1 on axis 0, where the pipeline has 2/],
  [{ x: [1], m: [[1], [2, 3]] }, /line 1: "m" holds lists of unequal lengths/],
  [{ x: [1.5], m: [[1], [2]] }, /line 1: "x" holds 1.5, which does not fit int64/],
  [{ x: 1, m: [[1], [2]] }, /line 1: "x" holds 1, where the pipeline has lists/],
  [{ x: [1] }, /no column "m"/],
])('data that departs from the pipeline is a fault: %j', async (row, message) => {
  const first = await converted(
    jsonl(
      {
        x: [1],
        m: [
          [1, 2],
          [3, 4],
        ],
      },
      { x: [1, 2], m: [[1], [2]] },
    ),
  );
  const attempt = rerun(first, { sources: jsonl(row) });
  await expect(attempt).rejects.toThrow(message);
  await expect(attempt).rejects.toThrow(DataError);
});

test("a row too long for its bucket's other axis moves to a bucket that holds it", async () => {
  const first = await converted(jsonl({ a: ones(2), b: ones(1) }, { a: ones(9), b: ones(4) }), {
    buckets: 2,
    bucketBy: 'a',
  });
  const next = await rerun(first, { sources: jsonl({ a: ones(1), b: ones(3) }) });
  expect(next.plan.buckets).toEqual([
    { widths: [2, 1], records: 0 },
    { widths: [9, 4], records: 1 },
  ]);
});

test('a flag replaces its setting, with what depended on it', async () => {
  const first = await converted(
    jsonl({ a: ones(1), b: ones(2) }, { a: ones(5), b: ones(1) }, { a: ones(9), b: ones(3) }),
    { buckets: 3 },
  );
  expect((await rerun(first, { buckets: 2 })).plan.widths).toHaveLength(2);
  expect((await rerun(first, { strategy: 'ragged' })).plan.efficiency).toBe(1);
  expect((await rerun(first, { columns: ['b'] })).schema).toHaveLength(1);
});

test('a flag implies under run what it does under convert', async () => {
  const first = await converted(jsonl({ x: ones(1) }, { x: ones(5) }));
  expect((await rerun(first, { length: 'p50' })).plan).toMatchObject({
    overflow: 'keep-start',
    widths: [1],
  });
  expect((await rerun(first, { buckets: 2 })).plan).toMatchObject({
    strategy: 'bucket',
    widths: [1, 5],
  });
});

test("a share cannot take the place of a split's files", async () => {
  const first = await converted(folderOf({ 'train.jsonl': '{"x":1}', 'test.jsonl': '{"x":2}' }));
  await expect(rerun(first, { split: { train: 0.5, test: 0.5 } })).rejects.toThrow(
    'test files of its own',
  );
});

test('lines of lists stay lists when they happen to be equally long', async () => {
  const first = await converted(fileOf('a.csv', '1,2,3\n4,5\n'));
  const next = await rerun(first, { sources: fileOf('b.csv', '1,2\n4,5\n') });
  expect(await rowsOf(next.output)).toEqual([{ column0: [1, 2] }, { column0: [4, 5] }]);
});

test("a pipeline's strings stay strings in a table, however they look", async () => {
  const first = await converted(jsonl({ a: 'x', b: 'y' }));
  const next = await rerun(first, { sources: fileOf('b.csv', 'a,b\n[1],\n') });
  expect(await rowsOf(next.output)).toEqual([{ a: '[1]', b: '' }]);
});

test('rows that were skipped are skipped again, in one file or several', async () => {
  const good = '{"n":[0.5],"s":["a"],"b":true}';
  const bad = [
    '{"n":["5"],"s":["a"],"b":true}',
    '{"n":[1],"s":[7],"b":true}',
    '{"n":[true],"s":["a"],"b":true}',
    '{"n":[1],"s":["a"],"b":1}',
    '{"n":[0.5,9007199254740993],"s":["a"],"b":true}',
    '{"n":[1],"s":["a"],"b":true,"only here":[1,"a"]}',
  ];
  const table = fileOf('a.csv', 'n,s,b\n[1],x,True\n"[\'5\']",y,True\n[2],[3],False\n');
  const wide = '{"n":[1e300],"s":["a"],"b":true}';
  for (const [sources, skipped] of [
    [jsonl(good, wide, ...bad), 6],
    [[good, wide, ...bad].map((line) => jsonl(line)), 6],
    [table, 2],
  ] as const) {
    const first = await converted(sources, { badRows: 'skip' });
    const second = await rerun(first);
    expect([first.ledger.rows.skipped, second.ledger.rows.skipped]).toEqual([skipped, skipped]);
    expect(shardBytes(second)).toEqual(shardBytes(first));
  }
});

test('a pipeline written by hand has paths relative to itself', async () => {
  const folder = folderOf({
    'data/a.jsonl': '{"x":[1,2,3]}\n{"x":[]}\n',
    'job/p.yaml':
      'sources: ../data/*.jsonl\noutput: out\nlength: 2\noverflow: keep-end\npad-value: -1\n',
  });
  const { output } = await run(path.join(folder, 'job/p.yaml'));
  await submit(output);
  expect(output).toBe(path.join(folder, 'job/out'));
  expect(await rowsOf(output, { padded: true })).toEqual([{ x: [2, 3] }, { x: [-1, -1] }]);
});

test('another length plans the buckets anew', async () => {
  const source = jsonl({ x: [1] }, { x: [1, 2] }, { x: [1, 2, 3, 4, 5, 6] });
  const { output } = await converted(source, { buckets: 2, length: 3, overflow: 'keep-start' });
  const { plan, ledger } = await run(`${output}/pipeline.yaml`, {
    length: 'max',
    output: newOutput(),
  });
  expect([plan.widths, ledger.rows.cut]).toEqual([[2, 6], 0]);
});
