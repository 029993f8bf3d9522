// What the export refuses and says. test/tensorflow/test_spark.py runs the jobs.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseConfig, type Config, type Settings } from '../../../app/config/schema.js';
import { unhonouredSettings } from '../../../app/export/spark-settings.js';
import { exportPlan } from '../../../app/index.js';
import { converted, hemline } from '../../support/calls.js';
import { fileOf, jsonl } from '../../support/files.js';

const ROWS = [
  { a: [1], b: [1, 2, 3], y: 1 },
  { a: [1, 2], b: [1], y: null },
];

function pipelineOf(settings: Settings): string {
  const all = { sources: jsonl(...ROWS), nulls: 'fill', ...settings };
  return fileOf('pipeline.yaml', JSON.stringify(all));
}

async function noticesOf(settings: Settings): Promise<string> {
  const notices: string[] = [];
  await exportPlan('spark', pipelineOf(settings), {}, { onNotice: (text) => notices.push(text) });
  return notices.join('\n');
}

const IN_PARTS = 'the job runs Hemline itself on the executors';

test.each<[Settings, string]>([
  [{ steps: ['vocab: a'] }, 'steps'],
  [{ format: 'csv' }, 'format: csv'],
  [{ delimiter: ';' }, 'delimiter'],
  [{ transform: { a: 'vocab' } }, 'transform'],
  [{ shape: { a: '?x1' } }, 'shape'],
  [{ unpad: true }, 'unpad'],
  [{ shuffle: true }, 'shuffle'],
  [{ stratify: 'y' }, 'stratify'],
  [{ keepTogether: 'y' }, 'keep-together'],
  [{ label: 'y' }, 'label'],
  [{ overwrite: true }, 'overwrite'],
  [{ engine: 'tensorflow' }, 'engine: tensorflow'],
])('%j is named as the reason for the job in parts', async (settings, name) => {
  expect(await noticesOf(settings)).toContain(`Because of the pipeline's ${name}, ${IN_PARTS}`);
});

test('a setting or a choice that comes later is not honoured in Python, and a default is', () => {
  const config = parseConfig({ shuffle: false, transform: {} });
  expect(unhonouredSettings(config)).toEqual([]);
  const later = { ...config, newSetting: 1, overflow: 'keep-middle' } as unknown as Config;
  expect(unhonouredSettings(later)).toEqual(['new-setting', 'overflow: keep-middle']);
});

test.each([
  ['rows.csv', 'a,y\n"[1,2]",1\n', 'the format of'],
  ['rows.json', JSON.stringify(ROWS), 'the format of'],
  ['rows.txt', 'some words\nmore\n', 'the format of'],
  ['rows.jsonl', '[[1, 2], 0]\n[[3], 1]\n', 'the tuples in'],
])('%s holding %j is read by the job in parts', async (name, text, reason) => {
  const sources = fileOf(name, text);
  expect(await noticesOf({ sources })).toMatch(new RegExp(`Because of ${reason} .*${IN_PARTS}`));
});

test('two groups are packed by the job in parts', async () => {
  expect(await noticesOf({ strategy: 'pack' })).toContain(`packs of two groups, ${IN_PARTS}`);
});

test('the job in parts is short, and pins a pipeline only where that is still to do', async () => {
  const steps = ['vocab: a'];
  expect(await noticesOf({ steps })).toContain("the pipeline's own sources as a sample");
  expect((await exportPlan('spark', pipelineOf({ steps }))).text).toContain('IS_PINNED = False');
  const { output } = await converted(jsonl(...ROWS), { nulls: 'fill', steps });
  const { text } = await exportPlan('spark', output);
  expect(text).toContain(`PIPELINE = ${JSON.stringify(path.join(output, 'pipeline.yaml'))}\n`);
  expect(text).toContain('IS_PINNED = True\nOUTPUT: str | None = None\n');
  expect(text!.split('\n').length).toBeLessThan(200);
});

test('a column of no known type is refused as a wrong call, and no file is written', () => {
  const pipeline = pipelineOf({ sources: jsonl({ a: [1], b: [] }) });
  const job = path.join(path.dirname(pipeline), 'job.py');
  expect(hemline(['export', 'spark', pipeline, '-o', job])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('which a Spark job must know'),
  });
  expect(existsSync(job)).toBe(false);
});

test('a notice names what only the sample has decided', async () => {
  expect(await noticesOf({ length: { a: 9 } })).toContain('fix "b" at up to 3 (length).');
  expect(await noticesOf({ bucketBy: 'a', length: 9 })).toContain(
    'fix "a" at up to 2 (widths), "b" at up to 3 (other-widths).',
  );
  expect(await noticesOf({ strategy: 'pack', length: 9, columns: ['a', 'y'] })).toContain(
    "fix a pack's sequences at 2 (max-segments).",
  );
  expect(await noticesOf({ strategy: 'ragged', valid: 'a' })).toMatch(/^There are no nulls.* "b",/);
  expect(await noticesOf({ length: 9, valid: ['a', 'b'] })).toBe('');
});

test("the job writes to the pipeline's output, unless that is a folder already", async () => {
  const pipeline = pipelineOf({ output: 'out' });
  expect((await exportPlan('spark', pipeline)).text).toContain(
    `\nOUTPUT: str | None = ${JSON.stringify(path.join(path.dirname(pipeline), 'out'))}\n`,
  );
  const { output } = await converted(jsonl(...ROWS), { nulls: 'drop' });
  expect((await exportPlan('spark', output)).text).toContain('\nOUTPUT: str | None = None\n');
});
