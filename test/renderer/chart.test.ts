import { expect, test } from 'vitest';
import { plan } from '../../app/index.js';
import { fileOf } from '../support/files.js';
import type { Window } from './driver.js';
import { exported, ids, lines, manifestOf, served, TAGGED } from './fixture.js';

async function showing(text: string) {
  const scene = await served({ 'a.jsonl': text }, { args: ['a.jsonl'] });
  await scene.window.settled();
  return scene;
}

/** The lengths in the first column of the rows that are listed. */
async function listedLengths(window: Window): Promise<string[]> {
  await window.settled();
  return window.page.locator('.rows td:nth-child(2) .badge').allInnerTexts();
}

test('a drag shades what is cut as it goes, and is one step to undo', async () => {
  const { window, page } = await showing(TAGGED);
  const line = window.slider('Length of ids');
  expect(await page.locator('rect.lost').count()).toBe(0);
  expect(await page.locator('.chart .percentile').allTextContents()).toEqual([
    'p50',
    'p90',
    'p95',
    'p99',
  ]);
  const box = (await line.boundingBox())!;
  await page.mouse.move(box.x + 5, box.y + 100);
  await page.mouse.down();
  await page.mouse.move(box.x - 300, box.y + 140, { steps: 12 });
  const length = await window.valueOf(line);
  const { ledger } = await plan({
    sources: fileOf('a.jsonl', TAGGED),
    length,
    overflow: 'keep-start',
  });
  expect(ledger.rows.cut).toBeGreaterThan(50);
  expect((await window.figures()).pad['Rows cut']).toBe(String(ledger.rows.cut));
  expect(await page.locator('rect.lost').count()).toBeGreaterThan(10);
  await page.mouse.up();

  await window.button(/rows are cut/).click();
  await page.getByText(`1–50 of ${ledger.rows.cut}`).waitFor();
  expect(Math.min(...(await listedLengths(window)).map(Number))).toBeGreaterThan(length);
  await window.button('Undo').click();
  expect([await window.valueOf(line), await window.field('Longer rows').inputValue()]).toEqual([
    100,
    'error',
  ]);
});

test('edges are added, removed and put back', async () => {
  const { window, page } = await showing(TAGGED);
  await window.choose('Bucket');
  await window.type('Buckets', '3');
  const optimal = await window.field('Optimal widths').inputValue();
  await window.button(/^Length (\d+ to )?90:/).dblclick();
  const widths = (await window.field('Widths').inputValue()).split(', ').map(Number);
  expect(widths).toHaveLength(4);
  expect(Math.abs(widths[2] - 89)).toBeLessThanOrEqual(1);
  await window.slider('Bucket edge 1').hover();
  await window.button('Remove Bucket edge 1').click();
  expect(await window.field('Widths').inputValue()).toBe(widths.slice(1).join(', '));
  await window.button('Optimal').click();
  expect(await window.field('Optimal widths').inputValue()).toBe(optimal);
  await page.locator('.point').nth(4).click();
  expect((await window.figures()).bucket['Batch shapes']).toBe('5');
});

test('a bar lists its rows, and a sweep zooms in', async () => {
  const { window, page } = await showing(lines(2000, (row) => ({ x: ids(1 + (row % 500)) })));
  const bars = page.getByRole('toolbar', { name: 'Bars' }).getByRole('button');
  const [, from, to, rows] = /(\d+) to (\d+): (\d+)/
    .exec((await bars.nth(20).getAttribute('aria-label'))!)!
    .map(Number);
  await bars.nth(20).click();
  await page.getByText(`1–${rows} of ${rows}`).waitFor();
  expect(new Set(await listedLengths(window))).toEqual(
    new Set(ids(to - from + 1, from).map(String)),
  );

  await bars.nth(20).dragTo(bars.nth(24));
  expect(await bars.nth(5).getAttribute('aria-label')).toMatch(/^Length \d+: 4 rows$/);
  expect(await window.slider('Length of x').innerText()).toBe('500 ›');
  await window.button('Show all lengths').click();
  const width = async (at: number) => (await bars.nth(at).boundingBox())!.width;
  expect(await width(1)).toBeCloseTo(await width(30), 1);
  await window.button('Log x').click();
  expect(await bars.first().getAttribute('aria-label')).toBe('Length 1: 4 rows');
  expect(await width(0)).toBeGreaterThan(3 * (await width(30)));
});

