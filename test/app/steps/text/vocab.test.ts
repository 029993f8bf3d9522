import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { run } from '../../../../app/index.js';
import { converted, newOutput, paddedRows, rowsOf } from '../../../support/calls.js';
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
    rowsOf(train(), { transform: { words: { kind: 'vocab', values: ['a', 'a'] } } }),
  ).rejects.toThrow('has "a" twice');
});

test('class ids do not depend on the order of the rows', async () => {
  const labels = ['2', '10', '2b', '-3', '1e3', '!', 'a'];
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(labels, { minLength: labels.length }), async (order) => {
      const rows = await rowsOf(jsonl(...order.map((y) => ({ y }))), { transform: { y: 'vocab' } });
      expect(labels.map((label) => rows[order.indexOf(label)].y)).toEqual([2, 3, 5, 1, 4, 0, 6]);
    }),
    { numRuns: 20 },
  );
});

test('-100 stays what it is, and pads', async () => {
  const source = jsonl({ y: [-100, 5, 9] }, { y: [9] });
  expect(await paddedRows(source, { transform: { y: 'vocab' } })).toEqual([
    { y: [-100, 0, 1] },
    { y: [1, -100, -100] },
  ]);
});

test.each([
  [-1, 1, '-1'],
  ['', 'a', 'the empty string'],
])('a class of %j is announced', async (odd, other, name) => {
  const { notices } = await converted(jsonl({ y: odd }, { y: other }), {
    transform: { y: 'vocab' },
  });
  expect(notices.join()).toContain(`vocab made a class of ${name}`);
});

test('two vocabularies of the same items are announced', async () => {
  const source = jsonl({ seen: ['a', 'b'], next: 'b' }, { seen: ['c'], next: 'a' });
  const { notices } = await converted(source, { transform: { seen: 'vocab', next: 'vocab' } });
  expect(notices.join()).toContain('"seen" and "next" hold the same items');
});

test.each([
  ['[UNK]\n\na\n\nb\na\nc\n', [5, 4, 6]],
  ['c 90\na 7\nb 7\n', [1, 2, 0]],
  ['<eps>\t1\nb\t2\na\t3\nc\t4\n', [3, 2, 4]],
])('a file of %j keeps the ids of its lines', async (text, ids) => {
  const byFile = { w: `vocab:${fileOf('vocab.txt', text)}` };
  const { output } = await converted(jsonl({ w: ['a', 'b', 'c'] }), { transform: byFile });
  expect(await rowsOf(output)).toEqual([{ w: ids }]);
});

test('values that end in numbers are whole lines, and a file that matches nothing is refused', async () => {
  const by = (text: string) => ({ transform: { y: `vocab:${fileOf('vocab.txt', text)}` } });
  expect(await rowsOf(jsonl({ y: 'Area 51' }), by('Apollo 11\nArea 51\n'))).toEqual([{ y: 1 }]);
  await expect(rowsOf(jsonl({ y: 'a' }), by('<unk>\na,5\n'))).rejects.toThrow(
    'No value of "y" is in',
  );
});
