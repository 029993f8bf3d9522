// From a drop to a folder that TensorFlow reads, and back through the exported config.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { LAYOUT, READING, WRITING } from '../../main/cli/flags.js';
import { CLI } from '../environment.js';
import { hemline, newOutput, rowsOf, shardBytes, submit } from '../support/calls.js';
import { fileOf, folderOf, lacksShared, shared } from '../support/files.js';
import type { Window } from './driver.js';
import {
  entriesOf,
  exported,
  ids,
  lines,
  LONG_JOB,
  manifestOf,
  served,
  TAGGED,
} from './fixture.js';

const number = (count: number) => count.toLocaleString('en');
const bytesOf = (output: string) => shardBytes({ output, shards: manifestOf(output).shards });

/** Converts, and holds every number that was on the screen against the manifest. */
async function convertAndCompare(window: Window): Promise<string> {
  const figures = await window.figures();
  const promise = await window.button(/^Convert/).innerText();
  const output = await window.convert();
  const { plan, ledger, shards } = manifestOf(output);
  const shapes = new Set(shards.map(({ bucket }) => bucket)).size;
  expect(promise).toBe(`Convert to ${number(ledger.records)} records`);
  expect(figures[plan.strategy]).toMatchObject({
    'Real values': `${(plan.efficiency * 100).toFixed(2)}%`,
    'Rows cut': number(ledger.rows.cut),
    'Values lost': number(ledger.columns.reduce((sum, { cut, dropped }) => sum + cut + dropped, 0)),
    'Batch shapes': plan.strategy === 'ragged' ? 'any' : String(shapes),
  });
  const table = await window.page.locator('.ledger tr').allInnerTexts();
  const [[, ...keys], ...rows] = table.map((line) => line.split('\t'));
  expect(rows).toEqual(
    ledger.columns.map((column) => [column.name, ...keys.map((key) => number(column[key]))]),
  );
  await submit(output);
  return output;
}

/** The value of every control, with all that folds opened. */
async function controls(page: Page): Promise<string[]> {
  for (const fold of await page
    .locator('details:not([open]) summary, .line[aria-expanded=false]:enabled')
    .elementHandles())
    await fold.click();
  return page
    .locator('aside :is(input, select)')
    .evaluateAll((all) =>
      all.map(
        (control) =>
          `${control.labels[0]?.innerText ?? control.ariaLabel}: ${control.checked || control.value}`,
      ),
    );
}

test('drop, drag, convert, export and reopen', async () => {
  const { window, page, folder } = await served();
  await window.drop(fileOf('my train.jsonl', TAGGED));
  await window.settled();
  await window.drag(window.slider('Length of ids'), 80);
  await window.choose('Bucket');
  await window.type('Buckets', '3');
  await window.drag(window.slider('Bucket edge 1'), 8);
  await window.drag(window.slider('Bucket edge 2'), 32);
  await window.button(/^tags/).click();
  await window.type('Pad value', '-100');
  await window.field('Dtype').selectOption('int16');
  await window.settled();
  await window.field('Keep label').uncheck();

  const output = await convertAndCompare(window);
  expect(manifestOf(output)).toMatchObject({
    sources: [{ path: '../hemline-uploads/1/my train.jsonl' }],
    plan: {
      widths: [8, 32, 80],
      overflow: 'keep-start',
      columns: [{ name: 'ids' }, { dtype: 'int16', padValue: -100 }],
    },
  });
  await window.button('Verify').click();
  await page.getByText('Sound: 400 records').waitFor();
  await window.button('Back to the chart').click();

  const before = {
    figures: await window.figures(),
    controls: await controls(page),
    ...(await exported(window)),
  };
  await window.button('Export').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    window.button('Download').click(),
  ]);
  const pipeline = path.join(folderOf(), download.suggestedFilename());
  await download.saveAs(pipeline);
  expect(readFileSync(pipeline, 'utf8').trim()).toBe(before.yaml.trim());

  const [byFile, byCommand] = [newOutput(), newOutput()];
  expect(hemline(['run', pipeline, '-o', byFile]).status).toBe(0);
  spawnSync('sh', ['-c', `${before.command.replace('hemline', `node ${CLI}`)} -o ${byCommand}`]);
  expect([bytesOf(byFile), bytesOf(byCommand)]).toEqual([bytesOf(output), bytesOf(output)]);

  await page.keyboard.press('Escape');
  await window.button('Recent files and examples').click();
  await window.drop(pipeline);
  expect(await window.figures()).toEqual(before.figures);
  expect(await exported(window)).toEqual({ yaml: before.yaml, command: before.command });
  expect(await controls(page)).toEqual(before.controls);
  await window.button(/^Convert/).click();
  await window.button('Replace it').click();
  await page.getByRole('heading', { name: 'Wrote 400 records' }).waitFor();
  expect(entriesOf(folder)).toEqual(['hemline-uploads', 'my train-tfrecords']);
});

