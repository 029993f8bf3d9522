// Output that is laid out rightly, and would still mislead a model.
import { expect, test } from 'vitest';
import { plan } from '../../../app/index.js';
import { converted, paddedRows, rowsOf } from '../../support/calls.js';
import { jsonl } from '../../support/files.js';

test('a column whose only negative value is -100 is padded with it', async () => {
  const source = jsonl(
    { labels: [-100, 5, 6], x: [-100, -1, 2] },
    { labels: [-100, 9], x: [3, 4] },
  );
  expect((await paddedRows(source))[1]).toEqual({ labels: [-100, 9, -100], x: [3, 4, 0] });
  const { notices } = await converted(source, { padValue: 7 });
  expect(notices.join()).toContain(
    '"labels" marks the labels to ignore with -100, but is padded with 7',
  );
});

test('NaN and infinities are announced', async () => {
  const { notices } = await converted(jsonl('{"x":[NaN,1.5]}', '{"x":[Infinity]}'));
  expect(notices.join()).toContain('"x" has 2 NaN or infinite values');
});

/** Words and their tags. Line 501 has a tag too many. */
function tagged(rows = 1000) {
  const ofLength = (length: number) => Array.from({ length }, (_, at) => at);
  return jsonl(
    ...Array.from({ length: rows }, (_, row) => ({
      w: ofLength(1 + (row % 7)),
      t: ofLength(1 + (row % 7) + Number(row === 500)),
    })),
  );
}
const UNEVEN = 'line 501: "w" has length 4 and "t" has length 5';

test.each([
  { length: { w: 3 }, overflow: 'keep-end' },
  { length: { t: 3 }, overflow: 'split' },
  { strategy: 'pack' },
] as const)('one uneven row does not dissolve a group: %j', async (settings) => {
  const source = tagged();
  await expect(converted(source, settings)).rejects.toThrow(UNEVEN);
  const mended = await converted(source, { ...settings, group: [['w', 't']], badRows: 'skip' });
  expect(mended.ledger.rows).toMatchObject({ kept: 999, skipped: 1 });
  expect(mended.skippedRows[0].place).toContain('line 501');
  for (const { w, t } of await rowsOf(mended.output)) expect(t).toEqual(w);
});

test('where both are cut alike, the uneven row is only announced', async () => {
  expect((await plan({ sources: tagged() })).notices.join()).toContain(UNEVEN);
  expect((await plan({ sources: tagged(), group: [] })).notices).toEqual([]);
});

test.each([
  [100_000, { length: 8 }],
  [1000, { steps: ['select: [t, w]'] }],
  [1000, { transform: { t: 'vocab' }, split: { train: 0.8, test: 0.2 } }],
])('uneven rows are skipped in one pass and with steps too: %#', async (rows, settings) => {
  const { ledger } = await converted(tagged(rows), {
    ...settings,
    group: [['w', 't']],
    badRows: 'skip',
  });
  expect(ledger.rows).toMatchObject({ kept: rows - 1, skipped: 1 });
});

test('columns that are nearly always of one length are not taken for a group', async () => {
  const rows = Array.from({ length: 200 }, (_, row) => ({
    a: row === 3 ? [1] : [1, 2],
    b: row === 9 ? [1] : [1, 2],
  }));
  expect((await plan({ sources: jsonl(...rows) })).notices).toEqual([]);
});
