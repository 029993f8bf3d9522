// Small inputs of the kinds that break other tools, and files as people save them.
import { describe, expect, test } from 'vitest';
import { convert, profile } from '../../../app/index.js';
import { converted, newOutput, rowsOf, schemaOf, shardBytes } from '../../support/calls.js';
import { fileOf, folderOf, jsonl } from '../../support/files.js';

const written = async (source: string) =>
  rowsOf((await converted(source, { nulls: 'fill' })).output);

test.each<[string, string, string, unknown[]]>([
  [
    'wide floats',
    'a.jsonl',
    '{"t":[1700000000.25,1700000001.5,1e300]}',
    [{ t: [1_700_000_000.25, 1_700_000_001.5, 1e300] }],
  ],
  [
    'long integers',
    'a.jsonl',
    '{"id":"9007199254740993","v":[9007199254740993,-9223372036854775808]}',
    [{ id: '9007199254740993', v: [9_007_199_254_740_993n, -(2n ** 63n)] }],
  ],
  ["Python's NaN", 'a.jsonl', '{"x":[NaN,7,Infinity]}', [{ x: [NaN, 7, Infinity] }]],
  ["pandas' JSON", 'a.json', '{"x":{"0":[1],"1":[2,3]}}', [{ x: [1] }, { x: [2, 3] }]],
  [
    'a wrapper',
    'a.json',
    '{"version":2,"data":[{"x":[1]},{"x":[2,3]}]}',
    [{ x: [1] }, { x: [2, 3] }],
  ],
  [
    "pandas' cells",
    'a.csv',
    `,w,n\n0,"['ok', ""don't"", ',']","[np.int64(3), np.int64(4)]"\n`,
    [{ w: ['ok', "don't", ','], n: [3, 4] }],
  ],
  [
    "NumPy's cells",
    'a.csv',
    'x\n[  7  12 300]\n"[  7  12\n 300]"\n',
    [{ x: [7, 12, 300] }, { x: [7, 12, 300] }],
  ],
  [
    'a sequence a line',
    'a.csv',
    '1,2\n3,4,5\n6,7,8,9\n',
    [{ column0: [1, 2] }, { column0: [3, 4, 5] }, { column0: [6, 7, 8, 9] }],
  ],
  [
    'text that looks typed',
    'a.csv',
    'd,n\n01-02-03,0042\n04-05-06,0100\n',
    [
      { d: '01-02-03', n: '0042' },
      { d: '04-05-06', n: '0100' },
    ],
  ],
  [
    'words that look missing',
    'a.csv',
    'w\nnull\nNA\nNone\nnan\n',
    ['null', 'NA', 'None', 'nan'].map((w) => ({ w })),
  ],
  ['a paragraph separator', 'a.txt', 'one\u2029line\n', [{ text: 'one\u2029line' }]],
])('%s come through the shards', async (_, name, text, rows) => {
  expect(await written(fileOf(name, text))).toEqual(rows);
});

test.each([
  ['a.jsonl', '{"v":[-1]}\n{"v":[9223372036854775808]}', /line 2: "v"/],
  ['a.jsonl', '{"x":[1.5,2]}\n{"x":[4,"missing"]}', /line 2: "x".*"missing"/],
  ['a.jsonl', '{"x":[8,9]}\n{"x":[8,null,9]}', /line 2: "x" has a null/],
  ['a.csv', 'x\n[   0    1    2 ... 1997 1998 1999]\n', /line 2: "x".*\.\.\./],
])('%s with %j is refused', async (name, text, message) => {
  await expect(convert({ sources: fileOf(name, text), output: newOutput() })).rejects.toThrow(
    message,
  );
});

test('an empty list, a null list and a null value are counted apart', async () => {
  const { columns } = await profile({
    sources: jsonl({ x: [8, 9] }, { x: [] }, { x: null }, { x: [8, null, 9] }),
  });
  expect(columns).toMatchObject([{ emptyLists: 1, nullLists: 1, nullValues: 1 }]);
});

