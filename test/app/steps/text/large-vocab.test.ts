import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readManifest } from '../../../../app/folder/read-manifest.js';
import { exportPlan, run, type Settings } from '../../../../app/index.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';
import { checkParts, pinned } from '../../../support/parts.js';

const ODD = ['two\nlines', '"quoted" \\', '', 'é 7'];
const WORDS = [...ODD, ...Array.from({ length: 20_000 }, (_, at) => `w${at}`)];
const rows = () =>
  jsonl(...Array.from({ length: 200 }, (_, at) => ({ x: WORDS.slice(at * 101, at * 101 + 101) })));

test.each<[string, Settings]>([
  ['step', { steps: ['vocab: x'] }],
  ['transform', { transform: { x: 'vocab' } }],
])('the large vocabulary of a %s lies beside its pipeline, which repeats', async (_, settings) => {
  const first = await converted(rows(), settings);
  const [pipeline, file] = ['pipeline.yaml', 'vocabulary-1.json'].map((name) =>
    path.join(first.output, name),
  ) as [string, string];
  const values = WORDS.toSorted();
  expect(readFileSync(pipeline, 'utf8')).toContain('stored: vocabulary-1.json');
  expect(readFileSync(pipeline).length).toBeLessThan(1000);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(values);
  // The loaders decode by the manifest.
  const { steps, transforms } = await readManifest(first.output);
  expect(steps?.[0].vocab ?? transforms![0].steps[0]).toMatchObject({ values });
  expect((await exportPlan('prepare', first.output)).text).toContain('w19999');

  const [bytes, text] = [shardBytes(first), readFileSync(pipeline, 'utf8')];
  expect(shardBytes(await run(pipeline, { overwrite: true }))).toEqual(bytes);
  expect(readFileSync(pipeline, 'utf8')).toBe(text);
  const other = await run(pipeline, {
    sources: jsonl({ x: [...ODD, 'new'] }),
    output: newOutput(),
  });
  const ids = [...ODD.map((word) => values.indexOf(word) + 2), 1];
  expect(await rowsOf(other.output)).toEqual([{ x: ids }]);
  const held = await run(pipeline, { split: { train: 0.5, test: 0.5 }, output: newOutput() });
  expect(held.notices.join()).toContain('so it learns again');

  writeFileSync(file, '[1]');
  await expect(run(pipeline, { output: newOutput() })).rejects.toThrow(
    'not a JSON list of strings',
  );
  rmSync(file);
  await expect(run(pipeline, { output: newOutput() })).rejects.toThrow(
    'vocabulary-1.json: there is no such file',
  );
});

test('parts take a vocabulary from its file, and their merged folder has it too', async () => {
  const merged = await checkParts(await pinned(rows(), { steps: ['vocab: x'] }), 2);
  const text = readFileSync(path.join(merged.output, 'vocabulary-1.json'), 'utf8');
  expect(JSON.parse(text)).toEqual(WORDS.toSorted());
});

test('classes sort as JavaScript sorts strings, with the integers together and by value', async () => {
  const values = ['', '!', '-3', '007', '7', '10', '0.5', '1a', 'b', '😀', '\uff21'];
  const { steps } = await converted(jsonl(...values.toReversed().map((x) => ({ x }))), {
    steps: ['vocab: x'],
  });
  expect(steps![0].vocab).toMatchObject({ values });
});