test('on a log scale a rare length can be seen', async () => {
  const { window, page } = await showing(lines(1001, (row) => ({ x: ids(row === 0 ? 9 : 8) })));
  const share = async () => {
    const heights = await page
      .locator('rect.real')
      .evaluateAll((bars) => bars.map((bar) => bar.getBBox().height));
    return heights[1]! / heights[0]!;
  };
  expect(await share()).toBeLessThan(0.02);
  await window.button('Log y').click();
  expect(await share()).toBeGreaterThan(0.1);
});

test('two axes make a heat map, with a line on each', async () => {
  const matrix = (row: number) => ids(2 + (row % 9)).map(() => ids(3 + (row % 14)));
  const { window, page } = await showing(lines(252, (row) => ({ m: matrix(row) })));
  await window.button('Heat map').click();
  await window.button('4 by 12: 2 rows').click();
  await page.getByText('1–2 of 2').waitFor();
  expect(await listedLengths(window)).toEqual(['4×12', '4×12']);
  await window.drag(window.slider('Length of m, axis 0'), 8);
  await window.drag(window.slider('Length of m, axis 1'), 11);
  expect((await exported(window)).command).toContain('--length m=8x11');
});

test('the batch shows values, padding and cuts, beside its element_spec', async () => {
  const { window, page } = await showing(lines(2, (row) => ({ x: ids(row ? 6 : 2, 11) })));
  await window.type('Length', '4');
  await window.field('Longer rows').selectOption('keep-end');
  await window.choose('Left');
  await window.choose('Batch');
  await page.getByRole('img', { name: '4 real, 0 padding, 2 cut' }).waitFor();
  const cells = await page
    .locator('.batch .run :is(span, b)')
    .evaluateAll((all) =>
      all.map((cell) => ({ text: cell.textContent, ...cell.getBoundingClientRect().toJSON() })),
    );
  const inReadingOrder = cells.toSorted((a, b) => Math.round((a.y - b.y) / 18) || a.x - b.x);
  expect(inReadingOrder.map(({ text }) => text).join(' ')).toBe('0 0 11 12 −2 13 14 15 16');
  await window.field('Short batch').selectOption('drop');
  expect(await page.getByRole('group', { name: 'element_spec' }).innerText()).toContain(
    '"x": TensorSpec((8, 4), tf.int64)',
  );
});

test('columns are grouped and parted', async () => {
  const { window } = await showing(TAGGED);
  await window.type('Length', '50');
  const lost = async () => Number((await window.figures()).pad['Values lost'].replace(',', ''));
  const together = await lost();
  await window.button(/^tags/).click();
  await window.field('Group with').selectOption({ label: 'No other' });
  expect(await lost()).toBe(together / 2);
  await window.field('Group with').selectOption({ label: 'ids' });
  expect(await lost()).toBe(together);
});

test('each example has the shapes that its card shows', async () => {
  const { window, page } = await served();
  for (const title of ['Token ids', 'Tagged words', 'Frames', 'Matrices']) {
    const card = window.button(new RegExp(`^${title}`));
    const promised = await card.locator('.type').innerText();
    await card.click();
    await window.settled();
    expect((await page.locator('.columns .type').allInnerTexts()).join(', ')).toContain(promised);
    await window.button('Recent files and examples').click();
  }
});

test('a group keeps its length when the column that it was set on is left out', async () => {
  const { window } = await showing(TAGGED);
  await window.type('Length', '50');
  await window.field('Keep ids').uncheck();
  await window.settled();
  await window.drag(window.slider('Length of tags'), 40);
  await window.field('Keep ids').check();
  expect(manifestOf(await window.convert()).plan.buckets).toMatchObject([{ widths: [40] }]);
});

test('columns of one fixed length can be cut together', async () => {
  const { window } = await showing(
    lines(3, () => ({ ids: ids(9), labels: ids(9), other: ids(2) })),
  );
  await window.type('Length', '5');
  await window.button('Cut them together').click();
  expect((await window.figures()).pad['Values lost']).toBe('24');
});
