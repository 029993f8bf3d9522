import { expect, test } from 'vitest';
import { submit } from '../support/calls.js';
import { letterTokenizer } from '../support/tokenizers.js';
import { lines, served } from './fixture.js';

const talk = (question: string, answer: string) => [
  { role: 'user', content: question },
  { role: 'assistant', content: answer },
];

test('preferences become two packed groups, whose trained text can be seen', async () => {
  const rows = lines(60, (row) => ({
    label: row % 4 ? 'easy' : 'hard',
    chosen: talk('<b>Why?</b>', 'So. '.repeat(1 + (row % 7))),
    rejected: talk('<b>Why?</b>', 'No. '.repeat(1 + (row % 5))),
  }));
  const { window, page } = await served({ 'a.jsonl': rows }, { args: ['a.jsonl'] });
  await window.settled();
  for (const side of ['chosen', 'rejected']) {
    await window.type(
      'Add a step',
      `chat: {path: ${letterTokenizer()}, messages: ${side}, into: ${side}}`,
    );
    await page.getByText(`${side}_labels`).first().waitFor();
  }
  await window.choose('Pack');
  await window.type('Length', '200');
  await page.getByText(/60 sequences in \d+ packs of 200 and \d+/).waitFor();
  await window.choose('Rows');
  await window.button('As text').click();
  const first = page.locator('td.decoded').first();
  expect(await first.innerText()).toContain('<s>user\n<b>Why?</b><e>');
  expect(await first.locator('mark').innerText()).toBe('So. <e>');
  await page
    .getByRole('region', { name: 'Columns' })
    .getByRole('button', { name: /^label/ })
    .click();
  expect(await page.locator('[data-figure=labels]').innerText()).toBe(
    '"easy" in 45 rows, "hard" in 15 rows',
  );

  const output = await window.convert();
  await page.getByText(/"chosen_labels" trains on 996 of/).waitFor();
  await submit(output);
});
