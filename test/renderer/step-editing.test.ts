import { expect, test } from 'vitest';
import { exported, lines, served, TAGGED } from './fixture.js';
import { faultsOf } from './looks.js';

type Scene = Awaited<ReturnType<typeof served>>;

const EVENTS = `user,time,item,price\n${Array.from(
  { length: 300 },
  (_, at) =>
    `u${Math.floor(Math.sqrt(at))},${(at * 7) % 300},i${at % 11},${(Math.sin(at / 4) * 9).toFixed(2)}\n`,
).join('')}`;

function stepsOf({ page }: Scene) {
  const region = page.getByRole('region', { name: 'Steps', exact: true });
  return {
    region,
    line: (start: string) => region.getByRole('button', { name: new RegExp(`^${start}`) }),
    counts: (text: string | RegExp) => region.getByText(text).waitFor(),
    /** Waits until the list has these kinds. */
    are: (kinds: string) =>
      expect
        .poll(
          async () =>
            (await region.locator('.line code').allInnerTexts())
              .map((text) => text.split(':')[0])
              .join(' '),
          { timeout: 30_000 },
        )
        .toBe(kinds),
  };
}

test('steps are added and edited in their forms, and each shows its rows', async () => {
  const scene = await served({ 'log.csv': EVENTS }, { args: ['log.csv'] });
  const { window, page } = scene;
  const steps = stepsOf(scene);
  await window.settled();

  await window.button('New step').click();
  await window.field('Kind').selectOption('sequence');
  await window.button('Pick the columns of by').click();
  await page.getByRole('checkbox', { name: 'user', exact: true }).check();
  await window.field('order').fill('time');
  await window.button('Add step').click();
  await steps.counts('300 → 18 rows');
  await page.getByRole('img', { name: 'A line chart' }).first().waitFor();

  await window.button('New step').click();
  await window.button('Add step').click();
  await page.getByRole('alert').getByText('Fill this in.').waitFor();
  await window.field('where').fill('len(');
  await window.field('Insert a column in where').selectOption('item');
  await page.keyboard.type(') = 9\n');
  await page.getByRole('alert').getByText('To compare, write ==').waitFor();
  expect(await faultsOf(scene, 'new-step')).toEqual([]);
  expect(await window.field('where').getAttribute('aria-invalid')).toBe('true');
  // The error is still shown when the button is pressed, and must not move it before the release.
  await window.field('where').fill('len(item) >= 9');
  await window.button('Add step').click({ delay: 300 });
  await steps.counts('18 → 14 rows · 4 filtered');

  await window.button('New step').click();
  await window.field('Kind').selectOption('rename');
  await window.field('Column 1').selectOption('item');
  await window.type('New name 1', 'items');
  await window.button('Add step').click();
  await steps.counts('14 → 14 rows');

  // The form offers the columns that reach its step, and the pane shows the rows that leave it.
  await steps.line('sequence').click();
  await page.getByText('18 rows, 4 columns').waitFor();
  expect(await page.locator('.rows thead th:has(.changed)').count()).toBe(3);
  await window.button(/^Length 3: 1 row/).click();
  await page.getByText('1–1 of 1').waitFor();
  await window.button('One step earlier').click();
  await page.getByText('300 rows, 4 columns').waitFor();
  await window.button('4 filtered').click();
  await page.getByText('1–4 of 4').waitFor();
  expect(await page.locator('.rows tbody td:nth-of-type(1)').allInnerTexts()).toEqual([
    '"u0"',
    '"u1"',
    '"u2"',
    '"u3"',
  ]);
  await window
    .field('Insert a column in where')
    .locator('option[value=item]')
    .waitFor({ state: 'attached' });
  expect(await faultsOf(scene, 'removed-rows')).toEqual([]);

  // Leaving the field for another step still applies it.
  await window.field('where').fill('len(item) >= 21');
  await steps.line('rename').click();
  await steps.counts('18 → 7 rows');
  await window.slider(/^Length/).waitFor();
  expect((await exported(window)).command).toContain(
    "--step 'sequence: {by: [user], order: [time]}' --step 'filter: len(item) >= 21' --step 'rename: {item: items}'",
  );
});

