// The steps that choose, rename and add columns.
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { converted, rowsOf } from '../../../support/calls.js';
import { folderOf, jsonl } from '../../../support/files.js';

const source = jsonl({ id: 1, s1: 2, s2: 3, s10: 4, meta: { a: 5, b: 6 }, 2019: 7 });
const after = async (...steps: string[]) => (await rowsOf(source, { steps }))[0];
const namesAfter = async (...steps: string[]) => Object.keys(await after(...steps));

test('select takes names, ranges by position, patterns and structs, in its own order', async () => {
  expect(await namesAfter('select: [s10, id]')).toEqual(['s10', 'id']);
  expect(await namesAfter('select: [s2..s10, s1*]')).toEqual(['s2', 's10', 's1']);
  expect(await namesAfter('select: meta')).toEqual(['meta/a', 'meta/b']);
  expect(await after('select: 2019')).toEqual({ 2019: 7 });
});

test('rename swaps names, and a struct takes its fields along', async () => {
  expect(await after('rename: {s1: s2, s2: s1, meta: m, meta/b: b}')).toEqual({
    id: 1,
    s2: 2,
    s1: 3,
    s10: 4,
    'm/a': 5,
    b: 6,
    2019: 7,
  });
});

test.each([
  [['select: [s3]'], 'step 1 (select): there is no column "s3"'],
  [['select: [x*]'], 'there is no column "x*"'],
  [['select: [s2..s1]'], "Swap the range's ends"],
  [['rename: {s1: s2}'], 'two columns named "s2"'],
  [['origin: {row: id}'], 'two columns named "id"'],
  [['rename: {id: key}', 'dedupe: id'], 'step 2 (dedupe): there is no column "id"'],
  [['selct: [id]'], 'there is no kind of step "selct"'],
  [['dedupe: {colums: id}'], 'colums is not one of its settings'],
])('%j is refused', async (steps, message) => {
  await expect(after(...steps)).rejects.toThrow(message);
});

test('origin names the file and its folder, and numbers the rows that reach it', async () => {
  const folder = folderOf({
    'walk/a.1.csv': 'v\n1\n2\n3\n',
    'run/b.csv.gz': gzipSync('v\n4\n'),
  });
  const sources = ['walk/a.1.csv', 'run/b.csv.gz'].map((name) => path.join(folder, name));
  const steps = ['filter: v != 2', 'origin: {file: name, folder: label, row: row}'];
  const { output } = await converted(sources, { steps });
  expect(await rowsOf(output)).toEqual([
    { v: 1, name: 'a.1', label: 'walk', row: 0 },
    { v: 3, name: 'a.1', label: 'walk', row: 1 },
    { v: 4, name: 'b', label: 'run', row: 2 },
  ]);
});
