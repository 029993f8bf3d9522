import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { plan, profile, run, type Settings } from '../../../../app/index.js';
import { Spill } from '../../../../app/spill/spill.js';
import {
  converted,
  newOutput,
  rowsOf,
  schemaOf,
  shardBytes,
  submit,
} from '../../../support/calls.js';
import { fileOf, jsonl, manyLines } from '../../../support/files.js';

const words = jsonl(
  { w: ['b', 'a', 'a'], label: 'no', v: 1 },
  { w: ['c'], label: 'yes', v: 2 },
  { w: ['a', 'b'], label: 'yes', v: 6 },
);
const pipelineOf = ({ output }: { output: string }) => path.join(output, 'pipeline.yaml');

async function countSpills(steps: string[]): Promise<number> {
  const add = vi.spyOn(Spill.prototype, 'add');
  onTestFinished(() => add.mockRestore());
  add.mockClear();
  await profile({ sources: words, steps });
  return new Set(add.mock.contexts).size;
}

test('streaming steps chain with no spill between them, and one that learns adds one', async () => {
  const streaming = ['filter: v > 1', 'origin: {row: n}', 'explode: w', 'rename: {w: word}'];
  const one = await countSpills(streaming.slice(0, 1));
  expect(await countSpills(streaming)).toBe(one);
  expect(await countSpills([...streaming, 'vocab: word', 'filter: word >= 0'])).toBe(one + 1);
});

test('a wrong name fails before the rest of a table is read', async () => {
  const source = fileOf('a.csv', `a,b\n${manyLines('1,2').text.repeat(4)}1,2,3\n`);
  await expect(profile({ sources: source, steps: ['select: a', 'filter: b > 0'] })).rejects.toThrow(
    'step 2 (filter): there is no column "b"',
  );
});

test.each<Settings>([
  { length: { w: 2 } },
  { padValue: { w: 'x' } },
  { label: 'w' },
  { group: [['w', 'word']] },
  { transform: { w: 'vocab' } },
])('%j names a column that the steps have renamed, and is refused', async (settings) => {
  await expect(plan({ sources: words, steps: ['rename: {w: word}'], ...settings })).rejects.toThrow(
    'there is no column "w"',
  );
});

test('shape and unpad come before the steps, and transform after them', async () => {
  const source = jsonl(
    { m: [1, 2, 3, 4], x: [5, 0, 0], t: 'b' },
    { m: [7, 8], x: [5, 6, 0], t: 'a' },
  );
  const { output, ledger } = await converted(source, {
    transform: { label: 'vocab' },
    steps: ['filter: len(x) == 1', 'explode: m', 'rename: {t: label}'],
    shape: { m: '?x2' },
    unpadBy: { x: 'value:0' },
  });
  expect(ledger.steps!.map(({ kind }) => kind).join()).toBe(
    'shape,unpad,filter,explode,rename,vocab',
  );
  expect(await rowsOf(output)).toEqual([
    { m: [1, 2], x: [5], label: 0 },
    { m: [3, 4], x: [5], label: 0 },
  ]);
});

test('a step writes the bytes of the transform of its name', async () => {
  const transform = { w: 'vocab', label: 'vocab', v: 'normalize' };
  const steps = ['vocab: w', 'vocab: label', 'normalize: v'];
  expect(shardBytes(await converted(words, { steps }))).toEqual(
    shardBytes(await converted(words, { transform })),
  );
});

test('steps see floats from text in full, and dtype applies to the result', async () => {
  const source = fileOf('a.csv', 'lat,n\n37.774929501,1\n37.774929503,2\n');
  const steps = ['filter: lat > 37.774929502', 'rename: {n: m}', 'origin: {row: row}'];
  expect(await schemaOf(source, { steps, dtype: { m: 'int8', row: 'uint8' } })).toEqual({
    lat: 'float32 []',
    m: 'int8 []',
    row: 'uint8 []',
  });
  expect(await rowsOf(source, { steps, dtype: { lat: 'float64' } })).toEqual([
    { lat: 37.774929503, m: 2, row: 0 },
  ]);
});

test('a row that is too long after the steps is named by its line in the file', async () => {
  const steps = ['filter: v > 1', 'dedupe', 'rename: {w: word}'];
  await expect(converted(words, { steps, length: 1 })).rejects.toThrow('rows.jsonl line 3');
});

test('the pipeline repeats the job, and gives new data what was learned', async () => {
  const steps = ['rename: {w: word}', 'filter: v < 6', 'vocab: word', 'select: [word]'];
  const first = await converted(words, { steps });
  const again = await run(pipelineOf(first), { output: newOutput() });
  expect(shardBytes(again)).toEqual(shardBytes(first));
  expect(again.ledger).toEqual(first.ledger);

  const sources = jsonl({ w: ['c', 'new', 'a'], label: 'no', v: 0 });
  const later = await run(pipelineOf(first), { sources, output: newOutput() });
  expect(await rowsOf(later.output)).toEqual([{ word: [4, 1, 2] }]);
});

test('under run, steps are added to those of the pipeline', async () => {
  for (const steps of [[], ['filter: v < 6']]) {
    const first = await converted(words, { steps });
    const added = ['filter: v < 2', 'rename: {w: word}', 'explode: word', 'select: [word]'];
    const { output } = await run(pipelineOf(first), { steps: added, output: newOutput() });
    await submit(output);
    expect(await rowsOf(output)).toEqual([{ word: 'b' }, { word: 'a' }, { word: 'a' }]);
  }
});

test("a step's file is found from the pipeline's folder", async () => {
  const vocabulary = fileOf('labels.txt', 'yes\nno\n');
  const first = await converted(words, {
    steps: [{ vocab: { column: 'label', path: vocabulary } }],
  });
  expect(readFileSync(pipelineOf(first), 'utf8')).not.toContain(vocabulary);
  expect(shardBytes(await run(pipelineOf(first), { output: newOutput() }))).toEqual(
    shardBytes(first),
  );
});

test('the bytes are the same with any number of threads', async () => {
  const line = (id: number) => ({ key: id % 3001, x: [id, id % 7], filler: 'x'.repeat(1000) });
  const source = jsonl(...Array.from({ length: 6000 }, (_, id) => line(id)));
  const steps = ['dedupe: key', 'select: [key, x]', 'explode: x', 'origin: {row: n}'];
  const job = { steps, split: { train: 0.9, test: 0.1 } };
  expect(shardBytes(await converted(source, { ...job, threads: 1 }))).toEqual(
    shardBytes(await converted(source, { ...job, threads: 5 })),
  );
});
