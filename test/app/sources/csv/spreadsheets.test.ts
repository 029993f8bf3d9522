// Tables as spreadsheets, Windows and other programs save them give the rows of the clean table.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { profile } from '../../../../app/index.js';
import { converted, rowsOf } from '../../../support/calls.js';
import { fileOf, jsonl } from '../../../support/files.js';

const CLEAN = [
  { name: 'Ann', age: 31, note: 'tall' },
  { name: 'Bo', age: 4, note: '' },
  { name: 'Cy', age: 50, note: 'new' },
];
const BODY = 'name,age,note\nAnn,31,tall\nBo,4,\nCy,50,new\n';

test.each([
  ['a title of two cells', `Export;;2026-03-01\n${BODY.replaceAll(',', ';')}`],
  ['a dated title as wide as the table', `Export,by Ann,2026-03-01\n${BODY}`],
  ['two titles', `Export\nof March\n${BODY}`],
  ['two titles, of which one is a number', `Export\n2026\n${BODY.replaceAll(',', ';')}`],
  ['two padded titles', `Export,,\nMade on,2026-03-01,\n,,\n${BODY}`],
  ['a start in column B', `,Export,,\n${BODY.replace(/^(?=.)/gm, ',')}`],
  ['a start in column C', BODY.replace(/^(?=.)/gm, ',,')],
  ['no empty last cells', BODY.replace('4,', '4')],
  ['a space after each comma', BODY.replaceAll(',', ', ')],
  ['quotes after those spaces', BODY.replaceAll(',', ', ').replace('tall', '"tall"')],
  ['the header again', BODY.replace('Cy', '\ufeffname,age,note\nCy')],
])('a table with %s', async (_, text) => {
  expect(await rowsOf(fileOf('a.csv', text))).toEqual(CLEAN);
  await converted(fileOf('a.csv', text));
});