test("an output's own pipeline opens with its widths, and can be changed", async () => {
  const output = newOutput();
  const pairs = lines(300, (row) => ({ a: ids(1 + (row % 40)), b: ids(1 + ((row * 7) % 23)) }));
  hemline(['convert', fileOf('pairs.jsonl', pairs), '-o', output, '--buckets', '3']);
  const { window, page } = await served({}, { args: [output] });
  await page.getByRole('heading', { name: 'This folder holds 300 records' }).waitFor();
  await window.button('Back to the chart').click();
  await window.settled();
  const [first, second] = manifestOf(output).plan.widths;
  expect(await window.field('Widths').inputValue()).toBe(`${first}, ${second}, 40`);
  await window.slider('Bucket edge 1').press('Delete');
  await window.drag(window.slider('Length of a'), 35);
  await window.type('Output folder', 'again');
  expect(manifestOf(await convertAndCompare(window)).plan.widths).toEqual([second, 35]);
});

test('with too many shapes the host plans, and the figures are pending until it has', async () => {
  const pairs = lines(12_000, (row) => ({ a: ids(row % 113), b: ids(row % 127) }));
  const { window, page, hold } = await served(
    { 'pairs.jsonl': pairs },
    { args: ['pairs.jsonl'], holds: true },
  );
  const before = await window.figures();
  const release = hold('assess');
  await window.drag(window.slider('Length of a'), 90);
  expect(await page.getByRole('heading', { name: 'Strategy' }).innerText()).toContain('pending');
  expect(await page.locator('.comparison').innerText()).toContain(before.pad['Real values']);
  expect(await window.button(/^Convert/).isDisabled()).toBe(true);
  expect(await page.locator('rect.lost').count()).toBeGreaterThan(0);
  release();
  expect((await window.figures()).pad['Rows cut']).toBe(number(22 * 106));
  await window.field('Longer rows').selectOption('split');
  await window.choose('Bucket');
  await convertAndCompare(window);
});

test.skipIf(lacksShared)('real tagged sentences, browsed to on the server', async () => {
  const { window, page } = await served();
  await window.button('Open').click();
  await window.type('Path', shared('real'));
  await window.button(/^skillspan_dev.json/).click();
  await window.button('p99').click();
  await window.choose('Bucket');
  await window.type('Output folder', newOutput());
  expect(await page.locator('.summary').innerText()).toContain(
    'grouped with tags_skill, tags_knowledge',
  );
  expect(manifestOf(await convertAndCompare(window)).ledger.rows.read).toBe(3174);
});

test('a path that is being typed outlasts the arrival of the first listing', async () => {
  const files = { 'data/tagged.jsonl': TAGGED };
  const { window, hold } = await served(files, { holds: true });
  const release = hold('browse');
  await window.button('Open').click();
  await window.field('Path').fill('data');
  release();
  await window.button(/^data/).waitFor();
  await window.field('Path').press('Enter');
  await window.button(/^tagged.jsonl/).waitFor();
  expect(await window.field('Path').inputValue()).toMatch(/.data$/);
});

test('a selected path is still replaced by typing once the first listing has arrived', async () => {
  const { window, page, hold } = await served({ 'data/tagged.jsonl': TAGGED }, { holds: true });
  const release = hold('browse');
  await window.button('Open').click();
  await window.field('Path').selectText();
  release();
  await window.button(/^data/).waitFor();
  await page.keyboard.type('data');
  expect(await window.field('Path').inputValue()).toBe('data');
});

test('a dropped folder keeps its splits, and a share can be held out', async () => {
  const { window, page } = await served();
  const data = folderOf({
    'set/train/a.jsonl': TAGGED,
    'set/test/a.jsonl': TAGGED,
    'set/.git/HEAD': 'x',
  });
  await window.drop(path.join(data, 'set'));
  await page.getByText('train 400 · test 400').waitFor();
  await page.getByText('Splits', { exact: true }).click();
  await window.button('Hold out a share').click();
  await window.type('Share of validation', '0.25');
  await window.type('Name of split validation', 'test');
  await page.getByText('test has files of its own').waitFor();
  await window.button('Undo').click();
  await page.getByText('train: 300 rows · validation: 100 rows').waitFor();
  await window.choose('Ragged');
  expect(manifestOf(await convertAndCompare(window)).plan.splits).toMatchObject([
    { name: 'train', rows: 300 },
    { name: 'validation', rows: 100 },
    { name: 'test', rows: 400 },
  ]);
});

