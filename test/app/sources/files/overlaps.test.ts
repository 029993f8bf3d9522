// No row of a folder is read twice, or passed over, in silence.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { profile, run } from '../../../../app/index.js';
import { converted, newOutput, rowsOf } from '../../../support/calls.js';
import { folderOf, wav } from '../../../support/files.js';

const ROW = '{"x":1}\n';
const holding = (names: string) =>
  folderOf(
    Object.fromEntries(
      names.split(' ').map((name) => [name, name.endsWith('gz') ? gzipSync(ROW) : ROW]),
    ),
  );

test.each([
  ['d.jsonl d.jsonl.gz', /d\.jsonl\.gz seems to be a copy of .*d\.jsonl\./],
  ['a-00000-of-00001.jsonl a-00000-of-00002.jsonl a-00001-of-00002.jsonl', /two exports/],
  ['a-00000-of-00001-0123abcd.jsonl a-00000-of-00001-4567abcd.jsonl', /two exports/],
  ['a-00000-of-00003.jsonl a-00002-of-00003.jsonl', /one of 3 shards.*missing: 1\./],
])('a folder of %s is refused, and its files are read with a notice', async (names, message) => {
  const folder = holding(names);
  await expect(rowsOf(folder)).rejects.toThrow(message);
  const sources = names.split(' ').map((name) => path.join(folder, name));
  expect((await profile({ sources })).notices.join()).toMatch(message);
});

test('whole sets of shards pass, counted from 0 or from 1', async () => {
  const folder = holding('a-0-of-2.jsonl a-1-of-2.jsonl b-1-of-2.jsonl b-2-of-2.jsonl');
  expect(await profile({ sources: folder })).toMatchObject({ rows: 4, notices: [] });
});

test.each(['', '/**/*.jsonl'])(
  'what an unfinished write left is passed over: "%s"',
  async (glob) => {
    const { rows, notices } = await profile({
      sources: holding('a.jsonl _temporary/0/a.jsonl') + glob,
    });
    expect(rows).toBe(1);
    expect(notices.join()).toMatch(/_temporary.*a write that did not finish/);
  },
);

test.each(['metadata/v1.metadata.json', '.hoodie/a'])(
  'a table with %s is refused',
  async (name) => {
    await expect(rowsOf(holding(`${name} data/a.jsonl`))).rejects.toThrow(
      /is an? (Iceberg|Hudi) table/,
    );
  },
);

test.each(['', '/*.jsonl'])('run names the files that have come since: "%s"', async (glob) => {
  const folder = holding('jan.jsonl');
  let { output } = await converted(folder + glob);
  writeFileSync(path.join(folder, 'feb.jsonl'), ROW);
  for (let round = 0; round < 2; round++) {
    const again = await run(path.join(output, 'pipeline.yaml'), { output: (output = newOutput()) });
    expect(again.ledger.records).toBe(1);
    expect(again.notices.join()).toMatch(
      /now has 1 file that the pipeline does not list.*feb\.jsonl/,
    );
  }
  const all = await run(path.join(output, 'pipeline.yaml'), {
    sources: folder,
    engine: 'native',
    output: newOutput(),
  });
  expect(all).toMatchObject({ ledger: { records: 2 }, notices: [] });
});

const CLIPS = { 'cat/a.wav': wav(90), 'dog/b.wav': wav(80) };

test('a small table does not hide the clips, unless it lists them', async () => {
  const beside = await profile({
    sources: folderOf({ ...CLIPS, 'classes.csv': 'id,name\n0,cat\n' }),
  });
  expect(beside.columns.map(({ name }) => name)).toEqual(['audio', 'label']);
  expect(beside.notices.join()).toContain('classes.csv');
  const listing = await rowsOf(folderOf({ ...CLIPS, 'clips.csv': 'path,n\ncat/a.wav,1\n' }));
  expect(listing).toEqual([{ path: 'cat/a.wav', n: 1 }]);
});

test('a clip that cannot be decoded is a bad row, and counts against the budget', async () => {
  const folder = folderOf({ ...CLIPS, 'dog/c.m4a': '\0\0\0\x20ftypM4A ' });
  await expect(converted(folder)).rejects.toThrow('c.m4a: this clip is not WAV');
  await expect(converted(folder, { badRows: 'skip', maxRowsLost: 0 })).rejects.toThrow(
    'over the budget of 0',
  );
});

test.each([
  ['a|Hello there|Hello there\nb|"Hi," he said|"Hi," he said\n', {}],
  ['a|"Hi," he said|x\nb|Hello there|y\n', {}],
  [
    'a|Hello there|Hello there\nb|"Hi," he said|x\n',
    { header: false, quotes: false, delimiter: '|' },
  ],
  ['a:Hello there\nb:"Hi," he said\n', { delimiter: ':' }],
])('a metadata table such as LJSpeech has is read: %#', async (table, settings) => {
  const folder = folderOf({ 'wavs/a.wav': wav(3), 'wavs/b.wav': wav(3), 'metadata.csv': table });
  const rows = await rowsOf(folder, settings);
  expect(new Set(rows.map((row) => row.column1))).toEqual(
    new Set(['Hello there', '"Hi," he said']),
  );
});
