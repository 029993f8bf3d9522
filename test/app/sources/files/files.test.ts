import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { profile, type Settings } from '../../../../app/index.js';
import { rowsOf } from '../../../support/calls.js';
import { fileOf, folderOf } from '../../../support/files.js';

const row = (x: number) => `{"x":${x}}\n`;

async function splitsOf(
  names: string[],
  settings: (folder: string) => Settings = (sources) => ({ sources }),
) {
  const folder = folderOf(Object.fromEntries(names.map((name) => [name, row(1)])));
  return Object.fromEntries(
    (await profile(settings(folder))).splits.map(({ name, rows }) => [name, rows]),
  );
}

test('a folder and a glob read as one data set, in natural order', async () => {
  const folder = folderOf({
    'p10.jsonl': row(10),
    'p2.csv': 'x\n2\n',
    'sub/p1': row(11),
    'README.md': '# Data',
    '.hidden.jsonl': row(0),
    _SUCCESS: '',
  });
  expect(await rowsOf(folder)).toEqual([{ x: 2 }, { x: 10 }, { x: 11 }]);
  expect((await profile({ sources: folder })).notices).toEqual([
    expect.stringContaining('README.md'),
  ]);
  expect(await rowsOf(path.join(folder, 'p*'))).toEqual([{ x: 2 }, { x: 10 }]);
  expect(await rowsOf(path.join(folder, '**/p1*'))).toEqual([{ x: 10 }, { x: 11 }]);
});

test('a path that exists is no glob, and a file named twice is read once', async () => {
  const file = path.join(
    folderOf({ 'run[1].jsonl': row(1), 'run1.jsonl': row(2) }),
    'run[1].jsonl',
  );
  expect(await rowsOf([file, file])).toEqual([{ x: 1 }]);
});

test('names keep splits apart', async () => {
  expect(await splitsOf(['train-0.jsonl', 'train-1.jsonl', 'dev.jsonl', 'myTest.jsonl'])).toEqual({
    train: 2,
    test: 1,
    validation: 1,
  });
  expect(await splitsOf(['train/test_1.jsonl', 'test/a.jsonl', 'test/b.jsonl'])).toEqual({
    train: 1,
    test: 2,
  });
  expect(await splitsOf(['test_data_train.jsonl', 'test_data_val.jsonl'])).toEqual({
    train: 1,
    validation: 1,
  });
  expect(await splitsOf(['trainset.jsonl', 'testset.jsonl'])).toEqual({ train: 1, test: 1 });
  expect(await splitsOf(['dev.jsonl'])).toEqual({ train: 1 });
  expect(await splitsOf(['contest.jsonl', 'training.jsonl'])).toEqual({ train: 2 });
  await expect(splitsOf(['train.jsonl', 'test.jsonl', 'more.jsonl'])).rejects.toThrow(
    /more\.jsonl.*--split NAME=PATH/,
  );
});

test('one named split among unnamed files brings a notice', async () => {
  const { notices } = await profile({
    sources: folderOf({ 'test.jsonl': row(1), 'rest.jsonl': row(2) }),
  });
  expect(notices).toEqual([expect.stringContaining('all were read as train')]);
});

test('--split NAME=PATH takes its files out of the other sources', async () => {
  const splits = await splitsOf(['a.jsonl', 'b.jsonl', 'c.jsonl'], (sources) => ({
    sources,
    split: { holdout: path.join(sources, 'b.jsonl') },
  }));
  expect(splits).toEqual({ train: 2, holdout: 1 });
});

test('the wrong kind of file is named', async () => {
  await expect(rowsOf(fileOf('a.pkl', Buffer.of(0x80, 4, 0x95)))).rejects.toThrow('is a pickle');
  await expect(rowsOf(fileOf('a.ogg', 'OggS\0'))).rejects.toThrow('Convert it to WAV');
  await expect(rowsOf(fileOf('a.bin.gz', gzipSync('a\0b')))).rejects.toThrow('is compressed');
  await expect(
    rowsOf(fileOf('a.parquet', 'version https://git-lfs.github.com/spec/v1')),
  ).rejects.toThrow('Git LFS');
  await expect(rowsOf(fileOf('a.bin', 'some\0bytes'))).rejects.toThrow('is neither text nor');
  await expect(rowsOf(fileOf('a.jsonl', row(1)), { format: 'parquet' })).rejects.toThrow(
    'does not start like parquet',
  );
  await expect(rowsOf(fileOf('a.jsonl', ''))).rejects.toThrow('There are no rows');
  await expect(rowsOf(folderOf({ 'state.json': '{}', 'data.h5': 'HDF' }))).rejects.toThrow(
    'holds no file that Hemline reads',
  );
  await expect(rowsOf(path.join(folderOf(), 'absent.jsonl'))).rejects.toThrow('no such file');
});
