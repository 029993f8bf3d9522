import path from 'node:path';
import { expect, test } from 'vitest';
import { plan, profile, run } from '../../../../app/index.js';
import { converted, hemline, newOutput, rowsOf } from '../../../support/calls.js';
import { folderOf, jsonl } from '../../../support/files.js';

const ROWS = [
  { tags: [10, 2], ids: [1, 2, 3] },
  { tags: [], ids: [1] },
  { tags: [2, 2], ids: [1] },
];

test('multi-hot has a place for each label, in the order of vocab, and pins it', async () => {
  const { output, schema } = await converted(jsonl(...ROWS), { steps: ['multi-hot: tags'] });
  expect((await rowsOf(output)).map(({ tags }) => tags)).toEqual([
    [1, 1],
    [0, 0],
    [1, 0],
  ]);
  expect(schema[0]).toMatchObject({ dtype: 'float32', shape: [2], features: ['2', '10'] });
  const sources = jsonl({ tags: [10], ids: [1] });
  const next = await run(path.join(output, 'pipeline.yaml'), { sources, output: newOutput() });
  expect((await rowsOf(next.output))[0].tags).toEqual([0, 1]);
});

test('a label that train lacks is a bad row, or is dropped and counted', async () => {
  const sources = folderOf({ 'train.jsonl': '{"y": ["a"]}', 'test.jsonl': '{"y": ["a", "b"]}' });
  await expect(plan({ sources, steps: ['multi-hot: y'] })).rejects.toThrow(
    /test.jsonl line 1: "y" holds "b"/,
  );
  const { ledger } = await plan({ sources, steps: ['multi-hot: {column: y, unknown: drop}'] });
  expect(ledger.steps[0].dropped.columns).toEqual([{ name: 'y', read: 3, dropped: 1 }]);
});

test.each([
  [{ label: 'tags' }, ['2', '10']],
  [{ steps: ['multi-hot: tags'] }, ['"2"', '"10"']],
])('under %j, a row counts once for each of its labels', async (settings, [two, ten]) => {
  const sources = jsonl(...ROWS);
  expect((await profile({ sources, ...settings })).label).toEqual({
    column: 'tags',
    values: [
      { value: two, rows: 2, bySplit: [2] },
      { value: ten, rows: 1, bySplit: [1] },
    ],
  });
  const { losses } = await plan({
    sources,
    ...settings,
    length: { ids: 1 },
    overflow: 'keep-start',
  });
  expect(
    losses.classes.map(({ label, rows, rowsCut, valuesLost }) => [
      label,
      rows,
      rowsCut,
      valuesLost,
    ]),
  ).toEqual([
    [ten, 1, 1, 2],
    [two, 2, 1, 2],
  ]);
});

test("profile prints a label's counts in each split", () => {
  const folder = folderOf({
    'train.csv': 'x,label\n1,a\n2,b\n3,b\n',
    'test.csv': 'x,label\n4,b\n',
  });
  expect(hemline(['profile', folder]).stdout).toMatch(
    /Values of label\n +value +rows +train +test\n +"b" +3 +2 +1 +█+\n +"a" +1 +1 +0/,
  );
});
