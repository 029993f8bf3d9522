import { expect, test } from 'vitest';
import { submit } from '../support/calls.js';
import { folderOf, wav } from '../support/files.js';
import { exported, manifestOf, served } from './fixture.js';
import { faultsOf } from './looks.js';

test('a dropped folder of clips becomes log-mel frames, whose lengths the chart shows', async () => {
  const { window, page } = await served();
  const clips = { 'yes/a.wav': wav(16_000), 'yes/b.wav': wav(8000), 'no/c.wav': wav(4410, 44_100) };
  await window.drop(folderOf(clips));
  await window.button('Resample to 44,100 Hz').click();
  await window.settled();
  await window.button(/^audio/).click();
  await window.button('Remove audio').waitFor();
  await window.field('Transform').selectOption('log-mel');
  await page.getByText('float32 [?, 80]').waitFor();
  await window.type('log-mel', 'bands=abc');
  await page.getByRole('alert').getByText('bands: expected a number, not "abc"').waitFor();
  await window.type('log-mel', 'bands=20');
  await page.getByText('float32 [?, 20]').waitFor();
  await window.button('Settings of log-mel').click();
  await window.type('bands', '0');
  await page.getByRole('alert').getByText('Expected a number of at least 1').waitFor();
  await page.getByRole('img', { name: 'A picture of 20 features over time' }).first().waitFor();
  expect(await faultsOf({ page }, 'transform-form')).toEqual([]);
  await window.type('bands', '40');
  await page.getByText('float32 [?, 40]').waitFor();
  await window.settled();
  expect(await window.valueOf(window.slider(/^Length/))).toBe(98);
  expect(await page.getByRole('complementary').first().innerText()).toMatch(
    /Transforms run on (native \(cpu\)|tensorflow \(gpu:0\))/,
  );
  expect((await exported(window)).command).toContain("--transform 'audio=log-mel:bands=40'");
  const output = await window.convert();
  expect(manifestOf(output).schema).toMatchObject([{ shape: [null, 40] }, { name: 'label' }]);
  await submit(output);
});

test('the empty window shows a recipe for each kind of data that is still in Python', async () => {
  const { window, page } = await served();
  await window.choose('A dict of arrays');
  expect(await page.getByRole('group', { name: 'recipe' }).innerText()).toContain('np.savez');
  expect(await page.getByRole('radio').count()).toBe(4);
});