test('progress has a speed and the time left, and Cancel leaves nothing', async () => {
  const { window, page, folder } = await served({ 'a.jsonl': TAGGED }, { args: ['a.jsonl'] });
  await window.type('Length', LONG_JOB);
  await window.type('Output folder', 'new/deep/out');
  await window.button(/^Convert/).click();
  await page.getByText(/\d+ of 400 records · [\d,]+\/s · [\d.]+ (s|min) left/).waitFor();
  expect(entriesOf(folder)).toEqual(['a.jsonl', 'new']);
  await window.button('Cancel').click();
  await page.getByText('Cancelled. Nothing was written.').waitFor();
  expect(entriesOf(folder)).toEqual(['a.jsonl']);
});

test(
  'every flag has a control, and undo and redo cover each of them',
  { timeout: 300_000 },
  async () => {
    const table = `a;b;y;label\n${ids(30)
      .map((row) => `[${ids(row).join()}];[${ids(1 + (row % 4)).join()}];${row % 2};${row}\n`)
      .join('')}`;
    const { window, page } = await served({ 'a.csv': table }, { args: ['a.csv'] });
    await window.settled();
    for (const fold of await page.locator('summary').all()) await fold.click();
    await window.button(/^a /).click();
    const select = (name: string, label: string) => () =>
      window.field(name).selectOption({ label });
    const type = (name: string, text: string) => () => window.type(name, text);
    const tick = (name: string) => () => window.field(name).click();
    const steps: Record<string, () => Promise<unknown>> = {
      '--format csv': select('Format', 'csv'),
      "--delimiter ';'": type('Delimiter', ';'),
      '--header yes': select('First row', 'Is a header'),
      '--quotes no': select('Quotes', 'Are text'),
      '--decimal comma': select('Decimals', 'As in 0,5'),
      '--missing NA': type('Missing', 'NA'),
      '--names a,b,y,label': type('Names', 'a,b,y,label'),
      '--encoding latin1': type('Encoding', 'latin1'),
      '--sheet Data': type('Sheet', 'Data'),
      '--bad-rows skip': select('Bad rows', 'Skip and list'),
      '--split-by-name no': tick('Tell splits by file name'),
      "--shape 'a=?'": type('Shape', '?'),
      '--transform a=vocab': select('Transform', 'vocab'),
      '--dtype a=uint8': select('Dtype', 'uint8'),
      '--pad-value a=9': type('Pad value', '9'),
      '--columns a,b,y': tick('Keep label'),
      '--group none': tick('Detect groups of columns'),
      '--strategy bucket': () => window.choose('Bucket'),
      '--length a=p95': () => window.button('p95').click(),
      '--overflow drop': select('Longer rows', 'Drop the row'),
      '--pad-side left': () => window.choose('Left'),
      '--bucket-cost attention': select('Best for', 'The cost of attention'),
      '--bucket-by a': select('Bucket by', 'a'),
      '--bucket-by a,b': select('And by', 'b'),
      '--buckets 7': () => window.button('Fewer buckets').click(),
      '--widths 8,32': type('Optimal widths', '8, 32'),
      '--multiple-of 4': type('Multiple of', '4'),
      '--nulls fill': select('Nulls', 'Fill with the pad value'),
      '--split train=0.9,validation=0.1': () => window.button('Hold out a share').click(),
      '--stratify y': select('Stratify by', 'y'),
      '--keep-together y': select('Keep together', 'y'),
      '--label y': select('Losses by', 'y'),
      '--max-rows-lost 9': type('Most rows lost', '9'),
      "--max-values-lost '50%'": type('Most values lost', '0.5'),
      "--max-padding '90%'": type('Most padding', '90%'),
      '--store compact': select('Store', 'Compact, padded on loading'),
      '--shuffle': tick('Shuffle the records'),
      '--overflow split': select('Longer rows', 'Split into several records'),
      '--overlap 2': type('Overlap', '2'),
      '--strategy pack': () => window.choose('Pack'),
      '--max-segments 3': type('Most in a pack', '3'),
      '--unpad': tick('Strip padding that the data has'),
      "--unpad-by 'a=value:0'": type('Unpad by', 'value:0'),
      '--seed 5': type('Seed', '5'),
      '--name corpus': type('Name', 'corpus'),
      '--shard-size 5MB': type('Shard size', '5mb'),
      '--compression gzip': select('Compression', 'gzip'),
      '--engine tensorflow': select('Engine', 'tensorflow'),
      '--device cpu': type('Device', 'cpu'),
      '--threads 1': type('Threads', '1'),
      '--overwrite': tick('Replace an earlier output'),
      '-o /elsewhere': type('Output folder', '/elsewhere'),
      '--verbatim a': tick('Keep cells verbatim'),
      '--step dedupe': type('Add a step', 'dedupe'),
    };
    const options = [...READING, ...LAYOUT, ...WRITING]
      .map((make) => make())
      .map(({ short, long }) => short ?? long);
    expect(new Set(Object.keys(steps).map((flag) => flag.split(' ')[0]))).toEqual(new Set(options));

    const commands = [(await exported(window)).command];
    for (const [flag, step] of Object.entries(steps)) {
      await window.settled();
      await step();
      expect(commands.at(-1)).not.toContain(flag);
      commands.push((await exported(window)).command);
      expect(commands.at(-1)).toContain(flag);
    }
    for (const command of commands.toReversed().slice(1)) {
      await page.keyboard.press('Control+z');
      expect((await exported(window)).command).toBe(command);
    }
    for (const _ of commands.slice(1)) await page.keyboard.press('Control+Shift+z');
    expect((await exported(window)).command).toBe(commands.at(-1));
  },
);

