import path from 'node:path';
import { expect, test } from 'vitest';
import { writeExample } from '../../main/host/examples.js';
import { rowsOf, submit } from '../support/calls.js';
import { fileOf, folderOf } from '../support/files.js';
import { png } from '../support/images.js';
import { letterTokenizer } from '../support/tokenizers.js';
import type { Window } from './driver.js';
import { exported, ids, lines, manifestOf, served } from './fixture.js';
import { faultsOf } from './looks.js';

const cardsOf = ({ page }: Window) => page.getByRole('region', { name: 'Suggestions' });

async function take(window: Window): Promise<void> {
  await window.button('Use this').click();
  await window.button('In use').waitFor();
  await window.settled();
}

async function written(window: Window) {
  const output = await window.convert();
  await submit(output);
  const { schema, plan, ledger } = manifestOf(output);
  const columns = schema.map(
    ({ name, dtype, shape }) => `${name} ${dtype} ${JSON.stringify(shape)}`,
  );
  return { output, columns, ledger, splits: plan.splits.map(({ name }) => name) };
}

test('an event log goes from the drop through the first card, which one undo takes back', async () => {
  const { window, page } = await served();
  await window.drop(await writeExample('events', folderOf()));
  await cardsOf(window)
    .getByText(/"user" repeats, with about 2\d rows each, and "time" orders them/)
    .waitFor();
  await window.settled();
  const before = await exported(window);
  expect(before.yaml).not.toContain('steps');
  await take(window);
  expect((await exported(window)).yaml).toContain('holdout');
  await window.button('Undo').click();
  await window.button('Use this').waitFor();
  expect(await exported(window)).toEqual(before);

  await window.button(/^\d more$/).click();
  const faults = await faultsOf(window, 'suggestions-all');
  await page.getByRole('dialog').getByRole('button', { name: 'Use this' }).first().click();
  await window.button('In use').waitFor();
  const { columns, splits, ledger } = await written(window);
  expect(columns).toEqual(['user int64 []', 'item int64 [null]', 'scored bool [null]']);
  expect([splits, ledger.records]).toEqual([['train', 'validation', 'test'], 1200]);
  expect(faults).toEqual([]);
});

test('a chat log takes the tokenizer that is typed just before the click', async () => {
  const chats = lines(60, (row) => ({
    messages: [
      { role: 'user', content: `Why ${row}?` },
      { role: 'assistant', content: 'So. '.repeat(1 + (row % 7)) },
    ],
  }));
  const { window, page } = await served();
  await window.drop(fileOf('chats.jsonl', chats));
  await cardsOf(window).getByText('Fine-tune on the answers in these chats').waitFor();
  await window.settled();
  const faults = await faultsOf(window, 'suggestions-chat');
  // The last look is that of the smallest window.
  const chart = (await page.locator('.chart-panel').boundingBox())!;
  expect(chart.y + chart.height).toBeLessThan(500);

  await window.field('Your tokenizer').fill(path.join(folderOf(), 'absent'));
  await window.button('Use this').click();
  await page.locator('.problem', { hasText: 'absent' }).waitFor();
  faults.push(...(await faultsOf(window, 'suggestions-failed')));
  await window.field('Your tokenizer').fill(letterTokenizer());
  await window.field('Your tokenizer').press('Enter');
  await take(window);
  faults.push(...(await faultsOf(window, 'suggestions-taken')));
  const { output, columns } = await written(window);
  expect(columns).toEqual(['input_ids int64 [null]', 'labels int64 [null]']);
  const rows = await rowsOf(output, { decode: true } as object);
  expect(rows.map((row) => row.input_ids)).toContain(
    '<s>user\nWhy 7?<e>\n<s>assistant\n⟦So. <e>⟧\n',
  );
  expect(faults).toEqual([]);
});

test('a folder of images goes from the drop through the first card', async () => {
  const { window } = await served();
  const files = ids(12).map(async (at) => [`${at % 3}s/${at}.png`, await png(8 + at, 20 - at)]);
  await window.drop(folderOf(Object.fromEntries(await Promise.all(files))));
  await cardsOf(window)
    .getByText(/12 images, and their 3 folders give the classes/)
    .waitFor();
  await take(window);
  const { columns, ledger } = await written(window);
  expect([columns, ledger.records]).toEqual([['image uint8 [null,null,3]', 'label int64 []'], 12]);
});

test('files that cannot be read as they are get the card that reads them, and each example its job', async () => {
  const files = { 'a.en': 'One cat\nTwo dogs\n', 'a.de': 'Eine Katze\nZwei Hunde\n' };
  const { window, page } = await served({}, { args: [folderOf(files)] });
  await window.type('Your tokenizer', letterTokenizer());
  await take(window);
  expect((await exported(window)).yaml).toContain('format: parallel');
  await window.button('Unfold the suggestion').click();
  await window.type('Your tokenizer', '');

  const open = async (title: string) => {
    await window.button('Recent files and examples').click();
    await window.button(new RegExp(`^${title}`)).click();
  };
  await open('Chat log');
  // It has a tokenizer beside it, so that nothing is downloaded.
  expect(await window.field('Your tokenizer').getAttribute('placeholder')).toMatch(
    /chats.tokenizer$/,
  );
  await take(window);
  expect(await page.getByRole('region', { name: 'Columns' }).innerText()).toContain('labels');
  await open('Event log');
  await cardsOf(window).getByText('to predict the next "item"').waitFor();
  await open('Images');
  await take(window);
  expect(await page.getByRole('region', { name: 'Columns' }).innerText()).toContain(
    'uint8 [?, ?, 3]',
  );
});
