import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { exportPlan, run } from '../../app/index.js';
import { FileBytes } from '../../app/system/file-bytes.js';
import { cellReader } from '../../app/values/cell.js';
import { ROOT } from '../environment.js';
import { converted, newOutput, rowsOf, shardBytes } from '../support/calls.js';
import { fileOf, jsonl } from '../support/files.js';
import { addKinds } from '../support/steps.js';

const textOf = (file: string) => readFileSync(path.join(ROOT, file), 'utf8');
const EXAMPLES = ['app/steps/rows/length.ts', 'app/sources/subtitles/subtitles.ts'];

/** Imports one of the page's examples as if it were the file that the page calls it. */
function importExample(file: string) {
  const blocks = [...textOf('CONTRIBUTING.md').matchAll(/```ts\n([^]*?)```/g)];
  const code = blocks[EXAMPLES.indexOf(file)][1].replace(/from '(.*)'/g, (_, name) => {
    const target = name.startsWith('.')
      ? path.join(ROOT, path.dirname(file), name.replace(/js$/, 'ts'))
      : path.join(ROOT, 'node_modules', name, 'index.js');
    return `from ${JSON.stringify(target)}`;
  });
  return import(fileOf(path.basename(file), code));
}

test("CONTRIBUTING's files, and the names that it says are in them, exist", () => {
  const text = textOf('CONTRIBUTING.md');
  const files = [...text.matchAll(/`((?:app|main|renderer|test)\/[^`]*)`/g)].map(
    ([, file]) => file,
  );
  expect(files.filter((file) => !existsSync(path.join(ROOT, file)))).toEqual(EXAMPLES);
  const places = [...text.matchAll(/`(\w+)`\s+(?:in\s+|from\s+|\()`(\w+\/[^`]+\.tsx?)`/g)];
  expect(places.length).toBeGreaterThan(5);
  expect(places.filter(([, name, file]) => !textOf(file).includes(name))).toEqual([]);
});

test("the architecture's files exist", () => {
  const files = [...textOf('docs/architecture.md').matchAll(/`((?:app|main|test)\/[^`]*)`/g)];
  expect(files.length).toBeGreaterThan(10);
  expect(
    files.map(([, file]) => file).filter((file) => !existsSync(path.join(ROOT, file))),
  ).toEqual([]);
});

test("CONTRIBUTING's step runs in a job, is counted, pinned and described", async () => {
  addKinds((await importExample(EXAMPLES[0])).length);
  const source = jsonl({ words: ['a', 'b'] }, { words: null }, { words: [] });
  const steps = ['length: words'];
  await expect(rowsOf(source, { steps })).rejects.toThrow('line 2: "words" is null.');
  await expect(rowsOf(source, { steps: ['length: word'] })).rejects.toThrow('no column "word"');

  const result = await converted(source, { steps, badRows: 'skip' });
  expect(await rowsOf(result.output)).toEqual([
    { words: ['a', 'b'], length: 2 },
    { words: [], length: 0 },
  ]);
  expect(result.ledger.steps).toEqual([
    { kind: 'length', rowsIn: 3, rowsOut: 2, removed: { skipped: 1 } },
  ]);
  const again = await run(path.join(result.output, 'pipeline.yaml'), { output: newOutput() });
  expect(shardBytes(again)).toEqual(shardBytes(result));
  expect((await exportPlan('schema')).text).toContain('Adds a column with the length of a list.');
});

test("CONTRIBUTING's source reads a file", async () => {
  const { subtitles } = await importExample(EXAMPLES[1]);
  const text = '1\n00:01 --> 00:02\nGood\nday\n\n2\n00:03 --> 00:04\nBye\n';
  const bytes = await FileBytes.open(fileOf('a.srt', text), text.length);
  expect(subtitles.detect(bytes.head, bytes.path)).toBe(true);
  const { value: chunk } = await subtitles.read({ bytes }).next();
  bytes.close();
  const { columns } = await chunk.parse({});
  expect([0, 1].map((row) => cellReader(columns[0])(row))).toEqual(['Good day', 'Bye']);
});
