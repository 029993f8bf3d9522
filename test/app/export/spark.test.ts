// What the export refuses and says. test/tensorflow/test_spark.py runs the jobs.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseConfig, type Config, type Settings } from '../../../app/config/schema.js';
import { checkSparkSettings } from '../../../app/export/spark-settings.js';
import { exportPlan, UsageError } from '../../../app/index.js';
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

test.each<[Settings, string]>([
  [{ format: 'csv' }, 'format: csv. Write the data as Parquet or JSON Lines'],
  [{ delimiter: ';' }, 'delimiter. Write the data as'],
  [{ transform: { a: 'vocab' } }, 'transform. Do that in Spark first'],
  [{ shape: { a: '?x1' } }, 'shape. Do that in Spark first'],
  [{ unpad: true }, 'unpad. Do that in Spark first'],
  [{ shuffle: true }, 'shuffle. Remove the setting, and shuffle in Spark first or with loader'],
  [{ stratify: 'y' }, 'stratify. Write each split to files of its own'],
  [{ keepTogether: 'y' }, 'keep-together. Write each split to files of its own'],
  [{ label: 'y' }, 'label. Remove the setting'],
  [{ overwrite: true }, 'overwrite. Remove the setting'],
  [{ engine: 'tensorflow' }, 'engine: tensorflow. Remove the setting'],
])('%j is refused by name, with a way out', async (settings, message) => {
  const exporting = exportPlan('spark', pipelineOf(settings));
  await expect(exporting).rejects.toThrow(UsageError);
  await expect(exporting).rejects.toThrow(`A Spark job cannot honour ${message}`);
});

test('a setting or a choice that comes later is refused, and a default is not', () => {
  const config = parseConfig({ shuffle: false, transform: {} });
  expect(() => checkSparkSettings(config)).not.toThrow();
  const later = { ...config, newSetting: 1, overflow: 'keep-middle' } as unknown as Config;
  expect(() => checkSparkSettings(later)).toThrow(/new-setting.*overflow: keep-middle/);
});

test.each([
  ['rows.csv', 'a,y\n"[1,2]",1\n', 'reads Parquet and JSON Lines'],
  ['rows.json', JSON.stringify(ROWS), 'reads Parquet and JSON Lines'],
  ['rows.txt', 'some words\nmore\n', 'reads Parquet and JSON Lines'],
  ['rows.jsonl', '[[1, 2], 0]\n[[3], 1]\n', 'cannot read rows that are tuples'],
  ['rows.jsonl', '{"a": [1], "b": []}\n', '"b" has no value to show its type'],
])('%s holding %j is refused', async (name, text, message) => {
  const pipeline = pipelineOf({ sources: fileOf(name, text) });
  await expect(exportPlan('spark', pipeline)).rejects.toThrow(message);
});

test('a refusal is a wrong call, and writes no file', () => {
  const pipeline = pipelineOf({ shuffle: true });
  const job = path.join(path.dirname(pipeline), 'job.py');
  expect(hemline(['export', 'spark', pipeline, '-o', job]).status).toBe(2);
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
