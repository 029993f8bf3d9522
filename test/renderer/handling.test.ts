// The chart under a real hand, which slips, double-clicks and holds keys down.
import type { Locator } from 'playwright-core';
import { expect, test } from 'vitest';
import { ids, lines, served } from './fixture.js';
import { faultsOf } from './looks.js';

async function showing(text: string) {
  const viewport = { width: 1024, height: 700 };
  const scene = await served({ 'a.jsonl': text }, { args: ['a.jsonl'], viewport });
  await scene.window.settled();
  return scene;
}

async function middleOf(locator: Locator): Promise<[x: number, y: number]> {
  const { x, y, width, height } = (await locator.boundingBox())!;
  return [x + width / 2, y + height / 2];
}

/** Every length from 1 to 200 twice, and one row of 600. */
const ROWS = lines(401, (row) => ({ x: ids(row === 400 ? 600 : 1 + (row % 200)), label: row % 2 }));

test('the length line takes a click, a slip and a held key as they are meant', async () => {
  const { window, page } = await showing(ROWS);
  const { mouse, keyboard } = page;
  const line = window.slider('Length of x');
  const [x, y] = await middleOf(line);
  await mouse.move(x - 2, y);
  await mouse.down();
  await mouse.move(x - 3, y);
  await mouse.up();
  await page.getByText('1–1 of 1', { exact: true }).waitFor();
  expect(await window.valueOf(line)).toBe(600);

  await window.button('Zoom in').click();
  const [border] = await middleOf(line);
  await mouse.move(border, y);
  await mouse.down();
  const valueAt = async (pixels: number) => {
    await mouse.move(border - pixels, y);
    return window.valueOf(line);
  };
  expect([await valueAt(1), await valueAt(10)]).toEqual([600, 600]);
  expect(await valueAt(60)).toBeLessThan(320);
  expect(await valueAt(2)).toBe(600);
  await mouse.up();

  await line.press('ArrowLeft');
  for (let repeat = 0; repeat < 5; repeat++) await keyboard.down('ArrowLeft');
  await keyboard.up('ArrowLeft');
  expect(await window.valueOf(line)).toBe(594);
  await window.button('Undo').click();
  expect(await window.valueOf(line)).toBe(599);
  await window.button('Undo').click();

  await window.field('Longer rows').selectOption('keep-start');
  await window.type('Length', '50');
  await window.type('Length', 'max');
  expect(await window.field('Longer rows').inputValue()).toBe('keep-start');
});

test('edges are typed, added and removed without side effects, and outlive a shorter length', async () => {
  const { window, page } = await showing(ROWS);
  const widths = () => window.field('Widths').inputValue();
  await window.choose('Bucket');
  await window.type('Optimal widths', '1,500');
  await page.getByRole('alert').getByText('Write 1500 for one').waitFor();
  await window.type('Optimal widths', '32, 64, 300, 1,024');
  expect(await widths()).toBe('32, 64, 300, 1024');
  expect((await window.figures()).bucket['Rows cut']).toBe('0');

  const [x, y] = await middleOf(window.slider('Bucket edge 3'));
  await page.mouse.move(x, y + 40);
  const cross = await middleOf(window.button('Remove Bucket edge 3'));
  await page.mouse.move(...cross, { steps: 10 });
  await page.mouse.click(...cross);
  expect(await widths()).toBe('32, 64, 1024');

  await window.choose('Pad');
  await window.type('Length', '40');
  await page.getByText('Bucket edges at or past the length: 64.').waitFor();
  await window.type('Length', 'max');
  await window.choose('Bucket');
  expect(await widths()).toBe('32, 64, 600');

  await window.choose('Batch');
  await page.clock.install();
  const bars = page.getByRole('toolbar', { name: 'Bars' }).getByRole('button');
  await bars.nth(9).dblclick();
  await page.clock.runFor(1000);
  expect((await widths()).split(', ')).toHaveLength(4);
  expect(await page.getByRole('radio', { name: 'Batch' }).isChecked()).toBe(true);
  await bars.nth(12).click();
  await window.button('Show all rows').waitFor();
});

