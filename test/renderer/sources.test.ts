// Adding, replacing, mending and removing files, and what that does to the settings.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { fileOf, folderOf } from '../support/files.js';
import { exported, served, TAGGED } from './fixture.js';

const lost = (page: Page) => page.getByLabel('Settings that no longer apply').getByRole('listitem');

async function upload(page: Page, file: string) {
  await page.locator('dialog input[type=file]').first().setInputFiles(file);
}

test('files are added, placed and removed, and Recent lists them as they were last read', async () => {
  const names = ['train', 'test', 'extra', 'dev'].map((name) => `${name}.jsonl`);
  const data = folderOf(Object.fromEntries(names.map((name) => [name, TAGGED])));
  const [train, held, extra, dev] = names.map((name) => path.join(data, name));
  const { window, page } = await served();
  const splits = (text: string) => page.getByText(text, { exact: true }).waitFor();
  await window.drop(fileOf('broken.jsonl', '{"ids":\n'));
  await page.getByRole('alert').waitFor();
  await window.drop(train, held);
  await splits('train 400 · test 400');
  await window.drop(fileOf('val.jsonl', TAGGED.replaceAll('"label"', '"month":1,"label"')));
  await splits('train 400 · test 400 · validation 400');
  await window.button('Undo').click();
  await window.drop(extra);
  await window.button('Train on extra.jsonl').click();
  await splits('train 800 · test 400');
  await window.button('Undo').click();
  await window.button('Hold extra.jsonl out as validation').click();
  await splits('train 400 · test 400 · validation 400');
  await window.button(/^Remove .*extra.jsonl/).click();
  await splits('train 400 · test 400');
  await window.button('Undo').click();
  await page.getByText('Splits', { exact: true }).click();
  await window.button('Remove split validation').click();
  await splits('train 400 · test 400');

  await window.button('Add sources').click();
  await upload(page, dev);
  await splits('train 400 · test 400 · validation 400');
  await window.button(/^Remove .*test.jsonl/).click();
  await splits('train 400 · validation 400');
  await page.getByText('Splits', { exact: true }).click();
  await window.button('Hold out files…').click();
  await upload(page, extra);
  await splits('train 400 · test 400 · validation 400');

  await window.button('Recent files and examples').click();
  const recent = page.getByRole('button', { name: /jsonl/ });
  await window.button(/^train.jsonl, dev.jsonl, extra.jsonl/).waitFor();
  expect(await recent.count()).toBe(1);
  await recent.click();
  await splits('train 400 · test 400 · validation 400');
});

test('a dropped file is read as it is now, and skipping says what it would cost', async () => {
  const { window, page } = await served();
  const file = fileOf('rows.jsonl', `{"ids":[1]}\n${'{"ids":\n'.repeat(49)}`);
  await window.drop(file);
  await page.getByRole('alert').getByText('Skipping would leave out 49 of 50 rows.').waitFor();
  writeFileSync(file, TAGGED);
  await window.button('Try again').click();
  await window.type('Length', '64');
  writeFileSync(file, TAGGED + TAGGED);
  await window.button('Read again').click();
  await window.button('Convert to 800 records').waitFor();

  // A reloaded page has lost its access to the original.
  await page.reload();
  writeFileSync(file, TAGGED + TAGGED + TAGGED);
  await window.button('Read again').click();
  await page.getByText('Hemline read its uploaded copy of rows.jsonl').waitFor();
  await window.drop(file);
  await window.button('Convert to 1,200 records').waitFor();
  expect(await window.field('Length').inputValue()).toBe('64');
});

test('no setting goes without a word, and a mistyped path changes nothing', async () => {
  const { window, page } = await served({ 'a.jsonl': TAGGED }, { args: ['a.jsonl'] });
  await window.type('Length', '64');
  await window.button(/^tags/).click();
  await window.type('Pad value', '-100');
  await page.getByText('Splits', { exact: true }).click();
  await window.button('Hold out a share').click();
  const before = await exported(window);

  await page.getByText('Reading options', { exact: true }).click();
  await window.field('Is a length,count file').check();
  await page.getByText('are set aside').waitFor();
  await window.field('Is a length,count file').uncheck();
  expect(await exported(window)).toEqual(before);

  // An arrow key that is held among the strategies is one undo step.
  await page.getByRole('radio', { name: 'Pad', exact: true }).focus();
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down('ArrowRight');
  await page.keyboard.up('ArrowRight');
  await page.getByRole('radio', { name: 'Ragged', checked: true }).waitFor();
  await window.button('Undo').click();

  await window.button('Open').click();
  await window.type('Path', 'a.jsnol');
  await page.getByRole('dialog').getByText('a.jsnol: there is no such file').waitFor();
  expect(await window.field('Path').inputValue()).toBe('a.jsnol');
  await window.button('Close').click();
  expect(await exported(window)).toEqual(before);

  await window.drop(fileOf('b.jsonl', TAGGED.replaceAll('"tags"', '"marks"')));
  await expect
    .poll(() => lost(page).allInnerTexts(), { timeout: 30_000 })
    .toEqual(['Pad value: tags=-100']);
  expect((await exported(window)).command).toMatch(/b.jsonl .*validation=0.1.*--length ids=64/);

  await window.settled();
  await window.button(/^ids/).click();
  await window.field('Transform').selectOption('vocab');
  expect(await lost(page).allInnerTexts()).toEqual(['Length: ids=64']);
});
