import { expect, test } from 'vitest';
import { submit } from '../support/calls.js';
import { coco, png } from '../support/images.js';
import { served } from './fixture.js';

test('annotated images show with their boxes, and a batch shows its padding', async () => {
  const sizes = [
    [40, 20],
    [20, 40],
    [30, 30],
  ];
  const notes = coco(
    ...sizes.map((size, at) => ({
      name: `${at}.png`,
      size,
      boxes: [
        [2, 4, 10, 6],
        [0, 0, 5, 5],
      ],
    })),
  );
  const images = await Promise.all(
    sizes.map(async ([width, height], at) => [`set/${at}.png`, await png(width, height)]),
  );
  const { window, page } = await served(
    { ...Object.fromEntries(images), 'set/notes.json': notes },
    { args: ['set'] },
  );
  await window.settled();
  await window.type('Add a step', 'image: {column: image, longest: 20}');
  await window.choose('Rows');
  const thumbnail = page.getByRole('img', {
    name: 'An image, 20 wide and 10 high, with its boxes',
  });
  await thumbnail.waitFor();
  expect(await thumbnail.locator('rect').first().getAttribute('width')).toBe('5');
  expect(await thumbnail.locator('title').allTextContents()).toEqual(['cat', '<dog>']);
  await page.locator('.sweep.heat').waitFor();
  await window.choose('Batch');
  await page.getByRole('img', { name: /: 10 × 20, in 20 × 20$/ }).waitFor();
  await submit(await window.convert());
});
