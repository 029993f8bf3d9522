import path from 'node:path';
import { expect, test } from 'vitest';
import { toDraft, withFix, type Draft } from '../../../app/config/draft.js';
import { lostSettings } from '../../../app/config/lost-settings.js';
import { splitShares, type Settings } from '../../../app/config/schema.js';
import { SETTING_KEYS } from '../../../app/config/settings/table.js';
import { problemOf } from '../../../app/base/errors.js';
import { carryOver } from '../../../app/session/carry-over.js';
import { openSession } from '../../../app/session/session.js';
import { countSkippedRows } from '../../../app/session/skipped-rows.js';
import { withTransforms } from '../../../renderer/state/column-edits.js';
import { fileOf, folderOf } from '../../support/files.js';

const rowsOf = (row: object) => fileOf('rows.jsonl', `${JSON.stringify(row)}\n`.repeat(20));
const ROW = { ids: [1, 2, 3], tags: [0, 1, 0], label: 1, user: 'a' };
const TUNED: Settings = {
  length: { ids: 2 },
  overflow: 'keep-end',
  padValue: { tags: -100 },
  split: { train: 0.5, validation: 0.5 },
  stratify: 'label',
  maxValuesLost: '50%',
  badRows: 'skip',
};

/** What is carried over to `next`, which must be settings that the new files can be planned with. */
async function carried(first: string, settings: Settings, next: string) {
  const before = toDraft({ ...settings, sources: first });
  const { draft, ...rest } = await carryOver({ before, fresh: toDraft({ sources: next }) });
  const session = openSession();
  const { outcomes } = await session.assess({ draft }, {});
  await session.release(null, {});
  expect(outcomes[draft.strategy].problem).toBeUndefined();
  return { ...rest, lost: lostSettings(before, draft, SETTING_KEYS) };
}

test.each<[string, Settings, object, string[]]>([
  ['one more column', TUNED, { ...ROW, month: 2 }, []],
  ['one column fewer', TUNED, { ...ROW, label: undefined }, ['Stratify by: label']],
  [
    'other axes',
    TUNED,
    { ...ROW, ids: [[1], [2]] },
    ['Length: ids=2', 'Longer rows: Cut, keeping the end'],
  ],
  [
    'nothing in common',
    { ...TUNED, steps: ['dedupe'], stratify: undefined },
    { x: [1, 2, 3] },
    [
      'Bad rows: Skip and list',
      'Steps: dedupe',
      'Length: ids=2',
      'Longer rows: Cut, keeping the end',
      'Pad value: tags=-100',
    ],
  ],
  [
    'no column for a step, nor for what it made',
    {
      steps: ['rename: {tags: y}', 'filter: len(y) > 0', 'filter: label > 0'],
      padValue: { y: 9, ids: 7 },
    },
    { ...ROW, tags: undefined },
    ['Steps: rename: {tags: y}', 'Steps: filter: len(y) > 0', 'Pad value: y=9'],
  ],
  [
    'no bucketed column',
    { widths: [2, 4], bucketBy: 'tags' },
    { ...ROW, tags: undefined },
    ['Widths: 2,4', 'Bucket by: tags'],
  ],
  ['no column that the widths concern', { widths: [2, 4] }, { ...ROW, user: undefined }, []],
])(
  'files with %s keep the settings that apply, and the rest are listed',
  async (_, settings, row, lost) => {
    expect((await carried(rowsOf(ROW), settings, rowsOf(row))).lost).toEqual(lost);
  },
);

test('a new column that the chosen ones leave out is pointed out', async () => {
  expect(
    await carried(rowsOf(ROW), { columns: ['ids', 'label'] }, rowsOf({ ...ROW, month: 2 })),
  ).toEqual({
    likeness: 'related',
    leftOut: ['month'],
    lost: [],
  });
});

test('a step with wrong settings does not keep other files from being opened', async () => {
  const before = toDraft({ sources: rowsOf(ROW), steps: ['window: {size: many}'] });
  const fresh = toDraft({ sources: rowsOf({ ...ROW, user: undefined }) });
  const { draft } = await carryOver({ before, fresh });
  expect([draft.sources, draft.steps]).toEqual([fresh.sources, before.steps]);
});

test('shares give way to files that have such a split of their own', async () => {
  const text = `${JSON.stringify(ROW)}\n`;
  const next = folderOf({ 'train.jsonl': text, 'dev.jsonl': text });
  const { lost } = await carried(rowsOf(ROW), TUNED, next);
  expect(lost).toEqual(['Splits: train=0.5,validation=0.5', 'Stratify by: label']);
});

test.each<[Settings, string, string, string[]]>([
  [
    { names: ['text', 'label'], label: 'label' },
    'hello,cat\nworld,dog\n',
    'bye,dog\nall,cat\n',
    [],
  ],
  [
    { header: false, dtype: { column0: 'string' } },
    'hello,cat\nworld,dog\n',
    'bye,dog\nall,cat\n',
    [],
  ],
  [{ names: ['id', 'score'] }, '1,2\n3,4\n', 'age,size\n1,2\n3,4\n', ['Names: id,score']],
  [{ delimiter: ';' }, 'a;b\n1;2\n', 'a,b\n1,2\n', ['Delimiter: ;']],
])('%j is kept for a second table only where it fits', async (settings, first, next, lost) => {
  expect((await carried(fileOf('a.csv', first), settings, fileOf('b.csv', next))).lost).toEqual(
    lost,
  );
});

test('another tokenizer keeps the length', () => {
  const draft = toDraft({ transform: { text: 'tokenize:one.json' }, length: { text: 128 } });
  const other = toDraft({ transform: { text: 'tokenize:other.json' } }).transform.get('text')!;
  const next = withTransforms(draft, 'text', other);
  expect([next.transform.get('text'), next.length]).toEqual([other, draft.length]);
});

test('the rows that a step would skip are counted among those that reach it', async () => {
  const sources = fileOf('a.jsonl', '{"a":[1,2],"b":[1]}\n{"a":[1],"b":[1]}\n{"a":[],"b":[]}\n');
  const draft = toDraft({ sources, steps: ['filter: len(a) > 0', 'explode: [a, b]'] });
  expect(await countSkippedRows({ draft }, {})).toEqual({ skipped: 1, of: 2 });
});

test('each fix for a file with no split in its name keeps the shares, and all but one the splits', async () => {
  const names = ['train.jsonl', 'test.jsonl', 'more.jsonl'];
  const folder = folderOf(Object.fromEntries(names.map((name) => [name, '{"a":[1]}\n'.repeat(2)])));
  const sources = names.map((name) => path.join(folder, name));
  const draft = toDraft({ sources, split: { train: 0.5, tuning: 0.5 } });
  const session = openSession();
  const splitsOf = async (own: Draft) => {
    const { plan } = (await session.assess({ draft: own }, {})).outcomes.pad;
    expect(splitShares(own)).toEqual(splitShares(draft));
    return plan!.splits.map(({ name, rows }) => `${name} ${rows}`).join();
  };
  const { fixes } = await splitsOf(draft).then(problemOf, problemOf);
  const outcomes: string[] = [];
  for (const fix of fixes) outcomes.push(`${fix.label}: ${await splitsOf(withFix(draft, fix))}`);
  await session.release(null, {});
  expect(outcomes).toEqual([
    'Train on more.jsonl: train 4,test 2',
    'Hold more.jsonl out as validation: train 2,test 2,validation 2',
    'Leave more.jsonl out: train 2,test 2',
    'Read them all as train: train 6',
  ]);
});