test.skipIf(lacksShared)('a length,count file is planned as the command plans it', async () => {
  const file = shared('histograms/squad_1_1_384.csv');
  const { window } = await served({}, { args: [file] });
  await window.button('Read it as a histogram of lengths').click();
  await window.slider('Length of sequence').waitFor();
  const { plans } = JSON.parse(hemline(['plan', '--histogram', file, '--json']).stdout);
  expect((await window.figures()).bucket['Real values']).toBe(
    `${(plans[1].efficiency * 100).toFixed(2)}%`,
  );
  expect(await window.button(/convert/).isDisabled()).toBe(true);
});

test('the whole path works by keyboard', async () => {
  const { window, page } = await served({ 'data/train.jsonl': TAGGED });
  const { keyboard } = page;
  async function tabTo(target: ReturnType<Window['button']>, key = 'Tab') {
    await target.waitFor();
    for (
      let presses = 0;
      !(await target.evaluate((own) => own === document.activeElement));
      presses++
    ) {
      expect(presses).toBeLessThan(60);
      await keyboard.press(key);
    }
  }
  const press = async (...keys: string[]) => {
    for (const key of keys) await keyboard.press(key);
  };
  await tabTo(window.button('Open files…'));
  await press('Enter');
  await tabTo(window.button('data'));
  await press('Enter');
  await tabTo(window.button(/^train.jsonl/));
  await press('Enter');
  await window.settled();

  await tabTo(window.button(/^Length 1\b/));
  await press('End', 'Enter');
  await page.getByText(/^ids: length .*100$/).waitFor();
  await tabTo(window.slider('Length of ids'));
  await press('PageDown', 'Shift+ArrowLeft', 'ArrowLeft');
  await tabTo(page.getByRole('radio', { name: 'Pad', exact: true }));
  await press('ArrowRight');
  await tabTo(window.slider('Bucket edge 7'), 'Shift+Tab');
  await press('Delete', 'Shift+Tab', 'Delete');
  await tabTo(window.slider('Bucket edge 1'), 'Shift+Tab');
  await press('Home', 'ArrowRight');
  await tabTo(window.button('Add edge'));
  await press('Enter');
  await tabTo(window.button(/^Convert/));
  await press('Enter');
  const heading = page.getByRole('heading', { name: 'Wrote 400 records' });
  await heading.waitFor();
  expect(await heading.evaluate((own) => own === document.activeElement)).toBe(true);
  const output = await page.getByRole('group', { name: 'folder' }).innerText();
  const { widths } = manifestOf(output).plan;
  expect([widths.length, widths[0], widths.at(-1)]).toEqual([7, 2, 79]);
  expect(await rowsOf(output)).toHaveLength(400);

  await press('Control+s');
  await tabTo(window.button('Download'));
  await Promise.all([page.waitForEvent('download'), press('Enter')]);
  await press('Escape');
  expect(await heading.evaluate((own) => own === document.activeElement)).toBe(true);
});
