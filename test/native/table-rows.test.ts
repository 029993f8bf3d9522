// The addon's splitter of tables and its shortcuts for numbers, against Papa Parse and Number.
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { splitRows } from '../../app/sources/csv/rows.js';
import { native } from '../../app/system/native.js';
import { cellReader } from '../../app/values/cell.js';

const cell = fc.string({
  unit: fc.constantFrom('a', '1', ' ', ',', ';', '"', '\n', '\xe9', 'longer than a word'),
});
const tables = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { minLength: 1 });
const dialects = fc.record({
  delimiter: fc.constantFrom(',', ';', ', '),
  newline: fc.constantFrom('\n', '\r\n'),
});

test('whatever Papa Parse writes is split into its cells, with each row on its line', () => {
  fc.assert(
    fc.property(tables, dialects, fc.boolean(), (table, { delimiter, newline }, isEnded) => {
      const lines = table.map((row) => Papa.unparse([row], { delimiter }));
      const text = lines.join(newline) + (isEnded ? newline : '');
      const dialect = { delimiter, quotes: true, lineEnd: '\n' } as const;
      const rows = splitRows(text, dialect);
      expect(rows.map(({ cells }) => cells)).toEqual(table);

      const shape = { width: 3, unused: new Int32Array() };
      const found = native().findTableRows(Buffer.from(text, 'latin1'), dialect, shape, true, 1);
      const starts = [0, ...rows.map(({ end }) => end)];
      expect([...found.starts]).toEqual(starts);
      expect([...found.lines].slice(0, -1)).toEqual(
        starts.slice(0, -1).map((at) => text.slice(0, at).split('\n').length),
      );
      const isUnusual = (row: string[]) => row.length !== 3 || row.every((own) => /^ *$/.test(own));
      expect([...found.unusual]).toEqual([...table.keys()].filter((row) => isUnusual(table[row])));
    }),
    { numRuns: 500 },
  );
});

test('any text has its first fault in quoting where Papa Parse finds it', () => {
  const unit = fc.constantFrom('a', ',', '"', '""', ' ', '\n', ',"', '",', 'abcdefghi');
  fc.assert(
    fc.property(fc.string({ unit, size: 'medium' }), (start) => {
      const text = `${start}\n`;
      const { data, errors } = Papa.parse<string[]>(text, { delimiter: ',', newline: '\n' });
      const rows = splitRows(text, { delimiter: ',', quotes: true, lineEnd: '\n' });
      const sound = errors[0]?.row ?? data.length - 1;
      expect(rows.slice(0, sound).map(({ cells }) => cells)).toEqual(data.slice(0, sound));
      expect(rows[sound]?.quoting).toBe(
        { MissingQuotes: 'open', InvalidQuotes: 'broken' }[errors[0]?.code],
      );
    }),
    { numRuns: 1000 },
  );
});

test('numbers of any length are read exactly, and anything else makes the column text', async () => {
  const digits = (most: number) => fc.stringMatching(new RegExp(`^(0|[1-9][0-9]{0,${most}})$`));
  const integers = fc
    .tuple(fc.constantFrom('', '', '-'), digits(17))
    .map((parts) => parts.join(''));
  const decimals = fc
    .tuple(fc.constantFrom('', '-'), digits(8), fc.stringMatching(/^\.[0-9]{0,9}$/))
    .map((parts) => parts.join(''));
  const read = async (cells: string[]) => {
    const text = Buffer.from(`${cells.join('\0')}\0`);
    const [column] = (await native().parseCells(text, { hints: [] }, ['x'])).columns;
    return cells.map((_, row) => cellReader(column)(row));
  };
  await fc.assert(
    fc.asyncProperty(
      fc.array(integers, { minLength: 3 }),
      fc.array(decimals, { minLength: 1 }),
      fc.constantFrom('1:', '/1', '12345678x', 'x12345678', '01', '1 2', '1é'),
      async (whole, fractions, other) => {
        expect((await read(whole)).map(BigInt)).toEqual(whole.map(BigInt));
        expect(await read(fractions)).toEqual(fractions.map(Number));
        expect(await read([...whole, other])).toEqual([...whole, other]);
      },
    ),
    { numRuns: 300 },
  );
});
