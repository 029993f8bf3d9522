import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { submit } from '../support/calls.js';
import { fileOf } from '../support/files.js';
import {
  closeAfterOutage,
  entriesOf,
  exported,
  ids,
  lines,
  manifestOf,
  served,
  TAGGED,
} from './fixture.js';

const BROKEN = `${TAGGED}{"ids":[1],"tags":[1],"label":"none"}\n`;

async function tuned(files: Record<string, string> = {}) {
  const scene = await served({ 'a.jsonl': TAGGED, ...files }, { args: ['a.jsonl'] });
  await scene.window.type('Length', '64');
  await scene.window.choose('Left');
  return scene;
}

test('a bad row shows its place, cause and remedy, a button mends it, and the settings stay', async () => {
  const { window, page } = await tuned();
  await window.drop(fileOf('next.jsonl', BROKEN));
  expect(await page.getByRole('alert').innerText()).toMatch(
    /next.jsonl line 401\s+"label" holds the string "none".* Correct it/,
  );
  await window.button('Skip such rows').click();
  await window.button(/^1 row is skipped/).click();
  await page.getByRole('rowheader', { name: /next.jsonl line 401/ }).waitFor();
  expect(manifestOf(await window.convert())).toMatchObject({
    plan: { widths: [64], padSide: 'left' },
    ledger: { rows: { read: 401, skipped: 1 } },
  });
});

test('a file that is mended on the disk is read again', async () => {
  const { window, page, folder } = await tuned();
  writeFileSync(path.join(folder, 'a.jsonl'), 'version https://git-lfs\n');
  await window.button('Read again').click();
  await page.getByText('is a Git LFS pointer').waitFor();
  writeFileSync(path.join(folder, 'a.jsonl'), TAGGED + TAGGED);
  await window.button('Try again').click();
  await window.button('Convert to 800 records').waitFor();
  expect(await window.field('Length').inputValue()).toBe('64');
});

test('other data keeps the settings that lose nothing, and undo brings back the rest', async () => {
  const { window, page } = await tuned();
  const before = await exported(window);
  await window.drop(
    fileOf(
      'other.jsonl',
      lines(5, (row) => ({ other: ids(100 + row) })),
    ),
  );
  await page.getByText('5 rows ·').waitFor();
  expect((await exported(window)).command).toMatch(
    /other-tfrecords --strategy pad --pad-side left$/,
  );
  await window.button('Undo').click();
  expect(await exported(window)).toEqual(before);
});

test('a broken pipeline or a wrong value is refused, and changes nothing', async () => {
  const { window, page } = await tuned();
  const before = await exported(window);
  await window.drop(fileOf('pipeline.yaml', 'sources: a.jsonl\nlenght: 5\n'));
  expect(await page.getByRole('alert').innerText()).toContain(
    'pipeline.yaml: lenght is no setting',
  );
  await window.button('Dismiss').click();
  await window.type('Length', '-3');
  expect(await page.getByRole('alert').innerText()).toContain('expected max, a number from 1');
  expect(await exported(window)).toEqual(before);
});

test('nulls stop the plan until a button says what to do with them', async () => {
  const { window, page } = await served(
    { 'a.jsonl': `${TAGGED}{"label":1}\n` },
    { args: ['a.jsonl'] },
  );
  await window.button(/^"ids" has 1 null/).click();
  await page.getByRole('rowheader', { name: 'line 401' }).waitFor();
  expect(await window.button('Convert').isDisabled()).toBe(true);
  await window.button('Drop rows with nulls').click();
  expect((await window.figures()).pad['Rows dropped']).toBe('1');
});

test('names and cells are only ever text', async () => {
  const markup = '<img src=x onerror="document.title=1"></td><script>document.title=1</script>';
  const row = (at: number) =>
    `{${JSON.stringify(markup)}:${JSON.stringify(Array(at).fill(markup))},"__proto__":[${ids(5 - at).join()}]}\n`;
  const { window, page } = await served();
  await window.drop(fileOf('<b>bold<b>.jsonl', [1, 2, 3].map(row).join('')));
  await window.type('Length', '2');
  expect(await page.locator('.rows thead th').allInnerTexts()).toEqual([
    'Place',
    markup,
    '__proto__',
  ]);
  await window.choose('Batch');
  await page.locator('.batch').waitFor();
  await window.field('Axis to chart').selectOption({ label: '__proto__' });
  await window.type('Length', '3');
  const output = await window.convert();
  expect(manifestOf(output).plan.buckets[0].widths).toEqual([2, 3]);
  await submit(output);
  await window.button('Export').click();
  await window.button('Download').waitFor();
  expect([await page.title(), await page.locator('body :is(img, script)').count()]).toEqual([
    'Hemline',
    0,
  ]);
  await page.getByText('<b>bold<b>.jsonl', { exact: true }).waitFor();
});

test('long integers keep every digit', async () => {
  const { page } = await served(
    { 'a.jsonl': '{"id":"9007199254740993","v":[9007199254740993,-9223372036854775808]}\n' },
    { args: ['a.jsonl'] },
  );
  await page.locator('.rows tbody tr').waitFor();
  expect(await page.locator('.rows tbody tr').innerText()).toMatch(
    /"9007199254740993".*\[9007199254740993, -9223372036854775808\]/s,
  );
});

test('a server that has gone says so, and the settings stay', async () => {
  const { window, page, server } = await tuned();
  await window.settled();
  await server.stop();
  expect(await page.getByRole('alert').innerText()).toContain(
    'The connection to hemline serve is lost',
  );
  expect(await window.button('Convert once the connection is back').isDisabled()).toBe(true);
  expect(await window.field('Length').inputValue()).toBe('64');
  await closeAfterOutage(window);
});

test('a cut that was taken back is not made in the next file', async () => {
  const { window, page } = await tuned();
  await window.settled();
  await window.slider('Length of ids').press('End');
  await window.drop(
    fileOf(
      'next.jsonl',
      lines(2, (row) => ({ ids: ids(99 + row * 9), tags: ids(99 + row * 9), label: 1 })),
    ),
  );
  expect(await page.getByRole('alert').innerText()).toContain(
    'has 108 values, over the length 100',
  );
});

test('a column of the same name with other axes does not get the length', async () => {
  const { window, page } = await tuned();
  await window.drop(
    fileOf(
      'next.jsonl',
      lines(5, (row) => ({ ids: ids(70 + row).map(() => [1]), tags: [1], label: 1 })),
    ),
  );
  await page.getByText('5 rows ·').waitFor();
  expect(await window.field('Length').inputValue()).toBe('max');
});

test('nothing is converted whose figures have not been seen', async () => {
  const { window, page, folder } = await tuned();
  await window.type('Length', '64 tokens');
  await window.button(/^Convert/).click();
  expect(await window.field('Length').evaluate((field) => field === document.activeElement)).toBe(
    true,
  );
  await page.keyboard.press('Escape');
  writeFileSync(path.join(folder, 'a.jsonl'), TAGGED + TAGGED);
  await window.button('Convert to 400 records').click();
  await window.button('Read them again').click();
  await window.button('Convert to 800 records').waitFor();
  expect(entriesOf(folder)).toEqual(['a.jsonl']);
});
