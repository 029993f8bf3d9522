import { expect, test } from 'vitest';
import { CHUNK_ROWS } from '../../../app/base/limits.js';
import { profile } from '../../../app/index.js';
import { rowsOf } from '../../support/calls.js';
import { fileOf } from '../../support/files.js';

const LINES = 3 * CHUNK_ROWS + 5;

test.each([
  ['a.csv', 'x\n'],
  ['a.jsonl', ''],
  ['a.txt', ''],
])('%s of tiny rows comes in several chunks, and loses none', async (name, header) => {
  const read = new Set<number>();
  const { rows } = await profile(
    { sources: fileOf(name, header + '7\n'.repeat(LINES)) },
    { onProgress: ({ done }) => void read.add(done) },
  );
  expect(rows).toBe(LINES);
  expect(read.size).toBeGreaterThan(3);
});

test('a quoted cell may have more lines than a chunk has rows', async () => {
  const cell = 'a\n'.repeat(LINES);
  const source = fileOf('a.csv', `n,text\n1,"${cell}"\n2,b\n`);
  expect((await rowsOf(source)).map(({ text }) => text)).toEqual([cell, 'b']);
});