test('an empty outer list takes the shape of the others', async () => {
  const source = jsonl(
    { m: [] },
    {
      m: [
        [1, 2, 3],
        [4, 5, 6],
      ],
    },
  );
  expect(await schemaOf(source)).toEqual({ m: 'int64 [null,3]' });
  expect((await profile({ sources: source })).columns[0].lengths[0].histogram).toEqual([
    [0, 1],
    [2, 1],
  ]);
});

describe('as people save them', () => {
  const TABLE = [
    ['word', 'ids', 'score'],
    ['été', '[1, 2]', '0.5'],
    ['b, c', '[3]', '2'],
    ['d', '[]', '-1'],
  ];
  const csv = (delimiter = ',', rows = TABLE) =>
    rows
      .map(
        (cells) =>
          `${cells.map((cell) => (cell.includes(delimiter) ? `"${cell}"` : cell)).join(delimiter)}\n`,
      )
      .join('');
  const LINES =
    '{"word":"été","ids":[1,2],"score":0.5}\n{"word":"b, c","ids":[3],"score":2}\n{"word":"d","ids":[],"score":-1}\n';
  const reordered = TABLE.map((cells) => cells.toReversed());
  const bytesOf = async (files: Record<string, string>) =>
    shardBytes(await converted(folderOf(files), { name: 'data' }));

  test.each<[string, Record<string, string>]>([
    ['a byte-order mark and CRLF', { 'a.csv': `\ufeff${csv().replaceAll('\n', '\r\n')}` }],
    ['semicolons', { 'a.csv': csv(';') }],
    ['tabs in a .csv', { 'a.csv': csv('\t') }],
    ["Excel's sep line", { 'a.csv': `sep=;\r\n${csv(';').replaceAll('\n', '\r\n')}` }],
    ['empty rows', { 'a.csv': `\n${csv().replace('\nd', '\n\n,,\nd')},,\n\n` }],
    ['a title', { 'a.csv': `Scores for May,,\n,,\n${csv()}` }],
    ['a delimiter after each line', { 'a.csv': csv(';').replaceAll('\n', ';\n') }],
    ['an upper-case extension and accents', { 'données/Été 1.CSV': csv() }],
    [
      'files whose columns differ in order',
      { '1.csv': csv(',', TABLE.slice(0, 2)), '2.csv': csv(',', reordered.toSpliced(1, 1)) },
    ],
    [
      'JSON Lines with a mark, CRLF and empty lines',
      { 'a.JSONL': `\ufeff${LINES.replaceAll('\n', '\r\n\r\n')}` },
    ],
    ['JSON Lines with carriage returns alone', { 'a.jsonl': LINES.replaceAll('\n', '\r') }],
    ['JSON Lines named .csv', { 'a.csv': LINES }],
    ['a table named .json', { 'a.json': csv() }],
    [
      'keys in another order',
      { 'a.json': LINES.replace('"word":"d","ids":[]', '"ids":[],"word":"d"') },
    ],
  ])('%s', async (_, files) => {
    expect(await bytesOf(files)).toEqual(await bytesOf({ 'clean.jsonl': LINES }));
  });
});

test('a decimal comma is pointed out, and --decimal reads it in the columns of numbers alone', async () => {
  const sources = fileOf('a.csv', 'score;note\n0,5;1,5\n-2;ok\n1,25E3;2,5\n');
  expect((await profile({ sources, columns: ['score'] })).notices.join()).toContain(
    `holds "0,5". If that is a list, add --step 'separate: {column: score, by: ",", dtype: int64}'. If it is a decimal comma, pass --decimal comma.`,
  );
  expect(await rowsOf((await converted(sources, { decimal: 'comma' })).output)).toEqual([
    { score: 0.5, note: '1,5' },
    { score: -2, note: 'ok' },
    { score: 1250, note: '2,5' },
  ]);
  await expect(
    profile({ sources: fileOf('b.csv', 'a;b\n1;0,5\n2;1.200\n'), decimal: 'comma' }),
  ).rejects.toThrow('line 3: "b" holds 1.200');
});
