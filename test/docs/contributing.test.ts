import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { FileBytes } from '../../app/system/file-bytes.js';
import { cellReader } from '../../app/values/cell.js';
import { ROOT } from '../environment.js';
import { fileOf } from '../support/files.js';

const textOf = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');

test("CONTRIBUTING's files, and the names that it says are in them, exist", () => {
  const text = textOf('CONTRIBUTING.md');
  const files = [...text.matchAll(/`((?:app|main|renderer|test)\/[^`]*)`/g)].map(
    ([, file]) => file,
  );
  expect(files.filter((file) => !existsSync(path.join(ROOT, file)))).toEqual([
    'app/sources/fasta.ts',
  ]);
  const places = [...text.matchAll(/`(\w+)`\s+(?:in\s+|from\s+|\()`(\w+\/[^`]+\.tsx?)`/g)];
  expect(places.length).toBeGreaterThan(5);
  expect(places.filter(([, name, file]) => !textOf(file).includes(name))).toEqual([]);
});

test("CONTRIBUTING's source reads a file", async () => {
  const code = /```ts\n([^]*?)```/
    .exec(textOf('CONTRIBUTING.md'))![1]
    .replace(
      /from '(.*)\.js'/g,
      (_, name) => `from ${JSON.stringify(path.join(ROOT, 'app/sources', `${name}.ts`))}`,
    );
  const { fasta } = await import(fileOf('fasta.ts', code));
  const text = '>one\nAC\nGT\n>two\nA\n';
  const bytes = await FileBytes.open(fileOf('a.fasta', text), text.length);
  expect(fasta.detect(bytes.head, bytes.path)).toBe(true);
  const { value: chunk } = await fasta.read({ bytes }).next();
  bytes.close();
  const { columns } = await chunk.parse({});
  expect([0, 1].map((row) => cellReader(columns[0])(row))).toEqual(['ACGT', 'A']);
});
