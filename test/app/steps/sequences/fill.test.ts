import path from 'node:path';
import { expect, test } from 'vitest';
import { readManifest } from '../../../../app/folder/read-manifest.js';
import { profile, run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, schemaOf } from '../../../support/calls.js';
import { fileOf, jsonl } from '../../../support/files.js';

const [T, F] = [true, false];
const filled = (source: string, filler: unknown) =>
  rowsOf(source, { steps: [{ fill: { column: 'x', with: filler } }] });

test('nothing crosses sequences, and the mean is of observed values', async () => {
  const source = jsonl({ x: [2, null, 8] }, { x: [null, 5] });
  expect(await filled(source, 'forward')).toEqual([
    { x: [2, 2, 8], x_valid: [T, F, T] },
    { x: [5, 5], x_valid: [F, T] },
  ]);
  expect((await filled(source, 'mean'))[0].x).toEqual([2, 5, 8]);
});

test('each feature has its own mean, NaN is a gap, and so is a whole item', async () => {
  const source = jsonl('{"x": [[null, 1], [4, NaN], null, [2, 3]]}', { x: [] });
  expect(await filled(source, 'forward')).toEqual([
    {
      x: [
        [3, 1],
        [4, 1],
        [4, 1],
        [2, 3],
      ],
      x_valid: [
        [F, T],
        [T, F],
        [F, F],
        [T, T],
      ],
    },
    { x: [], x_valid: [] },
  ]);
});

test('integers stay exact under a whole number, and are refused where a float would change them', async () => {
  const source = jsonl('{"x": [9007199254740993, null]}');
  expect((await filled(source, -1))[0].x).toEqual([9007199254740993n, -1]);
  await expect(filled(source, 'forward')).rejects.toThrow('no float holds exactly');
  expect(
    await schemaOf(jsonl({ x: 1 }, { x: null }), { steps: ['fill: {column: x, with: 0.5}'] }),
  ).toEqual({
    x: 'float32 []',
    x_valid: 'bool []',
  });
});

test('the mean is of train alone, and the pipeline gives it to new data', async () => {
  const split = { train: jsonl({ x: [1, 3] }, { x: [null] }), test: jsonl({ x: [null, 100] }) };
  const result = await converted([], { split, steps: ['fill: x'] });
  expect((await rowsOf(result.output)).map(({ x }) => x)).toEqual([[1, 3], [2], [2, 100]]);
  expect(result.ledger.steps[0].found).toEqual({ filled: 2 });
  const pipeline = path.join(result.output, 'pipeline.yaml');
  const other = await run(pipeline, { sources: jsonl({ x: [null, 7] }), output: newOutput() });
  expect(await rowsOf(other.output)).toEqual([{ x: [2, 7], x_valid: [F, T] }]);
});

test('a number learns nothing, so it may come before sequence under shares', async () => {
  const source = jsonl({ id: 1, x: null }, { id: 2, x: 3 });
  const split = { train: 0.5, test: 0.5 };
  const stepsWith = (filler: unknown) => [{ fill: { column: 'x', with: filler } }, 'sequence: id'];
  expect((await rowsOf(source, { split, steps: stepsWith(0) })).map(({ x }) => x)).toEqual([
    [0],
    [3],
  ]);
  await expect(rowsOf(source, { split, steps: stepsWith('mean') })).rejects.toThrow(
    'Move it to after',
  );
  await expect(filled(source, 'forward')).rejects.toThrow('Put this step after sequence');
});

test('stack puts the columns on a last axis in their place, and the manifest names them', async () => {
  const sources = fileOf('a.csv', 'id,a,on,b,age,z\n1,1,true,,30,0\n1,2,false,,30,0\n');
  const steps = [
    'sequence: {by: id, static: age}',
    'stack: {into: x, columns: [a..age]}',
    'fill: x',
  ];
  const result = await converted(sources, { steps });
  const [row] = await rowsOf(result.output);
  expect(Object.keys(row)).toEqual(['id', 'x', 'z', 'x_valid']);
  expect(row.x).toEqual([
    [1, 1, 0, 30],
    [2, 0, 0, 30],
  ]);
  const { schema } = await readManifest(result.output);
  expect(schema[1]).toMatchObject({ shape: [null, 4], features: ['a', 'on', 'b', 'age'] });
  expect(result.notices.join()).toContain('mean is taken as 0: "b"');
});

test('stack keeps integers and large floats exact, and counts what float32 rounds', async () => {
  const steps = ['stack: {into: a, columns: [a, b]}'];
  expect(await rowsOf(jsonl('{"a": 9007199254740993, "b": 1}'), { steps })).toEqual([
    { a: [9007199254740993n, 1] },
  ]);
  expect(await rowsOf(jsonl({ a: 1700000001, b: 0.5 }), { steps })).toEqual([
    { a: [1700000001, 0.5] },
  ]);
  const { notices } = await profile({ sources: jsonl({ a: 37.774929501, b: 0.1 }), steps });
  expect(notices.join()).toContain('float32 rounds 1 value');
});

test('stack refuses text and lists of unlike lengths', async () => {
  const steps = ['stack: {into: x, columns: [a, b]}'];
  await expect(rowsOf(fileOf('a.csv', 'a,b\n1,NA\n2,3\n'), { steps })).rejects.toThrow(
    'pass --missing NA',
  );
  const source = jsonl({ a: [1], b: [2] }, { a: [1, 2], b: [3] }, { a: [4], b: [5] });
  await expect(rowsOf(source, { steps })).rejects.toThrow(
    'line 2: the lists of "a" and "b" differ',
  );
  expect(await rowsOf(source, { steps, badRows: 'skip' })).toEqual([
    { x: [[1, 2]] },
    { x: [[4, 5]] },
  ]);
});
