import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { profile } from '../../../../app/index.js';
import { rowsOf, schemaOf } from '../../../support/calls.js';
import { fileOf, manyLines } from '../../../support/files.js';

const textsOf = async (...args: Parameters<typeof rowsOf>) =>
  (await rowsOf(...args)).map(({ text }) => text);

test('only a line feed ends a line of plain text, and each line is kept as written', async () => {
  const lines = [
    'one\u2029two\u2028\x0bthree\x85',
    '',
    '  "Hush," she said, twice. ',
    'null',
    '0042',
  ];
  for (const text of [lines.join('\n'), `\ufeff${lines.join('\r\n')}\r\n`])
    expect(await textsOf(fileOf('a.txt', text))).toEqual(lines);
});

test.each([
  ['commas', 'Well, no.\nYes, then, and soon.\nNever'],
  ['a bracket', '[Enter the tailor]\nGood morrow.'],
  ['a parenthesis', '(1) Cut the cloth.\n(2) Hem it.'],
])('prose with %s is plain text', async (_, text) => {
  expect(await textsOf(fileOf('a.txt', text))).toEqual(text.split('\n'));
});

test('a line that is not UTF-8 is a bad row, past the first chunk too', async () => {
  const { text, count } = manyLines('some words');
  const file = fileOf('a.txt', Buffer.from(`${text}caf\xe9\nlast`, 'latin1'));
  await expect(profile({ sources: file })).rejects.toThrow(`a.txt line ${count + 1}: `);
  expect(await profile({ sources: file, badRows: 'skip' })).toMatchObject({
    rows: count + 1,
    skipped: 1,
  });
});

test('a printed list of tuples is told from plain text, on one line or on many', async () => {
  const rows = ['([[101, 102], [1, 1], [0, 0]], 1)', '([[101, 7, 102], [1, 1, 1], [0, 0, 0]], 0)'];
  for (const text of [`[${rows.join(', ')}]`, `[${rows.join(',\n ')},\n]\n`, rows.join('\r\n')]) {
    const file = fileOf('a.txt', text);
    expect(await schemaOf(file)).toEqual({ column0: 'int64 [3,null]', column1: 'int64 []' });
    expect((await rowsOf(file))[1]).toEqual({
      column0: [
        [101, 7, 102],
        [1, 1, 1],
        [0, 0, 0],
      ],
      column1: 0,
    });
  }
});

test("Python's own spellings are read", async () => {
  const text = String.raw`[{'s': ['a\n\x41\u00e9\U0001f642', "don't"], 'b': True, 'n': None, 'f': (1., -inf, 1e-3), 'i': 9007199254740993}]`;
  expect(await rowsOf(fileOf('a.txt', text))).toEqual([
    { s: ['a\nAé🙂', "don't"], b: true, n: null, f: [1, -Infinity, 0.001], i: 9007199254740993n },
  ]);
});

test('nothing in a literal is evaluated', async () => {
  const file = fileOf('a.txt', "[([1], 0),\n ([2], __import__('os').getpid())]");
  await expect(rowsOf(file, { format: 'python' })).rejects.toThrow(/a.txt line 2: .*__import__/);
  await expect(rowsOf(file)).rejects.toThrow(/a.txt line 2: /);
});

test('any lists of integers come back from their printed form', async () => {
  const lists = fc.array(fc.array(fc.integer(), { minLength: 1 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(lists, async (rows) => {
      const text = `[${rows.map((row, at) => `([${row.join(', ')}], ${at})`).join(', ')}]`;
      expect((await rowsOf(fileOf('a.txt', text))).map(({ column0 }) => column0)).toEqual(rows);
    }),
    { numRuns: 25 },
  );
});

test.each([
  ['a.jsonl', '{"x":[1]}\n{"x":[2,3]}\n'],
  ['a.json', '{"x":[[1],[2,3]]}'],
  ['a.csv', 'x,y\n[1],a\n"[2, 3]",b\n'],
  ['a.txt', 'one\ntwo\n'],
  ['b.txt', '[([1], 0), ([2, 3], 1)]'],
])('%s reads the same gzipped, and not at all without its end', async (name, text) => {
  const zipped = gzipSync(text);
  const rows = await rowsOf(fileOf(name, text));
  expect(rows).toHaveLength(2);
  expect(await rowsOf(fileOf(`${name}.gz`, zipped))).toEqual(rows);
  await expect(rowsOf(fileOf(`${name}.gz`, zipped.subarray(0, -4)))).rejects.toThrow(/cut short/);
});

test('lines may end in a carriage return alone, and an empty one is pointed out', async () => {
  const file = fileOf('a.txt', 'one two\r\rthree\r');
  expect(await rowsOf(file)).toEqual([{ text: 'one two' }, { text: '' }, { text: 'three' }]);
  expect((await profile({ sources: file })).notices.join()).toContain('line 2 is empty');
});
