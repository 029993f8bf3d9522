// The primitive that makes one row of several, tried with small kinds that hold all their rows.
import { beforeEach, expect, test } from 'vitest';
import * as z from 'zod';
import { columnIn } from '../../../../app/columns/batch.js';
import { columnOf } from '../../../../app/columns/builder.js';
import { valuesOf } from '../../../../app/columns/values.js';
import { defineStep, type RowsOfSplit } from '../../../../app/steps/kind.js';
import { cellReader } from '../../../../app/values/cell.js';
import { converted, rowsOf } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';
import { addKinds, bySplit } from '../../../support/steps.js';

const column = (name: string, rows: (number | number[])[]) =>
  columnOf(
    name,
    rows.map((row) => ({
      shape: Array.isArray(row) ? [row.length] : [],
      values: valuesOf('int32', Int32Array.from([row].flat())),
    })),
  );

function allRows(source: RowsOfSplit, ...names: string[]) {
  const rows: number[][] = [];
  for (const batch of source.batches())
    for (let row = 0; row < batch.rows; row++)
      rows.push(names.map((name) => cellReader(columnIn(batch, name))(row) as number));
  return rows;
}

/** A row for each user, with the list of that user's `v`. */
const histories = defineStep({
  name: 'histories',
  primitive: 'gather',
  summary: '',
  examples: [],
  settings: z.strictObject({}),
  makesExamples: true,
  columns(names) {
    names.keepOnly(['user', 'v']);
    names.reshape('v');
  },
  prepare: () => ({
    check(batch, fail) {
      columnIn(batch, 'user').valid?.forEach((isValid, row) => isValid || fail(row, 'No user.'));
    },
    async *gather(source) {
      const rows = allRows(source, 'user', 'v');
      const users = [...new Set(rows.map(([user]) => user))];
      const lists = users.map((user) => rows.filter(([own]) => own === user).map(([, v]) => v));
      const firstRows = Float64Array.from(users, (user) => rows.findIndex(([own]) => own === user));
      yield { columns: [column('user', users), column('v', lists)], firstRows };
    },
  }),
});

/** Each split's lists end to end. */
const joined = defineStep({
  name: 'joined',
  primitive: 'gather',
  summary: '',
  examples: [],
  settings: z.strictObject({}),
  columns(names) {
    names.keepOnly(['v']);
    names.reshape('v');
  },
  prepare: () => ({
    async *gather(source) {
      const all = allRows(source, 'v').flat(2);
      yield { columns: [column('v', [all])], firstRows: Float64Array.of(0) };
    },
  }),
});

beforeEach(() => addKinds(histories, joined));

const split = { train: 0.8, test: 0.2 };
const events = jsonl(...Array.from({ length: 60 }, (_, v) => ({ user: v % 10, v })));

test('shares are of the gathered rows, whose parts then stay together', async () => {
  const result = await converted(events, { split, steps: ['histories', 'explode: v'] });
  const { train, test: held } = await bySplit(result, 'user');
  expect([new Set(train).size, new Set(held).size, held.length]).toEqual([8, 2, 12]);
  expect(result.ledger.steps).toMatchObject([
    { rowsIn: 60, rowsOut: 10 },
    { rowsIn: 10, rowsOut: 60 },
  ]);
});

test('nothing is gathered across splits, whether they are drawn or given', async () => {
  const drawn = await converted(events, {
    split,
    steps: ['histories', 'joined'],
    strategy: 'ragged',
  });
  const users = (await rowsOf(drawn.output)).map(
    ({ v }) => new Set((v as number[]).map((own) => own % 10)),
  );
  expect(users.map(({ size }) => size)).toEqual([8, 2]);

  const files = {
    train: jsonl({ user: 1, v: 1 }, { user: 1, v: 2 }),
    test: jsonl({ user: 1, v: 3 }),
  };
  const given = await converted([], { split: files, steps: ['histories'] });
  expect((await rowsOf(given.output)).map(({ v }) => v)).toEqual([[1, 2], [3]]);
});

test('under shares, a step that learns too early is told where to go', async () => {
  await expect(converted(events, { split, steps: ['vocab: v', 'histories'] })).rejects.toThrow(
    'Move it to after step 2 (histories)',
  );
});

test('a gathered row has the place of its first row, and bad rows are left out', async () => {
  const source = jsonl(
    { user: 1, v: 1 },
    { user: null, v: 2 },
    { user: 2, v: 3 },
    { user: 2, v: 4 },
  );
  const steps = ['histories'];
  await expect(converted(source, { steps })).rejects.toThrow('line 2: No user.');
  await expect(converted(source, { steps, badRows: 'skip', length: 1 })).rejects.toThrow('line 3');
});