test('any mix of such habits gives the clean rows', async () => {
  const word = fc.constantFrom('red', 'a b', 'x, y', 'say "hi"', 'é', '');
  const habits = fc.record({
    rows: fc.array(fc.record({ id: fc.nat(999), word, note: word }), {
      minLength: 3,
      maxLength: 9,
    }),
    delimiter: fc.constantFrom(',', ';', '\t'),
    titles: fc.subarray([['Export'], ['Made on', '', '2026-03-01'], ['']]),
    indent: fc.nat(2),
    padsTitles: fc.boolean(),
    trims: fc.boolean(),
    repeatsHeader: fc.boolean(),
    isWindows: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(habits, async ({ rows, delimiter, titles, indent, ...has }) => {
      fc.pre(rows[0].note !== '');
      const header = ['id', 'word', 'note'];
      const body = rows.map((row) => [String(row.id), row.word, row.note]);
      if (has.repeatsHeader) body.splice(2, 0, header);
      const above = titles.map((cells) =>
        has.padsTitles ? header.map((_, at) => cells[at] ?? '') : cells,
      );
      const lines = [...above, header, ...body].map((cells) => {
        const quoted = cells.map((cell) =>
          /[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell,
        );
        const line = delimiter.repeat(indent) + quoted.join(delimiter);
        return has.trims && body.includes(cells) ? line.replace(/[,;\t]+$/, '') : line;
      });
      const text = has.isWindows ? `\ufeff${lines.join('\r\n')}\r\n` : `${lines.join('\n')}\n`;
      expect(await rowsOf(fileOf('a.csv', text)), text).toEqual(rows);
    }),
    { numRuns: 300 },
  );
});

test.each(['Reviews,\ntext,label\ngood,pos\nbad,neg\n', 'text, label\n"good", pos\nbad, neg\n'])(
  'a table of only text: %j',
  async (text) => {
    expect(await rowsOf(fileOf('a.csv', text))).toEqual([
      { text: 'good', label: 'pos' },
      { text: 'bad', label: 'neg' },
    ]);
  },
);

test('years name columns, unless the rows below hold years too', async () => {
  expect(await rowsOf(fileOf('a.csv', 'country,2019,2020\nPeru,3,4\nChad,5,6\n'))).toEqual([
    { country: 'Peru', 2019: 3, 2020: 4 },
    { country: 'Chad', 2019: 5, 2020: 6 },
  ]);
  expect(await rowsOf(fileOf('a.csv', 'lamp,1999\nmug,750\n'))).toHaveLength(2);
  expect(await rowsOf(fileOf('a.csv', 'Ann,2019,2020\nBo,2001,2005\n'))).toHaveLength(2);
});

test.each(['1  2.5 \n30   4 \n', '  1 2.5\n 30   4\n', '1 2.5  \r\n30 4  \r\n'])(
  'numbers are parted by any spaces: %j',
  async (text) => {
    expect(await rowsOf(fileOf('a.txt', text))).toEqual([
      { column0: 1, column1: 2.5 },
      { column0: 30, column1: 4 },
    ]);
  },
);

test('a short last row without a line end may have been cut off, and is a bad row', async () => {
  await expect(rowsOf(fileOf('a.csv', 'a,b\n1,2\n3'))).rejects.toThrow(
    'line 3: this row has 1 cell',
  );
  const { notices } = await profile({ sources: fileOf('a.csv', 'a,b\n1,2\n3\n') });
  expect(notices.join()).toContain(
    'the last cells are missing, and were taken as empty, on line 3',
  );
});

test.each([
  [
    ['"Hi" he said', '"Bye"'],
    ['"Hi" he said', '"Bye"'],
  ],
  [
    ['"Hi"', '"5 inches'],
    ['"Hi"', '"5 inches'],
  ],
  [
    ['"a ""b"""', '"c\td"'],
    ['a "b"', 'c\td'],
  ],
])("a TSV's late quotes mean what early ones would: %j", async (cells, expected) => {
  const filler = 'some plain words\t1\n'.repeat(2 ** 17);
  const text = `text\tn\n${cells.map((cell) => `${filler}${cell}\t2\n`).join('')}`;
  const rows = await rowsOf(fileOf('a.tsv', text), { steps: ['filter: n == 2'] });
  expect(rows.map((row) => row.text)).toEqual(expected);
});

test.each([
  [
    () => jsonl({ x: 'n/a' }, { x: 1 }, { x: 2 }),
    'line 1: "x" holds "n/a", where most values are numbers',
  ],
  [
    () => jsonl({ x: 7 }, { x: [1] }, { x: [2] }),
    'line 1: "x" holds 7, where most values are lists',
  ],
  [
    () => jsonl({ x: 7 }, { x: { y: 1 } }, { x: { y: 2 } }),
    'line 1: "x" holds 7, where most values are objects',
  ],
  [() => jsonl([[1], 0, 0], [[1], 0], [[2], 1]), 'line 1: this row has 3 items, where most have 2'],
  [
    () => fileOf('a.csv', '1,a\n2,b,c\n3,d,e\n'),
    'line 1: this row has 2 cells, where the table has 3',
  ],
  [
    () => fileOf('a.csv', 'n,x\n1,7\n2,[1]\n3,[2]\n'),
    'line 2: "x" holds 7, where most values are lists',
  ],
])('an odd first row is the one that is blamed and skipped: %#', async (make, message) => {
  await expect(rowsOf(make())).rejects.toThrow(message);
  const { ledger } = await converted(make(), { badRows: 'skip' });
  expect(ledger.rows).toMatchObject({ kept: 2, skipped: 1 });
});

test('a header that is narrower than the rows is blamed, and never skipped past', async () => {
  const source = fileOf('a.csv', 'a,b\n1,2,3\n4,5,6\n7,8\n9,1,2\n');
  await expect(rowsOf(source, { badRows: 'skip' })).rejects.toThrow(
    'line 1: the header has 2 cells, where most rows have 3',
  );
});

test('an odd first file is outvoted by the next', async () => {
  const sources = [jsonl({ x: 'n/a' }), jsonl({ x: 1 }), jsonl({ x: 2 })];
  await expect(rowsOf(sources)).rejects.toThrow(`${sources[0]} line 1`);
  expect(await rowsOf(sources, { badRows: 'skip' })).toEqual([{ x: 1 }, { x: 2 }]);
});

test('most rows are not skipped for the sake of a long odd start', async () => {
  const sources = [
    jsonl(...Array(1000).fill('{"x":"n/a"}')),
    jsonl(...Array(9000).fill('{"x":1}')),
  ];
  await expect(converted(sources, { badRows: 'skip' })).rejects.toThrow(
    '9,000 of 10,000 rows would be skipped',
  );
  const { notices } = await converted(sources, { badRows: 'skip', maxRowsLost: '100%' });
  expect(notices.join()).toContain('Most rows were skipped: 9,000 of 10,000 rows');
});

test('spaces after the commas go, also where quoted cells have none', async () => {
  expect(await rowsOf(fileOf('a.csv', 'n, name\n1, Ann\n2,"Cy, Jr"\n'))).toEqual([
    { n: 1, name: 'Ann' },
    { n: 2, name: 'Cy, Jr' },
  ]);
});
