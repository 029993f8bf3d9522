import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { rowsOf } from '../../../support/calls.js';
import { fileOf, folderOf, manyLines } from '../../../support/files.js';

const TEXT = '>sp|P1|A_B a protein, naïve à \nMKV\nLA*\n\n>007\nac-gt\n>empty\n';
const ROWS = [
  { id: 'sp|P1|A_B', description: 'a protein, naïve à', sequence: 'MKVLA*' },
  { id: '007', description: '', sequence: 'ac-gt' },
  { id: 'empty', description: '', sequence: '' },
];

test.each([
  ['by its content', 'proteins.txt', TEXT],
  ['from Windows', 'a.fa', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
  ['with carriage returns alone', 'a.fa', TEXT.replaceAll('\n', '\r')],
  [
    'with comments, and no last line end',
    'a',
    `\n; old\n${TEXT.replace('LA*', ';note\nLA*').trim()}`,
  ],
  ['gzipped', 'a.faa.gz', gzipSync(TEXT)],
])('FASTA is read %s', async (_, name, content) => {
  expect(await rowsOf(fileOf(name, content))).toEqual(ROWS);
});

test('a folder of FASTA files is read, and quoted mail stays text', async () => {
  expect(await rowsOf(folderOf({ 'a.fasta': TEXT, 'README.txt': 'About' }))).toEqual(ROWS);
  expect(await rowsOf(fileOf('mail.txt', '> you wrote\nand I agree\n'))).toHaveLength(2);
});

test('a record may span chunks, and later ones keep their lines', async () => {
  const { text, count } = manyLines('ACGT'.repeat(20));
  const source = fileOf('a.fa', `>long\n${text}>joined\nAC>next\nGT\n`);
  await expect(rowsOf(source)).rejects.toThrow(
    `line ${count + 2}: this record's sequence holds ">nextGT"`,
  );
  const rows = await rowsOf(source, { badRows: 'skip' });
  expect(rows.map(({ sequence }) => sequence.length)).toEqual([count * 80]);
  await expect(rowsOf(fileOf('a.fasta', 'ACGT\n'))).rejects.toThrow('line 1: FASTA starts with');
});
