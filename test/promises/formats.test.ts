// The folders in format-1/ were written by releases, from rows.jsonl. Those in format-1-steps/ and
// format-2/ were written from the files beside them. None is ever written again.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { convert, exportPlan, head, run, verify } from '../../app/index.js';
import { converted, newOutput, rowsOf, shardBytes, submit } from '../support/calls.js';
import { fileOf, folderOf } from '../support/files.js';

const FIXTURES = path.join(import.meta.dirname, 'format-1');
const ROWS = readFileSync(path.join(FIXTURES, 'rows.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

function copyOf(name: string): string {
  const top = folderOf();
  cpSync(FIXTURES, top, { recursive: true });
  return path.join(top, name);
}

describe.each(readdirSync(FIXTURES).filter((name) => name !== 'rows.jsonl'))('%s', (name) => {
  test('it verifies, and gives its rows as a folder and as a source', async () => {
    const folder = copyOf(name);
    const { plan } = JSON.parse(readFileSync(path.join(folder, 'manifest.json'), 'utf8'));
    const expected = ROWS.map((row) =>
      Object.fromEntries(
        plan.columns.map((column: { name: string }) => [column.name, row[column.name]]),
      ),
    );
    await submit(folder);
    for (const own of [
      folder,
      (await converted(folder, { strategy: 'ragged', nulls: 'fill' })).output,
    ])
      expect((await rowsOf(own)).toSorted((a, b) => Number(a.id) - Number(b.id))).toEqual(expected);
  });

  test('its report has its own figures, even without the source', async () => {
    const folder = copyOf(name);
    const { plan } = JSON.parse(readFileSync(path.join(folder, 'manifest.json'), 'utf8'));
    rmSync(path.join(folder, '../rows.jsonl'));
    const { text } = await exportPlan('report', folder);
    expect(text).toContain(`${plan.strategy}: ${plan.records} record`);
    expect(text).toContain('the lengths in the folder');
  });

  test('its pipeline writes the same shards, also over the folder itself', async () => {
    const output = copyOf(name);
    const before = shardBytes({
      ...JSON.parse(readFileSync(path.join(output, 'manifest.json'), 'utf8')),
      output,
    });
    expect(shardBytes(await run(path.join(output, 'pipeline.yaml'), { overwrite: true }))).toEqual(
      before,
    );
  });
});

test('a folder of format 2 gives the images that it was made from', async () => {
  const top = folderOf();
  cpSync(path.join(FIXTURES, '../format-2'), top, { recursive: true });
  await submit(path.join(top, 'png'));
  expect(await rowsOf(path.join(top, 'png'))).toEqual(await rowsOf(path.join(top, 'images')));
});

test('a folder that steps made verifies, and its pipeline keeps what they learned', async () => {
  const top = folderOf();
  cpSync(path.join(FIXTURES, '../format-1-steps'), top, { recursive: true });
  const [stored, pipeline] = ['histories', 'histories/pipeline.yaml'].map((own) =>
    path.join(top, own),
  );
  await submit(stored);
  expect((await rowsOf(stored)).at(-1)).toMatchObject({
    user: 'u1',
    item: [4, 4, 5, 5, 4],
    plan: 1,
  });
  expect(await rowsOf((await run(pipeline, { output: newOutput() })).output)).toEqual(
    await rowsOf(stored),
  );
  const sources = fileOf('new.csv', 'user,item,time,price\nu1,d,0,1.5\nu1,new,1,2\nu1,c,2,3\n');
  const { output } = await run(pipeline, { sources, output: newOutput() });
  expect((await rowsOf(output)).at(-1)).toMatchObject({ item: [5, 1, 2], plan: 1 });
});

test('a newer format is refused by name, by all that open a folder', async () => {
  const folder = copyOf('pad');
  const manifest = path.join(folder, 'manifest.json');
  writeFileSync(manifest, readFileSync(manifest, 'utf8').replace('"format": 1', '"format": 3'));
  for (const open of [
    () => verify(folder),
    () => head({ sources: folder }),
    () => convert({ sources: folder, output: newOutput() }),
  ])
    await expect(open()).rejects.toThrow(
      'is in format 3, and this Hemline knows formats 1 and 2. Update Hemline.',
    );
});