test('steps are moved, switched off and removed by mouse and by keyboard, and undone', async () => {
  const pipeline =
    'sources: a.jsonl\nsteps: [filter: label == 0, dedupe: label, rename: {label: y}]';
  const scene = await served({ 'a.jsonl': TAGGED, 'job.yaml': pipeline }, { args: ['job.yaml'] });
  const { window, page } = scene;
  const steps = stepsOf(scene);
  await steps.counts('134 → 1 rows');

  await steps.line('filter').press('Alt+ArrowDown');
  await steps.counts('400 → 3 rows');
  await page.keyboard.press('Alt+ArrowDown');
  await steps.are('dedupe rename filter');
  await steps.region.getByText('This step fails').waitFor();
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Step 3 cannot run' }).waitFor();
  await page.getByText('3 rows, 3 columns').waitFor();
  await window.button('Convert once step 3 can run').waitFor();
  // The steps before it still have their counts, although they never ran in this order to the end.
  await steps.counts('3 → 3 rows');
  await window.button('397 duplicate').waitFor();
  expect(await faultsOf(scene, 'failed-step')).toEqual([]);
  await window.button('Move up (Alt+↑)').click();
  await steps.are('dedupe filter rename');
  await page.keyboard.press('Enter');
  await steps.are('filter dedupe rename');
  await steps.line('filter').click();
  await steps.line('dedupe').dragTo(steps.line('filter'));
  await steps.are('dedupe filter rename');

  await window.field('Run step 1').press('Space');
  await steps.counts('400 → 134 rows');
  await window.settled();
  expect((await exported(window)).yaml).not.toContain('dedupe');
  await steps.line('filter').focus();
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down('Delete');
  await page.keyboard.up('Delete');
  await steps.are('dedupe rename');
  await page.keyboard.press('Control+z');
  await steps.are('dedupe filter rename');
  await steps.region.getByText('Switched off').waitFor();
  await page.keyboard.press('Control+z');
  await steps.counts('400 → 3 rows');
});

test('large data shows a sample first, and Stop goes back to before the edit', async () => {
  const rows = lines(44_000, (row) => ({
    ids: Array(1 + (row % 9)).fill(1),
    text: 'x'.repeat(180),
  }));
  const scene = await served({ 'a.jsonl': rows }, { args: ['a.jsonl'], holds: true });
  const { window, page, hold } = scene;
  const steps = stepsOf(scene);
  await window.settled();
  await window.type('Add a step', 'select: ids');
  await steps.counts(/^44,000 → 44,000 rows/);
  await window.choose('Bucket');

  let release = hold('read', Infinity);
  await window.type('Add a step', 'filter: len(ids) > 6');
  await page.getByText(/Sample\. From the first [\d,]+ rows/).waitFor();
  await steps.region.getByText(/^Sample: .* filtered$/).waitFor();
  expect(await faultsOf(scene, 'sample')).toEqual([]);
  await window.button(/^Length 9: /).click();
  await page.getByText(/^1–50 of 1,1\d\d$/).waitFor();
  await window.button('Stop').click();
  release();
  await steps.are('select');
  await window.settled();
  expect(await page.getByRole('radio', { name: 'Bucket', exact: true }).isChecked()).toBe(true);
  expect(await page.getByText('Sample').count()).toBe(0);

  // The edit can be redone. Stopping an undo then goes forward again.
  await page.keyboard.press('Control+Shift+z');
  await steps.counts(/^44,000 → 14,6\d\d rows/);
  release = hold('read');
  await page.keyboard.press('Control+z');
  await window.button('Stop').click();
  release();
  await steps.are('select filter');
  await window.settled();

  // Where no edit began the reading, the settings stay as well.
  release = hold('read');
  await window.button('Read again').click();
  await window.button('Stop').click();
  release();
  await window.button('Try again').click();
  await window.settled();
  await steps.are('select filter');
});
