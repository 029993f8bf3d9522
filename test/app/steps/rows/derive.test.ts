import path from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, schemaOf, shardBytes } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';

const source = () =>
  jsonl(
    { c: [1, 2, 5], k: 'A', t: ['1970-01-01T00:01', '1970-01-01T00:01:30.5Z', null], f: 0.5 },
    { c: [], k: 'A', t: [], f: null },
  );

test.each([
  ['max(c) - c', [4, 3, 0], [], 'int64 [null]'],
  ['min(max(c) - c, 3)', [3, 3, 0], [], 'int64 [null]'],
  ['max(f, 1)', 1, null, 'float32 []'],
  ['diff(c) / 2', [0, 0.5, 1.5], [], 'float32 [null]'],
  ['diff(seconds(t))', [0, 30.5, null], [], 'float32 [null]'],
  ['c > 1', [false, true, true], [], 'bool [null]'],
  ['last(c)', 5, null, 'int64 []'],
  ['count(k)', 2, 2, 'int64 []'],
  ['replace(lower(k), "^", "clips/")', 'clips/a', 'clips/a', 'string []'],
  ['9007199254740992 + len(c)', 9007199254740995n, 9007199254740992n, 'int64 []'],
  [7, 7, 7, 'int64 []'],
])('%s', async (expression, first, second, type) => {
  const steps = [{ derive: { y: expression } }];
  expect((await rowsOf(source(), { steps })).map(({ y }) => y)).toEqual([first, second]);
  expect((await schemaOf(source(), { steps })).y).toBe(type);
});

test('a name may be replaced and then used, and the pipeline repeats that', async () => {
  const steps = ['derive: {a: a * 2, b: a + 0.5}'];
  const result = await converted(jsonl({ a: 1, z: 0 }), { steps });
  expect(await rowsOf(result.output)).toEqual([{ a: 2, z: 0, b: 2.5 }]);
  const again = await run(path.join(result.output, 'pipeline.yaml'), { output: newOutput() });
  expect(shardBytes(again)).toEqual(shardBytes(result));
});

test.each([
  ['derive: {y: c * 9223372036854775807}', 'line 1: "y" would be beyond int64'],
  ['derive: {y: seconds(k)}', 'line 1: "k" holds "A", which is no ISO 8601 time'],
  ['derive: {y: nothing + 1}', 'no column "nothing"'],
  ['derive: {y: min(c, 3)}', 'put quotes around'],
  ['derive: {y: replace(k, "a", "b")}', 'put quotes around'],
  ['derive: {y: len(c), z: count(y)}', 'Use a second derive'],
])('%s is refused', async (step, message) => {
  await expect(rowsOf(source(), { steps: [step] })).rejects.toThrow(message);
});
