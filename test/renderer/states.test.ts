// Every state of the window, in both themes: axe checks it, and nothing may spill out of its pane.
import { expect, onTestFinished, test } from 'vitest';
import { fileOf, folderOf, wav } from '../support/files.js';
import { closeAfterOutage, ids, lines, served, TAGGED } from './fixture.js';
import { faultsOf } from './looks.js';

type Scene = Awaited<ReturnType<typeof served>>;

async function example({ window }: Scene, name: string): Promise<void> {
  await window.button(new RegExp(`^${name}`)).click();
  await window.settled();
}

const longFile = () =>
  fileOf(
    'train.jsonl',
    lines(60_000, (row) => ({ ids: ids(1 + Math.floor(((row * 7919) % 1000) ** 2 / 6000), 1000) })),
  );

const STATES: Record<string, (scene: Scene) => Promise<unknown>> = {
  async empty({ window }) {
    await window.drop(fileOf('train.jsonl', TAGGED));
    await window.settled();
    await window.button('Recent files and examples').click();
    await window.button(/^train.jsonl/).waitFor();
  },
  async reading({ window, page, hold }) {
    hold('read', 2);
    await window.drop(longFile());
    await page.getByText('Reading', { exact: true }).waitFor();
    await page.getByText(/rows so far/).waitFor();
  },
  async pad(scene) {
    await example(scene, 'Token ids');
    await scene.window.type('Length', '256');
  },
  async bucket(scene) {
    await example(scene, 'Token ids');
    await scene.window.type('Length', '256');
    await scene.window.choose('Bucket');
    await scene.window.type('Buckets', '5');
    await scene.window.choose('Batch');
    await scene.window.settled();
  },
  async pack(scene) {
    await example(scene, 'Token ids');
    await scene.window.type('Length', '256');
    await scene.window.choose('Pack');
    await scene.window.choose('Batch');
    await scene.window.settled();
  },
  async losses({ window, page }) {
    await window.drop(
      fileOf(
        'train.jsonl',
        lines(300, (row) => ({
          ids: ids(1 + (row % 40) * (row % 4 === 3 ? 3 : 1)),
          label: row % 4,
        })),
      ),
    );
    await window.settled();
    await window.type('Length', '36');
    await window.choose('Losses');
    await page.getByText('Losses and budget').click();
    await window.type('Most values lost', '5%');
    await page.getByText(/^Class 3 of/).waitFor();
  },
  async ragged(scene) {
    await example(scene, 'Tagged words');
    await scene.window.choose('Ragged');
    await scene.window.choose('Batch');
    await scene.window.button(/^words/).click();
    await scene.window.field('Show values').check();
    await scene.window.settled();
  },
  async 'two-axes'(scene) {
    await example(scene, 'Matrices');
    await scene.window.type('Length, axis 0', '14x18');
    await scene.window.button('Heat map').click();
    await scene.window.choose('Batch');
    await scene.window.settled();
  },
  async audio({ window, page }) {
    const clips = ids(40).map((at) => [
      `${at % 2 ? 'yes' : 'no'}/${at}.wav`,
      wav(900 + 11 * at ** 2),
    ]);
    await window.drop(folderOf(Object.fromEntries(clips)));
    await window.settled();
    await window.button(/^audio/).click();
    await window.field('Transform').selectOption('log-mel');
    await page.getByText('[?, 80]').first().waitFor();
    await window.settled();
  },
  async 'one-length'({ window }) {
    await window.drop(
      fileOf(
        'same.jsonl',
        lines(100, (row) => ({ ids: ids(128, row), y: 1 })),
      ),
    );
    await window.settled();
  },
  async 'no-lists'({ window }) {
    await window.drop(fileOf('flat.csv', 'name,size\nfir,1.5\nelm,2\n'));
    await window.settled();
  },
  async '200-columns'({ window }) {
    const cell = (row: number, at: number) =>
      at % 3 ? row / 4 : ids(1 + ((row * (at + 1)) % (7 + at)));
    const row = (index: number) =>
      Object.fromEntries(ids(200, 0).map((at) => [`sensor_${at}`, cell(index, at)]));
    await window.drop(fileOf('wide.jsonl', lines(70, row)));
    await window.settled();
  },
  async nulls({ window }) {
    const row = (at: number) => ({
      ids: at % 9 ? ids(at % 30) : null,
      score: at % 4 ? 37.774929501 : null,
    });
    await window.drop(
      fileOf('gaps.jsonl', `${lines(300, row)}{"ids":[${ids(4000).join()}],"score":NaN}\n`),
    );
    await window.settled();
  },
  async options(scene) {
    await example(scene, 'Frames');
    for (const fold of await scene.page.locator('summary').all()) await fold.click();
    await scene.window.button('Hold out a share').click();
  },
  async failed({ window, page }) {
    await window.drop(fileOf('train.jsonl', `${TAGGED}{"ids":[1],"tags":[1],"label":"none"}\n`));
    await page.getByText('Skipping would leave out 1 of 401 rows.').waitFor();
  },
  async converting({ window, page, hold }) {
    await window.drop(longFile());
    await window.settled();
    hold('convert', 6);
    await window.button(/^Convert/).click();
    await page.getByText('Writing', { exact: true }).waitFor();
  },
  async done(scene) {
    await example(scene, 'Tagged words');
    await scene.window.button('p95').click();
    await scene.window.convert();
  },
  async export(scene) {
    await example(scene, 'Frames');
    await scene.window.choose('Left');
    await scene.window.button('Export').click();
    await scene.window.button('Download').waitFor();
  },
  async steps({ window, page }) {
    await window.drop(fileOf('train.jsonl', TAGGED));
    for (const step of ['filter: len(ids) >= 10 and label != 2', 'rename: {tags: y}', 'dedupe']) {
      await window.settled();
      await window.type('Add a step', step);
    }
    await window.settled();
    await window.button(/^filter/).click();
    await page.getByText('Keeps the rows').waitFor();
  },
  async 'wrong-step'({ window, page }) {
    await window.drop(fileOf('train.jsonl', TAGGED));
    await window.settled();
    await window.type('Add a step', 'explode: words');
    await page.getByText(/there is no column "words"/).waitFor();
  },
  async notes({ window, page, server }) {
    await window.drop(fileOf('january.jsonl', TAGGED));
    await window.type('Length', '64');
    await window.button(/^tags/).click();
    await window.type('Pad value', '-100');
    await window.convert();
    await window.drop(fileOf('february.jsonl', TAGGED.replaceAll('"tags"', '"marks"')));
    await window.button('Read both').waitFor();
    await window.settled();
    await server.stop();
    await page.getByRole('alert').waitFor();
    onTestFinished(() => closeAfterOutage(window));
  },
  async browse({ window, page }) {
    await window.button('Open').click();
    await window.button(/^notes/).waitFor();
    await window.type('Path', 'data/trian.jsonl');
    await page.getByRole('alert').waitFor();
  },
  async health({ window, page }) {
    await window.button('What works on this machine').click();
    await page.getByText('ran an op').waitFor();
    await window.button('Test the tensor steps').click();
    await page.getByRole('row', { name: /^model ok \d.* ms on/ }).waitFor();
  },
};

test.each(Object.keys(STATES))('%s is accessible, and fits', async (name) => {
  const scene = await served(
    { 'data/train.jsonl': TAGGED, 'notes.csv': 'a\n1\n' },
    { holds: true },
  );
  await STATES[name](scene);
  expect(await faultsOf(scene, name)).toEqual([]);
});
