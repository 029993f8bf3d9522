import { expect, test } from 'vitest';
import { profile } from '../../../../app/index.js';
import { rowsOf } from '../../../support/calls.js';
import { folderOf } from '../../../support/files.js';
import { png } from '../../../support/images.js';

const image = await png(30, 20);
const withImages = (names: string[], others: Record<string, string> = {}) =>
  folderOf({ ...Object.fromEntries(names.map((name) => [name, image])), ...others });
const columnsOf = async (sources: string, settings = {}) =>
  (await profile({ sources, ...settings })).columns.map(({ name }) => name);

test('folders give labels and splits, whatever the files are called', async () => {
  const sources = withImages(['train/cat/test_1.png', 'train/dog/2.png', 'val/dog/train.png'], {
    'train/cat/Thumbs.db': 'x',
    'train/cat/._1.png': 'x',
    'classes.txt': 'cat\ndog\n',
  });
  const { splits, notices } = await profile({ sources });
  expect(splits).toEqual([
    { name: 'train', rows: 2 },
    { name: 'validation', rows: 1 },
  ]);
  expect(notices.join()).toMatch(/Left out, as no images.*classes\.txt.*Thumbs\.db/);
  expect((await rowsOf(sources, { columns: ['label'] })).map(({ label }) => label)).toEqual([
    'cat',
    'dog',
    'dog',
  ]);
});

test('a metadata table gives the columns, and must match the images', async () => {
  const table = { 'metadata.csv': 'file_name,text\nb.png,two\na.png,one\n' };
  const rows = await rowsOf(withImages(['a.png', 'b.png'], table));
  expect(rows.map(({ text }) => text)).toEqual(['one', 'two']);
  await expect(rowsOf(withImages(['a.png'], table))).rejects.toThrow(
    'the image "b.png" does not exist',
  );
  await expect(rowsOf(withImages(['a.png', 'b.png', 'c.png'], table))).rejects.toThrow(
    /c\.png: this image has no row/,
  );
});

test('a table stays the data beside its plots, and beside images that it names', async () => {
  expect(await columnsOf(withImages(['a.png', 'b.png', 'c.png'], { 'x.csv': 'x\n1\n' }))).toEqual([
    'x',
  ]);
  const sources = withImages(['a/1.png', 'a/2.png', 'b/3.png'], { 'x.csv': 'id\n1\n' });
  expect(await columnsOf(sources)).toEqual(['id']);
  expect((await profile({ sources })).notices.join()).toContain('--format images');
  expect(await columnsOf(sources, { format: 'images' })).toEqual(['image', 'label']);
});
