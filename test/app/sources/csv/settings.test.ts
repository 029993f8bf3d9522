// The reading settings `missing`, `names` and `encoding`, and the notices that offer them.
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { profile } from '../../../../app/index.js';
import { hemline, rowsOf } from '../../../support/calls.js';
import { fileOf, jsonl, manyLines } from '../../../support/files.js';

const noticesOf = async (sources: string, settings = {}) =>
  (await profile({ sources, ...settings })).notices.join('\n');

test('missing cells are null in numbers, text and lists, and a number has its other spellings', async () => {
  const source = fileOf('a.csv', 'n,t,l\nNA,NA,NA\n-1.0,,[1]\n 2,NAN,"[-1, 2]"\n-1,x,[]\n');
  expect(await rowsOf(source, { missing: ['NA', -1] })).toEqual([
    { n: null, t: null, l: null },
    { n: null, t: '', l: [1] },
    { n: 2, t: 'NAN', l: [-1, 2] },
    { n: null, t: 'x', l: [] },
  ]);
});

test('missing cells hide neither the delimiter nor the lack of a header', async () => {
  expect(await rowsOf(fileOf('a.csv', '? 2\n3 ?\n5 6\n'), { missing: '?' })).toEqual([
    { column0: null, column1: 2 },
    { column0: 3, column1: null },
    { column0: 5, column1: 6 },
  ]);
});

test('the notice about text among numbers offers missing, or separate before a decimal comma', async () => {
  expect(await noticesOf(fileOf('a.csv', 'v,w\nNA,1\nNA,1\n3,1\nNA,1\n?,1\n'))).toContain(
    "--missing 'NA,?'",
  );
  const source = fileOf('a.csv', 'id;v\n1;8,20\n2;7\n');
  const step = 'separate: {column: v, by: ",", dtype: int64}';
  expect(await noticesOf(source)).toMatch(
    `add --step '${step}'. If it is a decimal comma, pass --decimal comma.`,
  );
  expect(await noticesOf(source, { steps: [step] })).toBe('');
});

test('names means that there is no header, unless one is stated', async () => {
  const source = fileOf('a.csv', 'x,y\n1,2\n');
  const names = ['a', 'b'];
  expect(await rowsOf(source, { names, header: true })).toEqual([{ a: 1, b: 2 }]);
  expect(await rowsOf(source, { names })).toHaveLength(2);
  expect(await noticesOf(source, { names })).toContain('If it is a header, pass --header yes');
  await expect(rowsOf(source, { names: ['a', 'b', 'c'] })).rejects.toThrow(
    'has 2 columns, but --names gives 3',
  );
  await expect(rowsOf(source, { names: ['a...', 'b'] })).rejects.toThrow('only the last name');
  expect(await noticesOf(jsonl({ a: 1 }), { missing: 'NA' })).toContain('--missing has no effect');
});

test.each([' ', '\t', '|', '   '])(
  'the last name takes the rest of the line, after %j',
  async (gap) => {
    const texts = ['"Well," she  said, a|b', '[1, 2]', '42', ''];
    const source = fileOf(
      'text',
      texts.map((text, id) => `u${id}${text && gap}${text}\r\n`).join(''),
    );
    expect(await rowsOf(source, { names: ['id', 'text...'] })).toEqual(
      texts.map((text, id) => ({ id: `u${id}`, text })),
    );
  },
);

test('an encoding is named, and then serves every text format', async () => {
  const western = Buffer.from('name,n\ncaf\xe9 \x80,1\n', 'latin1');
  await expect(rowsOf(fileOf('a.csv', western))).rejects.toThrow('--encoding windows-1252');
  for (const source of [fileOf('a.csv', western), fileOf('a.csv.gz', gzipSync(western))])
    expect(await rowsOf(source, { encoding: 'cp1252' })).toEqual([{ name: 'café €', n: 1 }]);
  const { text, count } = manyLines(`{"t": "${'😀'.repeat(999)}"}`);
  const wide = fileOf('a.jsonl', Buffer.from(`\ufeff${text}`, 'utf16le'));
  await expect(rowsOf(wide)).rejects.toThrow('--encoding utf-16');
  expect(await rowsOf(wide, { encoding: 'utf-16' })).toEqual(
    Array.from({ length: count }, () => ({ t: '😀'.repeat(999) })),
  );
  await expect(
    rowsOf(fileOf('a.txt', Buffer.from('a\nb\n\x81\n', 'latin1')), { encoding: 'shift_jis' }),
  ).rejects.toThrow('line 3: this is not shift_jis text');
  await expect(rowsOf(wide, { encoding: 'klingon' })).rejects.toThrow(
    'expected the name of an encoding',
  );
});

test('the flags give the same', () => {
  const source = fileOf('a.txt', Buffer.from('-1 \xe9 b\n2 c\n', 'latin1'));
  const { stdout } = hemline([
    'head',
    source,
    '--names',
    'n,t...',
    '--missing',
    '-1,NA',
    '--encoding',
    'latin1',
  ]);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { n: null, t: 'é b' },
    { n: 2, t: 'c' },
  ]);
});

test('with names, the two colons of MovieLens are a delimiter', async () => {
  const source = fileOf('movies.dat', '1::Alien: Part 2, The::5\n2::Up::4\n');
  expect((await rowsOf(source, { names: ['id', 'title', 'n'] }))[0]).toEqual({
    id: 1,
    title: 'Alien: Part 2, The',
    n: 5,
  });
});
