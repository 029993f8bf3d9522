// How the window leads a user on: its messages, its focus and its chart's labels.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { configSchema, flagName } from '../../app/config/schema.js';
import { CONTROLS, plainMessage } from '../../renderer/controls/control-names.js';
import { ROOT } from '../environment.js';
import { lines, served, TAGGED } from './fixture.js';

test.each([
  ['If it is data, pass --header no.', 'If it is data, choose First row: Is data.'],
  ['Pass --overwrite, or use -o.', 'Choose Replace an earlier output, or use Output folder.'],
  ['Raise --length or lower it.', 'Raise Length or lower it.'],
  ['--format json-tuples makes columns.', 'Format: json-tuples makes columns.'],
  ['--format names another.', 'Format names another.'],
  [String.raw`Add --dtype 'it'\''s=float64'.`, "Add Dtype of it's: float64."],
  ['Add --transform label=vocab.', 'Add Transform of label: vocab.'],
  ['"a --length \\" --nulls" has a null.', '"a --length \\" --nulls" has a null.'],
  [
    'Run `hemline plan --length 3`, or pass --json.',
    'Run hemline plan --length 3, or pass --json.',
  ],
])('the window words %j with its controls', (message, shown) => {
  expect(plainMessage(message)).toBe(shown);
});

test('each setting that a message names has a control, by the name that the window shows', async () => {
  const flags = new Set(Object.keys(configSchema.shape).map((key) => `--${flagName(key)}`));
  const named = readdirSync(path.join(ROOT, 'app'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !/(help|command)\.ts$/.test(file))
    .flatMap((file) => readFileSync(path.join(ROOT, 'app', file), 'utf8').split('\n'))
    .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line))
    .flatMap((line) => line.match(/(?<=[\s'`])--[a-z-]+/g) ?? []);
  expect(named.filter((flag) => flags.has(flag) && !CONTROLS[flag])).toEqual([]);

  const rows = lines(40, (row) => ({ a: Array(1 + row).fill(1), b: Array(1 + (row % 3)).fill(1) }));
  const { window, page } = await served({ 'a.jsonl': rows }, { args: ['a.jsonl'] });
  await window.settled();
  await window.button(/^a /).click();
  let shown = '';
  for (const strategy of ['Bucket', 'Pack']) {
    await window.choose(strategy);
    await window.settled();
    if (strategy === 'Bucket') await window.type('Optimal widths', '8, 40');
    shown += await page.locator('#root').textContent();
  }
  const names = Object.values(CONTROLS).flatMap(({ label, choices = {} }) => [
    label,
    ...Object.values(choices).filter((choice) => choice !== 'off'),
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
