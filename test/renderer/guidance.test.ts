// How the window leads a user on: its controls, its focus and its chart's labels.
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { choicesOf, flagOf, keysWhere, SETTINGS } from '../../app/config/settings/table.js';
import { LAYOUT, READING, WRITING } from '../../main/cli/flags.js';
import { lines, served, TAGGED } from './fixture.js';

test("each setting's flag has its control, by the name that the window shows", async () => {
  const flags = [...READING, ...LAYOUT, ...WRITING].map((make) => make().short ?? make().long);
  const keys = keysWhere(({ control }) => control);
  expect(new Set(keys.map((key) => SETTINGS[key].flag!.short ?? flagOf(key)))).toEqual(
    new Set(flags),
  );

  const rows = lines(40, (row) => ({ a: Array(1 + row).fill(1), b: Array(1 + (row % 3)).fill(1) }));
  const { window, page } = await served({ 'a.jsonl': rows }, { args: ['a.jsonl'] });
  await window.settled();
  await window.button(/^a /).click();
  await page.getByText('Splits', { exact: true }).click();
  await window.button('Hold out a share').click();
  await window.field('Longer rows').selectOption({ label: 'Split into several records' });
  let shown = '';
  for (const strategy of ['Bucket', 'Pack']) {
    await window.choose(strategy);
    await window.settled();
    if (strategy === 'Bucket') await window.type('Optimal widths', '8, 40');
    shown += await page.locator('#root').textContent();
  }
  const names = keys.flatMap((key) => [
    SETTINGS[key].control!.label,
    ...choicesOf(key).map(([, label]) => label),
  ]);
  expect(names.filter((name) => !shown.includes(name))).toEqual([]);
});

function focused(page: Page): Promise<string> {
  return page.evaluate(() => {
    const element = document.activeElement!;
    return (element as HTMLInputElement).labels?.[0]?.textContent ?? element.tagName;
  });
}

test('the focus stays near a button that has gone, and goes to a field that must be filled', async () => {
  const { window, page } = await served({ 'a.jsonl': `${TAGGED}{"ids":\n` }, { args: ['a.jsonl'] });
  await page.getByRole('alert').getByText('Bad rows: Skip and list').waitFor();
  await window.button('Skip such rows').click();
  await window.settled();
  expect(await focused(page)).toBe('MAIN');
  await window.convert();
  await window.button('Back to the chart').press('Enter');
  await window.settled();
  expect(await focused(page)).toBe('MAIN');
  await page.keyboard.press('Tab');
  expect(await page.locator('main :focus').count()).toBe(1);
  expect(await page.locator('main').getAttribute('tabindex')).toBeNull();

  await window.button(/^ids/).click();
  await window.field('Transform').selectOption('tokenize');
  expect(await focused(page)).toBe('tokenize');
  await window.button('Remove tokenize').click();
  expect(await page.locator('.details:focus').count()).toBe(1);
});

test("a line that is dragged onto a percentile's name does not show through it", async () => {
  const { window, page } = await served({ 'a.jsonl': TAGGED }, { args: ['a.jsonl'] });
  await window.settled();
  const name = (await page.locator('.percentile').first().boundingBox())!;
  const clip = { x: name.x + 1, y: name.y + 1, width: name.width - 2, height: name.height - 2 };
  const before = await page.screenshot({ clip });
  const line = window.slider('Length of ids');
  await line.hover();
  await page.mouse.down();
  await page.mouse.move(name.x + name.width / 2, name.y + 80);
  const { x, width } = (await line.boundingBox())!;
  expect(Math.abs(x + width / 2 - (name.x + name.width / 2))).toBeLessThan(clip.width / 2);
  expect(await page.screenshot({ clip })).toEqual(before);
});
