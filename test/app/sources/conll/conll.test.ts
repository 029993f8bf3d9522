import { expect, test } from 'vitest';
import { profile } from '../../../../app/index.js';
import { rowsOf } from '../../../support/calls.js';
import { fileOf, folderOf, lacksShared, shared } from '../../../support/files.js';

const CLEAN = '#\tO\n"\tO\nOslo\tB-LOC\n\n#tag\tO\n"a\tO\n';
const SENTENCES = [
  { tokens: ['#', '"', 'Oslo'], tags: ['O', 'O', 'B-LOC'] },
  { tokens: ['#tag', '"a'], tags: ['O', 'O'] },
];

test.each([
  ['tabs', CLEAN],
  ['spaces', CLEAN.replaceAll('\t', '  ')],
  ['Windows', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['blank lines with tabs', `\n${CLEAN.replace('\n\n', '\n\t\n\n')}\n\n`],
  ['no last line end', CLEAN.trim()],
  ['comments', `# id = 1\n${CLEAN.replace('\n\n', '\n\n# id 2\tdomain=en\n')}`],
  ['documents', `-DOCSTART-\tO\n\n${CLEAN}`],
  ['numbered words', '1\t#\tO\n2\t"\tO\n3\tOslo\tB-LOC\n\n1\t#tag\tO\n2\t"a\tO\n'],
])('%s: a word that is # or a quote is a word', async (_, text) => {
  for (const name of ['a.conll', 'a.txt', 'a.tsv'])
    expect(await rowsOf(fileOf(name, text))).toEqual(SENTENCES);
});

test("CoNLL-2003's folder gives its splits and its other fields, which can be named", async () => {
  const text = '-DOCSTART- -X- -X- O\n\nEU NNP I-NP I-ORG\n\nIt PRP I-NP O\n';
  const sources = folderOf({ 'eng.train': text, 'eng.testa': text });
  expect((await profile({ sources })).splits.map(({ name }) => name)).toEqual(['train', 'testa']);
  expect(Object.keys((await rowsOf(sources))[0])).toEqual(['tokens', 'column1', 'column2', 'tags']);
  expect((await rowsOf(sources, { names: ['w', 'pos', 'chunk', 'ner'] }))[0].pos).toEqual(['NNP']);
});

test('CoNLL-U gives its words, without contractions and comments', async () => {
  const lines = [
    '1-2 del _ _ _ _ _ _ _ _',
    '1 de de ADP _ _ 2 case _ _',
    '2 el el DET _ _ 0 root _ _',
  ];
  const text = `# text = del\n${lines.join('\n').replaceAll(' ', '\t')}\n\n`;
  expect(await rowsOf(fileOf('es.txt', text))).toMatchObject([
    { tokens: ['de', 'el'], tags: ['ADP', 'DET'], head: [2, 0], deprel: ['case', 'root'] },
  ]);
});

test('a line that lacks its tag makes its sentence a bad row', async () => {
  const source = fileOf('a.conll', `${CLEAN}\nfine\tO\nalone\n`);
  await expect(rowsOf(source)).rejects.toThrow(
    'line 9: this line has 1 field, where the other words have 2',
  );
  expect(await rowsOf(source, { badRows: 'skip' })).toEqual(SENTENCES);
});

test('sentences are whole across chunks', async () => {
  const { rows, columns } = await profile({
    sources: fileOf('a.conll', `${CLEAN}\n`.repeat(80_000)),
  });
  expect([rows, columns[0].lengths[0].histogram]).toEqual([
    160_000,
    [
      [2, 80_000],
      [3, 80_000],
    ],
  ]);
});

test.each([
  'x\ty\n1\t2\n\n3\t4\n5\t6\n',
  'name\tcity\nAda\tOslo\n\nBo\tRome\nCy\tBern\n',
  'text\tgrade\nvery good\tB\n\nnot bad\tB\n',
])('a table with blank lines stays a table: %j', async (text) => {
  expect(Object.keys((await rowsOf(fileOf('a.tsv', text)))[0])).toEqual(
    text.split('\n')[0].split('\t'),
  );
});

test.skipIf(lacksShared)('WNUT 17 has its published counts', async () => {
  const { rows, columns } = await profile({ sources: shared('raw/wnut17_dev.conll') });
  expect([rows, ...columns.map(({ values }) => values)]).toEqual([1009, 15_733, 15_733]);
});
