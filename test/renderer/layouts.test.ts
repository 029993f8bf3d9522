import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { exportPlan, plan } from '../../app/index.js';
import { converted } from '../support/calls.js';
import { fileOf, folderOf } from '../support/files.js';
import { ids, lines, manifestOf, newWindow, served, TAGGED } from './fixture.js';

test("pack is estimated until it is chosen, and its figures are then the writer's", async () => {
  const sizes = [23, 23, 26, 27, 51];
  const rows = lines(300, (row) => ({ ids: ids(sizes[row % 5]) }));
  const { window, page, folder } = await served({ 'a.jsonl': rows }, { args: ['a.jsonl'] });
  await window.settled();
  await window.type('Length', '100');
  expect((await window.figures()).pack['Real values']).toBe('~81.82%');
  await window.choose('Pack');
  expect((await window.figures()).pack['Real values']).toBe('100.00%');
  await page
    .getByText('300 sequences in 90 packs of 100, up to 4 in each. No packing has fewer.')
    .waitFor();
  expect(await page.locator('.packs [title="51 + 26 + 23"]').count()).toBe(16);
  await window.choose('Batch');
  await page.locator('[title^="Segment 3: line"]').first().waitFor();
  const output = await window.convert();
  expect(manifestOf(output).plan.records).toBe(
    (await plan({ sources: path.join(folder, 'a.jsonl'), strategy: 'pack', length: 100 })).records,
  );

  await window.button('Verify against the source').click();
  await page.getByText(/300 sequences agrees with the sources/).waitFor();
  await window.button('Verify in TensorFlow').click();
  await page.getByText(/TensorFlow 2\S+ reads them all/).waitFor({ timeout: 90_000 });
  await window.button('Export for PyTorch').click();
  await page.getByText(/an index for each shard/).waitFor();
  expect(existsSync(path.join(output, 'torch_dataset.py'))).toBe(true);
  await window.button('Export for Grain').click();
  await page.getByText(/grain_source.py, and an index for each shard/).waitFor();
  const loader = path.join(output, 'loader.py');
  const written = readFileSync(loader, 'utf8');
  writeFileSync(loader, '# My own.\n');
  await window.button('Update the loader').click();
  await page.getByText(/^Wrote \S+loader.py\. .* is kept as loader.py.edited-1/).waitFor();
  expect(readFileSync(loader, 'utf8')).toBe(written);
  expect(readFileSync(`${loader}.edited-1`, 'utf8')).toBe('# My own.\n');
  for (const [button, kind] of [
    ['Export for new examples', 'prepare'],
    ['Export a report', 'report'],
    ['Export as tf.data code', 'tf-data'],
    ['Export as a Spark job', 'spark'],
  ] as const) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      window.button(button).click(),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toBe((await exportPlan(kind, output)).text);
  }
});

test('padded data is pointed out, and a click strips it', async () => {
  const rows = lines(50, (row) => ({
    ids: [...ids(1 + (row % 10)), ...Array(19 - (row % 10)).fill(0)],
  }));
  const { window, page } = await served({ 'a.jsonl': rows }, { args: ['a.jsonl'] });
  await page
    .getByText('already padded: "ids" with 0 on the right. 72.50% of those cells')
    .waitFor();
  await window.button('Strip the padding').click();
  await page.getByText(/Stripped 725 pad cells/).waitFor();
  await window.settled();
  expect(await window.valueOf(window.slider('Length of ids'))).toBe(10);
});

test('a job over its budget cannot be started', async () => {
  const { window, page } = await served({ 'a.jsonl': TAGGED }, { args: ['a.jsonl'] });
  await window.settled();
  await page.getByText('Losses and budget').click();
  await window.type('Most padding', '20%');
  await page.getByText('This is over the budget').waitFor();
  expect(await window.button(/^Convert/).isDisabled()).toBe(true);
  await window.choose('Bucket');
  expect(manifestOf(await window.convert()).plan.efficiency).toBeGreaterThan(0.8);
});

test("the report stands alone, and users' text stays text in it", async () => {
  const name = '<img src=x onerror=alert(1)>"\'';
  const source = fileOf(
    'a.jsonl',
    lines(400, (row) => ({ [name]: ids(1 + ((row * row) % 97)), label: `</td>${row % 3}` })),
  );
  const { output } = await converted(source, {
    strategy: 'pack',
    length: 80,
    overflow: 'keep-start',
  });
  const file = path.join(folderOf(), 'report.html');
  await exportPlan('report', output, { output: file });
  await expect(exportPlan('report', output, { output: file })).rejects.toThrow('--overwrite');
  const { page } = await newWindow();
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  if (process.env.HEMLINE_SCREENSHOTS)
    await page.screenshot({
      path: path.join(process.env.HEMLINE_SCREENSHOTS, 'report.png'),
      fullPage: true,
    });
  const { ledger } = manifestOf(output);
  expect(await page.getByRole('row').nth(1).innerText()).toContain(
    [name, 'int64', '[null]', ledger.columns[0].read.toLocaleString('en')].join('\t'),
  );
  expect(await page.getByRole('rowheader', { name: '"</td>2"' }).count()).toBe(1);
  expect(
    await page
      .getByRole('img', { name: `Lengths of ${name}` })
      .locator('rect.over')
      .count(),
  ).toBeGreaterThan(0);
  expect([requests.length, await page.locator('img, script').count()]).toEqual([1, 0]);
});
