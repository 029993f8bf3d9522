import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { rowsOf, submit } from '../support/calls.js';
import { exported, manifestOf, served, TAGGED } from './fixture.js';

const PIPELINE = `sources: a.jsonl
steps:
  - filter: len(ids) >= 10 and label != 2
  - rename: { tags: "<b>y</b>" }
  - dedupe: [ids]
`;

test("a pipeline's steps are listed with their rows, and are kept through other edits", async () => {
  const { window, page, folder } = await served(
    { 'a.jsonl': TAGGED, 'job.yaml': PIPELINE },
    { args: ['job.yaml'] },
  );
  const kept = (await rowsOf(path.join(folder, 'a.jsonl'))).filter(
    ({ ids, label }) => (ids as number[]).length >= 10 && label !== 2,
  ).length;
  const lines = page.getByRole('region', { name: 'Steps' }).getByRole('listitem');
  await page.getByText(`400 → ${kept} rows · ${400 - kept} filtered`).waitFor();
  expect(await page.locator('[data-figure=rows]').innerText()).toMatch(/^400 rows/);
  expect(await lines.nth(1).innerText()).toContain('<b>y</b>');
  await lines.first().getByRole('button').first().click();
  await page.getByText('Keeps the rows for which an expression holds.').waitFor();
  await window.settled();

  await window.choose('Bucket');
  const { yaml, command } = await exported(window);
  expect(yaml).toContain('filter: len(ids) >= 10 and label != 2');
  expect(command).toContain("--step 'dedupe: [ids]'");
  const output = await window.convert();
  expect(manifestOf(output).ledger.steps!.map(({ rowsOut }) => rowsOut)).toEqual([
    kept,
    kept,
    kept,
  ]);
  await submit(output);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    window.button('Export as a Spark job').click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain(
    `PIPELINE = ${JSON.stringify(path.join(output, 'pipeline.yaml'))}`,
  );
});

test('a step can be added, and a wrong one says why and is removed by a click', async () => {
  const { window, page } = await served({ 'a.jsonl': TAGGED }, { args: ['a.jsonl'] });
  await window.settled();
  await window.type('Add a step', 'filter: label == 0');
  await page.getByText('400 → 134 rows').waitFor();
  await window.type('Add a step', 'explode: words');
  await page.getByText(/step 2 \(explode\): there is no column "words"/).waitFor();
  await window.button('Remove step 2').last().click();
  await page.getByText('400 → 134 rows').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('an event table becomes sequences by the fixes that its notices offer', async () => {
  const rows = Array.from(
    { length: 400 },
    (_, at) => `${Math.floor(Math.sqrt(at))},${(at * 7) % 400},${at % 9 ? at % 5 : 'NA'}\n`,
  );
  const files = { 'log.csv': Buffer.from(`user,time,d\xe9bit\n${rows.join('')}`, 'latin1') };
  const { window, page } = await served(files, { args: ['log.csv'] });
  await page.getByText(/this is not UTF-8 text/).waitFor();
  await page.getByText('Reading options').click();
  await window.type('Encoding', 'latin1');
  await window.button('Take "NA" as missing').click();
  await window.button('Make sequences').click();
  await page.getByText('400 → 20 rows').waitFor();
  await window.type('Add a step', 'holdout: {test: 20%}');
  await window.type('Add a step', 'fill: débit');
  await page.getByText(/rows · \d+ filled/).waitFor();
  await window.settled();
  const { command } = await exported(window);
  expect(command).toContain('--missing NA --encoding latin1');
  const output = await window.convert();
  expect(manifestOf(output).plan.splits.map(({ name }) => name)).toEqual(['train', 'test']);
  await submit(output);
});
