// When the shares are drawn, and what a step may learn from.
import { expect, test } from 'vitest';
import { converted } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';
import { bySplit } from '../../../support/steps.js';

const split = { train: 0.8, test: 0.2 };
const rows = (count: number, row: (id: number) => object = () => ({})) =>
  jsonl(...Array.from({ length: count }, (_, id) => ({ id, ...row(id) })));
const inBoth = ({ train, test: held }: Record<string, unknown[]>) =>
  held.filter((value) => train.includes(value));

test('shares are exact after a filter, and a dedupe works across them', async () => {
  const source = rows(300, (id) => ({ key: id % 150 }));
  const result = await converted(source, { split, steps: ['dedupe: key', 'filter: key >= 50'] });
  const keys = await bySplit(result, 'key');
  expect([keys.train.length, keys.test.length, inBoth(keys)]).toEqual([80, 20, []]);
});

test('the rows that one row gives stay in its split', async () => {
  const source = rows(50, (id) => ({ x: Array(1 + (id % 4)).fill(1) }));
  const ids = await bySplit(await converted(source, { split, steps: ['explode: x'] }), 'id');
  expect([new Set(ids.train).size, new Set(ids.test).size, inBoth(ids)]).toEqual([40, 10, []]);
});

test('a step learns from train alone, and a row that goes later moves no other', async () => {
  const source = rows(200, (id) => ({ v: id * id }));
  const whole = await converted(source, { split, steps: ['normalize: v'] });
  const ids = await bySplit(whole, 'id');
  const mean = (ids.train as number[]).reduce((sum, id) => sum + id * id, 0) / 160;
  expect(whole.steps).toMatchObject([{ normalize: { mean: [expect.closeTo(mean, 1)] } }]);

  const less = await converted(source, { split, steps: ['normalize: v', 'filter: id != 3'] });
  expect(await bySplit(less, 'id')).toEqual({
    train: ids.train.filter((id) => id !== 3),
    test: ids.test.filter((id) => id !== 3),
  });
});

test('stratify and keep-together name columns as they are at the draw', async () => {
  const source = rows(100, (id) => ({ kind: id % 2, user: id % 10, x: [1, 2] }));
  const steps = ['rename: {kind: label, user: who}', 'explode: x', 'rename: {label: y}'];
  const labels = await bySplit(await converted(source, { split, steps, stratify: 'label' }), 'y');
  expect([0, 1].map((y) => labels.test.filter((own) => own === y).length)).toEqual([20, 20]);
  const users = await bySplit(
    await converted(source, { split, steps, keepTogether: 'who' }),
    'who',
  );
  const asRead = await bySplit(await converted(source, { split, keepTogether: 'user' }), 'user');
  expect([new Set(users.test), inBoth(users)]).toEqual([new Set(asRead.test), []]);
  await expect(converted(source, { split, steps, stratify: 'y' })).rejects.toThrow(
    'where the shares are drawn, there is no column "y"',
  );
});
