import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { profile } from '../../../../app/index.js';
import { rowsOf, schemaOf } from '../../../support/calls.js';
import { fileOf, lacksShared, manyLines, shared } from '../../../support/files.js';

const csv = (text: string | Uint8Array) => fileOf('table.csv', text);
const cell = (text: string) => `"${text.replaceAll('"', '""')}"`;

describe('list cells', () => {
  test.each([
    [`['ok', "don't", ',']`, ['ok', "don't", ',']],
    ['[np.int64(3), np.int64(4)]', [3, 4]],
    ["[np.str_('a'), np.str_('b')]", ['a', 'b']],
    ['[  7  12 300]', [7, 12, 300]],
    ['[  7  12\n 300]', [7, 12, 300]],
    [
      '[[1. 2.]\n [3. 4.5]]',
      [
        [1, 2],
        [3, 4.5],
      ],
    ],
    ["['a' 'b']", ['a', 'b']],
    ['[array([1, 2], dtype=int32), array([3], dtype=int32)]', [[1, 2], [3]]],
    ['(1, 2)', [1, 2]],
    ['[1, None, nan, -inf]', [1, null, NaN, -Infinity]],
    ['[True, False]', [true, false]],
    [
      String.raw`['a\nb', '\xe9\u20ac\U0001f600', "\ud83d\ude00", '\\', '...']`,
      ['a\nb', 'é€😀', '😀', '\\', '...'],
    ],
    [String.raw`[b'\xff\x00']`, [Uint8Array.of(255, 0)]],
  ])('%j', async (text, x) => {
    expect(await rowsOf(csv(`id,x\n1,${cell(text)}\n`))).toEqual([{ id: 1, x }]);
  });

  test.each([
    ['[   0    1    2 ... 1997 1998 1999]', /line 3: "x" holds .*the export lost/],
    ['[0, 1, ..., 9]', /the export lost/],
    ['[1, 2, 3', /line 3: .*ends before its last bracket/],
    ['[1,000 2,000]', /line 3: /],
    ['[__import__("os").getpid()]', /line 3: .*something other than numbers/],
    ['N/A', /line 3: "x" is a column of lists, but "N\/A" is none.*--verbatim x/],
  ])('%j is refused', async (text, message) => {
    await expect(rowsOf(csv(`id,x\n1,[5]\n2,${cell(text)}\n`))).rejects.toThrow(message);
  });

  test('a column of nothing but elided cells is refused too', async () => {
    await expect(rowsOf(csv('x\n[0 1 ... 9]\n'))).rejects.toThrow('the export lost');
  });

  test('text with brackets is text, and a whole list among text needs a word from the user', async () => {
    const texts = ['[laughs] hello', '[deleted]', '[1] Smith', '(555)', '[...]'];
    expect((await rowsOf(csv(`t\n${texts.join('\n')}\n`))).map(({ t }) => t)).toEqual(texts);
    const mixed = csv('t,n\nhello,1\n[1],2\n');
    await expect(rowsOf(mixed)).rejects.toThrow(/line 3: "t" holds the list \[1\].*--verbatim t/);
    expect((await rowsOf(mixed, { verbatim: ['t'] })).map(({ t }) => t)).toEqual(['hello', '[1]']);
  });

  test('any JSON list of strings comes back', async () => {
    const lists = fc.array(fc.array(fc.string({ unit: 'binary' })), { minLength: 1 });
    await fc.assert(
      fc.asyncProperty(lists, async (rows) => {
        const source = csv(
          `id,x\r\n${rows.map((row, id) => `${id},${cell(JSON.stringify(row))}\r\n`).join('')}`,
        );
        expect((await rowsOf(source)).map(({ x }) => x)).toEqual(rows);
      }),
    );
  });
});

describe('plain cells', () => {
  test('text that looks typed or missing stays as written', async () => {
    const source = csv(
      'date,code,word,phone\n01-02-03,0042,null,+41\n04-05-06,0100,NA,+42\nx,7,None,+43\ny,8,nan,\n',
    );
    expect(await rowsOf(source)).toEqual([
      { date: '01-02-03', code: '0042', word: 'null', phone: '+41' },
      { date: '04-05-06', code: '0100', word: 'NA', phone: '+42' },
      { date: 'x', code: '7', word: 'None', phone: '+43' },
      { date: 'y', code: '8', word: 'nan', phone: '' },
    ]);
  });

  test('an empty cell is null among numbers, bools and lists', async () => {
    expect(await rowsOf(csv('id,n,b,l\n1,2.5,TRUE,[1]\n2,,,\n'))).toEqual([
      { id: 1, n: 2.5, b: true, l: [1] },
      { id: 2, n: null, b: null, l: null },
    ]);
  });

  test('text after many numbers makes them all text as written, with a notice', async () => {
    const { text, count } = manyLines(`1.50,${'w'.repeat(200)}`);
    const source = csv(`n,pad\n,w\n${text}NA,w\n`);
    const rows = await rowsOf(source);
    expect([rows.length, rows[0].n, rows[1].n, rows.at(-1).n]).toEqual([
      count + 2,
      '',
      '1.50',
      'NA',
    ]);
    expect((await profile({ sources: source })).notices).toEqual([
      expect.stringContaining(`line ${count + 3} holds "NA"`),
    ]);
    await expect(rowsOf(source, { dtype: { n: 'float32' } })).rejects.toThrow(
      `line ${count + 3}: "n" holds "NA"`,
    );
  });
});