test('buckets on two axes are drawn, and an added edge lessens their padding', async () => {
  const rows = lines(600, (row) => ({ a: ids(1 + (row % 29)), b: ids(1 + (row % 23)) }));
  const { window, page } = await showing(rows);
  await window.choose('Bucket');
  await window.field('Bucket by').selectOption({ label: 'a' });
  await window.field('And by').selectOption({ label: 'b' });
  const real = async () => Number.parseFloat((await window.figures()).bucket['Real values']);
  const before = await real();
  const seconds = page.getByRole('img', { name: /^Bucket edge of b at \d+, where a is/ });
  const firsts = page.getByRole('slider', { name: /^Bucket edge/ });
  expect((await seconds.count()) + (await firsts.count())).toBe(7);
  await window.button('Add edge').click();
  expect(await real()).toBeGreaterThan(before);
  await window.slider('Bucket edge 1').press('ArrowRight');
  expect((await window.figures()).bucket['Batch shapes']).toBe('9');
  expect((await seconds.count()) + (await firsts.count())).toBe(8);
  expect(await faultsOf({ page }, 'two-axis-buckets')).toEqual([]);
});

test('the batch, the losses and the button tell the truth about the plan', async () => {
  const { window, page } = await showing(lines(21, (row) => ({ x: ids(1 + row), label: row % 2 })));
  await window.choose('Batch');
  await window.field('Short batch').selectOption('fill');
  for (const batch of [2, 3]) {
    await window.button('Next batch').click();
    await page.getByText(`Batch ${batch} of 3`).waitFor();
  }
  expect(await page.locator('.batch .place').allInnerTexts()).toEqual([
    ...ids(5, 17).map((line) => `line ${line}`),
    ...Array(3).fill('weight 0'),
  ]);
  expect(await faultsOf({ page }, 'filled-batch')).toEqual([]);
  await window.field('Short batch').selectOption('drop');
  await page.getByText('Batch 2 of 2').waitFor();
  await page.getByText('which loses 5 records').waitFor();
  await window.field('Longer rows').selectOption('split');
  await window.type('Length', '10');
  await page.getByText('Batch 1 of 4').waitFor();

  await window.field('Longer rows').selectOption('error');
  await window.choose('Losses');
  await page.getByText('Losses are counted once there is a plan.').waitFor();
  await page.getByText('Output options').click();
  await window.type('Threads', '0');
  await page.getByRole('alert').getByText('Threads: expected 1 or more.').waitFor();
  const reason = page.getByRole('alert').filter({ hasText: 'This cannot be written yet' });
  const box = (await reason.boundingBox())!;
  expect([box.y > 0, box.y + box.height < (await middleOf(window.button('Convert')))[1]]).toEqual([
    true,
    true,
  ]);
  expect(await faultsOf({ page }, 'no-plan')).toEqual([]);
});

test('the warning about one long row lists that row, and a new plan lists from the first page', async () => {
  const rows = lines(2000, (row) => ({ x: ids(row === 1900 ? 9000 : 1 + (row % 100)) }));
  const { window, page } = await showing(rows);
  await window.button(/has length 9,000/).click();
  await page.getByText('1–1 of 1', { exact: true }).waitFor();
  expect(await page.locator('.rows tbody th').innerText()).toBe('line 1901');

  await window.type('Length', '10');
  await page.locator('.warnings').getByRole('button', { name: /cut/ }).first().click();
  for (const start of [1, 51]) {
    await page.getByText(new RegExp(`^${start}–`)).waitFor();
    await window.button('Next rows').click();
  }
  await page.getByText(/^101–150 of/).waitFor();
  await window.type('Length', '99');
  await page.getByText('1–21 of 21').waitFor();
});
