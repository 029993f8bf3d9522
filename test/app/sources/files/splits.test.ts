import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { run } from '../../../../app/index.js';
import { splitsByName } from '../../../../app/sources/files/split-names.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../../support/calls.js';
import { fileOf, folderOf, wav } from '../../../support/files.js';
import { bySplit } from '../../../support/steps.js';

test.each([
  ['dev/a/train.jsonl dev/a/test.jsonl other/val.jsonl', 'train test validation'],
  ['dev/a/train/x.csv dev/a/test/x.csv other/val/x.csv', 'train test validation'],
  ['dev/train.csv other/test.csv', 'train test'],
  ['train/test_scores.csv test/test_scores.csv', 'train test'],
  [
    'train/a.txt train/b.txt train/dev_tools.txt train/c.txt test/a.txt',
    'train train train train test',
  ],
  ['train/test_1.wav train/dev_2.wav test/train_station.wav', 'train train test'],
  [
    'train/bus/a.wav train/train/a.wav test/tram/a.wav test/train/a.wav test/bus/a.wav train/tram/a.wav',
    'train train test test test train',
  ],
  [
    'train.csv validation_matched-00000.csv validation_mismatched-00000.csv',
    'train validation_matched validation_mismatched',
  ],
  ['train_pos.txt train_neg.txt test_pos.txt test_neg.txt', 'train train test test'],
  ['train.csv test_part1.csv test_part2.csv', 'train test test'],
])('the splits of %s', (files, splits) => {
  expect(splitsByName(files.split(' '), 2).splits).toEqual(splits.split(' '));
});

test('a class may be named train', async () => {
  const folder = folderOf({
    'snd/bus/a.wav': wav(3),
    'snd/train/a.wav': wav(3),
    'snd/tram/a.wav': wav(3),
  });
  const rows = await rowsOf(folder);
  expect(rows.map(({ label }) => label)).toEqual(['bus', 'train', 'tram']);
});

test.each([
  { train: [{ x: 1 }, { x: 2 }], valid: [{ x: 3 }], test: [{ x: 4 }] },
  { about: 'a set', train: { x: [1, 2] }, valid: { x: [3] }, test: { x: [4] } },
  { train: { a: { x: 1 }, b: { x: 2 } }, dev: { c: { x: 3 } }, test: { d: { x: 4 } } },
])('the keys of a JSON file are splits: %#', async (content) => {
  const result = await converted(fileOf('a.json', JSON.stringify(content, undefined, 1)));
  expect(await bySplit(result, 'x')).toEqual({ train: [1, 2], validation: [3], test: [4] });
  const again = await run(path.join(result.output, 'pipeline.yaml'), { output: newOutput() });
  expect(shardBytes(again)).toEqual(shardBytes(result));
});

test('keys of equally long lists are splits too, unless names are turned off', async () => {
  const source = fileOf('a.json', '{"train": [[1], [2]], "test": [[3], [4]]}');
  expect(await bySplit(await converted(source), 'column0')).toEqual({
    train: [1, 2],
    test: [3, 4],
  });
  const { schema } = await converted(source, { splitByName: false });
  expect(schema.map(({ name }) => name)).toEqual(['train', 'test']);
});

test('small files that each have such keys stay one example each', async () => {
  const task = '{"train": [{"x": 1}, {"x": 2}], "test": [{"x": 3}]}';
  expect(await rowsOf(folderOf({ 'a.json': task, 'b.json': task }))).toHaveLength(2);
});

test('splits in a compressed file are not taken for columns', async () => {
  const source = fileOf('a.json.gz', gzipSync('{"train": [1], "test": [2]}'));
  await expect(rowsOf(source)).rejects.toThrow('name splits');
  await converted(source, { splitByName: false });
});