describe('tables', () => {
  const ROWS = [
    { word: 'né, "x"', ids: [1, 2] },
    { word: 'b', ids: [3] },
  ];
  test.each([
    ['commas', 'word,ids\n"né, ""x""","[1, 2]"\nb,[3]\n'],
    ['a mark, CRLF and no last line end', '\ufeffword,ids\r\n"né, ""x""","[1, 2]"\r\nb,[3]'],
    ['CR alone', 'word,ids\r"né, ""x""","[1, 2]"\rb,[3]\r'],
    ['semicolons', 'word;ids\n"né, ""x""";[1, 2]\nb;[3]\n'],
    ['tabs', 'word\tids\nné, "x"\t[1, 2]\nb\t[3]\n'],
    ['empty rows and a title', 'My export,\n\nword,ids\n"né, ""x""","[1, 2]"\n,\n\nb,[3]\n'],
    ['a delimiter at the end of each line', 'word,ids,\n"né, ""x""","[1, 2]",\nb,[3],\n'],
    ["pandas' index", ',word,ids\n0,"né, ""x""","[1, 2]"\n1,b,[3]\n'],
  ])('%s', async (_, text) => {
    expect(await rowsOf(csv(text))).toEqual(ROWS);
  });

  test('an empty row is counted in a notice', async () => {
    const { notices } = await profile({ sources: csv('a,b\n1,2\n,\n3,4\n,\n') });
    expect(notices).toEqual([expect.stringContaining('left out 2 empty rows, on line 3, 5')]);
  });

  test('one sequence a line', async () => {
    expect(await rowsOf(csv('1,2\n3,4,5\n6,7,8,9\n'))).toEqual([
      { column0: [1, 2] },
      { column0: [3, 4, 5] },
      { column0: [6, 7, 8, 9] },
    ]);
    expect(await rowsOf(csv('a,b\nc\n'), { format: 'csv-lists' })).toEqual([
      { column0: ['a', 'b'] },
      { column0: ['c'] },
    ]);
  });

  test('a first row like the others is no header, unless the user says so', async () => {
    expect(await schemaOf(csv('a,1\nb,2\n'))).toEqual({
      column0: 'string []',
      column1: 'int64 []',
    });
    expect(await rowsOf(csv('a,1\nb,2\n'), { header: true })).toEqual([{ a: 'b', 1: 2 }]);
    expect(await rowsOf(csv('a\nb\n'), { header: false })).toEqual([
      { column0: 'a' },
      { column0: 'b' },
    ]);
  });

  test('a header that is only a guess brings a notice', async () => {
    const { notices } = await profile({ sources: csv('hello world,pos\nbad thing,neg\n') });
    expect(notices).toEqual([
      expect.stringMatching(/"hello world", "pos", was taken as the header.*--header no/),
    ]);
    expect(await rowsOf(csv('0,1\n1.0,2.0\n4.0,\n'))).toEqual([
      { 0: 1, 1: 2 },
      { 0: 4, 1: null },
    ]);
  });

  test('numbers parted by spaces, and bare lists, are read whole', async () => {
    const lists = [{ column0: [1, 2, 3] }, { column0: [4, 5] }];
    expect(await rowsOf(csv('1 2 3\n4 5\n'))).toEqual(lists);
    expect(await rowsOf(csv('[1, 2, 3]\r\n[4, 5]\r\n'))).toEqual(lists);
    expect(await rowsOf(csv('[1],[2]\n[3],[4]\n'))).toHaveLength(2);
    expect(await rowsOf(csv('text\nhello; world\n'))).toEqual([{ text: 'hello; world' }]);
  });

  test('bare quotes in a TSV join no lines, even where they pair up', async () => {
    const rows = await rowsOf(fileOf('a.tsv', 'id\tverse\n1\t"so it began\n2\tand ended"\n'));
    expect(rows.map(({ verse }) => verse)).toEqual(['"so it began', 'and ended"']);
  });

  test('quoted line breaks survive the edges of chunks, and lines are still counted', async () => {
    const { text, count } = manyLines(`7,"${'line\n'.repeat(40)}"`);
    expect(await rowsOf(csv(`id,text\n${text}`))).toEqual(
      Array.from({ length: count }, () => ({ id: 7, text: 'line\n'.repeat(40) })),
    );
    await expect(rowsOf(csv(`id,text\n${text}1,2,3\n`))).rejects.toThrow(
      `line ${count * 41 + 2}: this row has 3 cells`,
    );
  });

  test.each([
    ['a,b\n1,x\n2,y,z\n3,y\n', /line 3: this row has 3 cells, where the table has 2/],
    ['a,b\n1,"x\n2,y\n', /line 2: a cell opens with a quote.*--quotes no/],
    ['a,a\n1,2\n', /line 1: two columns are named "a"/],
    [Buffer.from('a,b\n1,x\n2,caf\xe9\n', 'latin1'), /line 3: this is not UTF-8/],
    [Buffer.from('\ufeffa,b\n1,2\n', 'utf16le'), /is UTF-16 text. Save it as UTF-8/],
  ])('fault %#', async (text, message) => {
    await expect(rowsOf(csv(text))).rejects.toThrow(message);
  });

  test.skipIf(lacksShared)('poem_sentiment_train.tsv has all its 892 rows', async () => {
    expect(await rowsOf(shared('real/poem_sentiment_train.tsv'))).toHaveLength(892);
  });
});
