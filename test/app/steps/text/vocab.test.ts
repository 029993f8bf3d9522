import { expect, test } from 'vitest';
import { run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf } from '../../../support/calls.js';
import { fileOf, jsonl } from '../../../support/files.js';

const transform = { words: 'vocab', label: 'vocab' };
const train = () =>
  jsonl(
    { words: ['b', 'a', 'b'], label: 'no' },
    { words: ['__proto__'], label: '10' },
    { words: [], label: '9' },
  );

test('words follow by frequency after padding and unknown, and classes in sorted order', async () => {
  const { output } = await converted(train(), { transform });
  expect(await rowsOf(output)).toEqual([
    { words: [2, 4, 2], label: 2 },
    { words: [3], label: 1 },
    { words: [], label: 0 },
  ]);
});

test('the mapping is of the training split, and is saved with its rule for unknown values', async () => {
  const heldOut = jsonl({ words: ['new', 'a'], label: 'no' });
  const first = await converted(train(), { transform, split: { test: heldOut } });
  expect((await rowsOf(first.output)).at(-1)).toEqual({ words: [1, 4], label: 2 });
  expect(first.notices).toContain('"words": 1 value not in the vocabulary got the id 1.');
  const again = (sources: string) =>
    run(`${first.output}/pipeline.yaml`, { sources, output: newOutput() });
  expect(await rowsOf((await again(heldOut)).output)).toEqual([{ words: [1, 4], label: 2 }]);
  await expect(again(jsonl({ words: ['a'], label: 'maybe' }))).rejects.toThrow(
    'line 1: "label" holds "maybe", which is not in its vocabulary',
  );
});

test('a file gives the ids, the unknown one and the pad value', async () => {
  const file = fileOf('vocab.txt', '\ufeffa\r\n<unk>\r\n<pad>\r\nb\r\n');
  const { output } = await converted(train(), {
    transform: { words: `vocab:${file}` },
    columns: 'words',
  });
  expect((await rowsOf(output, { padded: true })).map(({ words }) => words)).toEqual([
    [3, 0, 3],
    [1, 2, 2],
    [2, 2, 2],
  ]);
  await expect(
    rowsOf(train(), { transform: { words: `vocab:${fileOf('v.txt', 'a\na\n')}` } }),
  ).rejects.toThrow('has "a" twice');
});
