import path from 'node:path';
import { expect, test } from 'vitest';
import { profile, run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../../support/calls.js';
import { fileOf, folderOf, jsonl } from '../../../support/files.js';

const table = (text: string) => fileOf('table.csv', text);
const joined = (ours: string, source: string, more = {}, settings = {}) =>
  rowsOf(ours, { steps: [{ join: { source, by: 'id', ...more } }], ...settings });

test('neighbouring keys beyond 2^53 do not join, and null joins nothing', async () => {
  const source = table('id,y\n9007199254740993,1\n,2\n,3\n0,4\n');
  const ours = jsonl('{"id": 9007199254740992}', '{"id": null}', '{"id": 9007199254740993}');
  await expect(joined(ours, source)).rejects.toThrow('line 1: ');
  await expect(joined(ours, source)).rejects.toThrow('has no row for "id" 9007199254740992');
  expect(await joined(ours, source, {}, { badRows: 'skip' })).toEqual([
    { id: 9007199254740993n, y: 1 },
  ]);
});

test('beside numbers, text matches by its value; beside text, as it is written', async () => {
  expect(await joined(jsonl({ id: '007' }), table('id,y\n7,1\n'))).toEqual([{ id: '007', y: 1 }]);
  expect(await joined(jsonl({ id: 7 }), table('id,y\n007,1\nx,2\n'))).toEqual([{ id: 7, y: 1 }]);
  expect(await joined(jsonl({ id: 7 }), table('id,y\n7.0,1\n7.5,2\n'))).toEqual([{ id: 7, y: 1 }]);
  expect(await joined(jsonl({ id: '7' }), table('id,y\n007,1\n7,2\n'))).toEqual([
    { id: '7', y: 2 },
  ]);
});

test('a key that the table has twice is an error, even where bad rows are skipped', async () => {
  await expect(
    joined(jsonl({ id: 1 }), table('id,y\n1,1\n2,2\n2,3\n'), {}, { badRows: 'skip' }),
  ).rejects.toThrow(/table.csv line 4 has "id" 2, and so has .*table.csv line 3/);
});

test('a glob with reading settings and other names is pinned, and its columns take later settings', async () => {
  const folder = folderOf({
    'rows.jsonl': '{"a": 2, "b": "x"}\n{"a": 1, "b": "x"}\n',
    'train/t.txt': '1;x;cat;0,5\n9;x;cow;NA\n',
    'test/t.txt': '2;x;dog;NA\n',
  });
  const reading = {
    names: ['n', 'b', 'kind', 'w'],
    decimal: 'comma',
    missing: ['NA'],
    dtype: { n: 'int32' },
  };
  const result = await converted(path.join(folder, 'rows.jsonl'), {
    steps: [
      { join: { source: path.join(folder, '*/t.txt'), by: { a: 'n', b: 'b' }, ...reading } },
      'fill: {column: w, with: 0}',
    ],
    columns: ['a', 'b'],
    transform: { kind: 'vocab' },
  });
  expect(await rowsOf(result.output)).toEqual([
    { a: 2, b: 'x', kind: 1, w: 0, w_valid: false },
    { a: 1, b: 'x', kind: 0, w: 0.5, w_valid: true },
  ]);
  expect(result.ledger.steps[0].found).toEqual({ 'unmatched-in-the-table': 1 });
  const again = await run(path.join(result.output, 'pipeline.yaml'), { output: newOutput() });
  expect(shardBytes(again)).toEqual(shardBytes(result));
});

test('columns chooses what to take, and a clash or a wrong name is an error', async () => {
  const [ours, source] = [jsonl({ id: 1, y: 0 }), jsonl({ id: 1, y: 1, meta: { v: [1, 2] } })];
  await expect(joined(ours, source)).rejects.toThrow('have "y". Rename ours first');
  expect(await joined(ours, source, { columns: 'meta' })).toEqual([
    { id: 1, y: 0, 'meta/v': [1, 2] },
  ]);
  await expect(joined(ours, table('key,z\n1,2\n'))).rejects.toThrow('write by: {ours: theirs}');
  const steps = [{ join: { source: table('id,z\n1,2\n'), by: 'id' } }];
  await expect(profile({ sources: ours, steps: [...steps, 'vocab: w'] })).rejects.toThrow(
    'no column "w"',
  );
  await expect(profile({ sources: ours, steps, dtype: { w: 'int8' } })).rejects.toThrow(
    'no column "w"',
  );
});

test("a fault in the table names the step and the table's line", async () => {
  await expect(joined(jsonl({ id: 1 }), table('id,y\n1,1\n2,2\n3,3\n4,4,4\n'))).rejects.toThrow(
    /^step 1 \(join\): .*table.csv line 5/,
  );
});
