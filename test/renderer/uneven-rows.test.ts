import { expect, test } from 'vitest';
import { submit } from '../support/calls.js';
import { lines, manifestOf, served } from './fixture.js';

test('the one row that keeps two columns from being a group is named, and skipped by a click', async () => {
  const rows = lines(200, (row) => ({
    words: Array(1 + (row % 7)).fill(1),
    tags: Array(1 + (row % 7) + Number(row === 100)).fill(1),
  }));
  const { window, page } = await served({ 'a.jsonl': rows }, { args: ['a.jsonl'] });
  await page
    .getByText(/line 101: "words" has length 3 and "tags" has length 4/)
    .first()
    .waitFor();
  await window.settled();
  await window.button('Group them, and skip such rows').first().click();
  await page.getByText('1 row is skipped').waitFor();
  const output = await window.convert();
  const { ledger, plan } = manifestOf(output);
  expect([ledger.rows.kept, plan.dimensions.length]).toEqual([199, 1]);
  await submit(output);
});
