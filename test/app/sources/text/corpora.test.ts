import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { profile, run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../../support/calls.js';
import { folderOf } from '../../../support/files.js';
import { bySplit } from '../../../support/steps.js';

const PARALLEL = { format: 'parallel' } as const;
const DOCUMENTS = { format: 'documents' } as const;

test('parallel files give a column each, keep their splits, and repeat', async () => {
  const folder = folderOf({
    'train.de': gzipSync('eins\n"zwei\u2028\n'),
    'train.en': '\ufeffone\r\n"two\r\n',
    'test.de': 'drei',
    'test.en': 'three\n',
    README: 'Notes',
  });
  const result = await converted(folder, PARALLEL);
  expect(await bySplit(result, 'de')).toEqual({ train: ['eins', '"zwei\u2028'], test: ['drei'] });
  expect(await bySplit(result, 'en')).toEqual({ train: ['one', '"two'], test: ['three'] });
  const again = await run(path.join(result.output, 'pipeline.yaml'), { output: newOutput() });
  expect(shardBytes(again)).toEqual(shardBytes(result));
});

test('lines stay side by side where the files have their chunks at different lines', async () => {
  const side = (filler: number) =>
    Array.from({ length: 9000 }, (_, line) => `${line} ${'x'.repeat(filler)}\n`).join('');
  const rows = await rowsOf(folderOf({ 'a.en': side(250), 'a.de': side(600) }), PARALLEL);
  const numbers = (name: string) => rows.map((row) => Number.parseInt(row[name] as string));
  expect([numbers('en'), numbers('de')]).toEqual([
    [...Array(9000).keys()],
    [...Array(9000).keys()],
  ]);
});

test.each([
  [{ 'a.en': 'a\nb\nc\n', 'a.de': 'a\nb\n' }, /a\.de has 2 lines, and .*a\.en has 3 lines/],
  [{ 'a.en': 'a', 'a.de': 'a', 'b.en': 'b' }, /b\.en has no partner that ends in \.de/],
  [
    { 'a.en': 'a\nb', 'a.de': Buffer.from('a\n\xfc', 'latin1') },
    /a\.\{de,en\} line 2: this is not UTF-8/,
  ],
])('parallel files that do not match are named', async (files, message) => {
  await expect(rowsOf(folderOf(files), PARALLEL)).rejects.toThrow(message);
});

test('parallel files that are read without the format get it offered', async () => {
  const folder = folderOf({ 'a.en': 'one two\n', 'a.de': 'eins zwei\n' });
  await expect(profile({ sources: folder })).rejects.toThrow('--format parallel');
  const { notices } = await profile({ sources: path.join(folder, 'a.*') });
  expect(notices.join()).toContain('--format parallel');
});

test('each document is a row, with its split and label from its folders', async () => {
  const reviews = ['train/pos', 'train/neg', 'test/pos'].flatMap((place) =>
    Array.from({ length: 10 }, (_, at) => [
      `${place}/${at === 0 ? 'a test' : at}.txt`,
      `\ufeff${place}\r\n\r\n{"a"}`,
    ]),
  );
  const folder = folderOf({
    ...Object.fromEntries(reviews),
    'train/urls.txt': 'a list',
    'train/pos/photo.jpg': Buffer.from([255, 216, 0]),
  });
  const result = await converted(folder, DOCUMENTS);
  expect((await bySplit(result, 'label')).train).toEqual([
    ...Array(10).fill('neg'),
    ...Array(10).fill('pos'),
  ]);
  expect((await bySplit(result, 'text')).test).toEqual(Array(10).fill('test/pos\n\n{"a"}'));
  expect(result.notices.join()).toMatch(/Left out.*photo\.jpg.*urls\.txt/);
  const lines = await profile({ sources: path.join(folder, 'train/*/*.txt'), splitByName: false });
  expect(lines.notices.join()).toContain('--format documents');
});

test('a document in another encoding is a bad row by name, until that is named', async () => {
  const folder = folderOf({ a: 'plain', b: Buffer.from('caf\xe9', 'latin1') });
  await expect(rowsOf(folder, DOCUMENTS)).rejects.toThrow(/b: this is not UTF-8 text/);
  expect(await rowsOf(folder, { ...DOCUMENTS, encoding: 'latin1' })).toEqual([
    { text: 'plain' },
    { text: 'café' },
  ]);
});
