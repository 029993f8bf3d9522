import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare, convert, DataError, plan, run } from '../../../app/index.js';
import { converted, newOutput } from '../../support/calls.js';
import { jsonl } from '../../support/files.js';

const row = (length: number, label: unknown) => ({ x: Array(length).fill(1), label });
const source = () => jsonl(row(4, 1), row(5, 1), row(4, 2), row(10, 3), row(2, 3), row(3, 2));
const CUT = { length: 4, overflow: 'keep-start' } as const;

test('a cut is counted by label, and an uneven one is pointed out', async () => {
  const { losses, notices } = await plan({ sources: source(), ...CUT });
  expect(losses).toEqual({
    column: 'label',
    classes: [
      { label: '3', rows: 2, rowsCut: 1, rowsDropped: 0, values: 12, valuesLost: 6 },
      { label: '1', rows: 2, rowsCut: 1, rowsDropped: 0, values: 9, valuesLost: 1 },
      { label: '2', rows: 2, rowsCut: 0, rowsDropped: 0, values: 7, valuesLost: 0 },
    ],
  });
  expect(notices).toEqual(['Class 3 of "label" loses 50% of its values, the others 6%.']);
  expect(
    (await plan({ sources: source(), ...CUT, overflow: 'drop' })).losses!.classes[0],
  ).toMatchObject({ rowsDropped: 1, valuesLost: 10 });
  expect((await plan({ sources: source() })).losses).toBeUndefined();
  expect(
    (await plan({ sources: jsonl(row(5, 1), row(5, 2), row(1, 2), row(1, 1)), ...CUT })).notices,
  ).toEqual([]);
});

test('a label goes by its value in the source, whether it is transformed or left out', async () => {
  const sources = jsonl({ x: [1], topic: 'sport' }, { x: [1, 2, 3, 4, 5], topic: 'law' });
  for (const settings of [{ transform: { topic: 'vocab' } }, { columns: ['x'] }]) {
    const { losses } = await plan({ sources, ...CUT, label: 'topic', ...settings });
    expect(losses!.classes.map(({ label }) => label)).toEqual(['"law"', '"sport"']);
  }
});

test.each([
  [
    { ...CUT, maxValuesLost: 7 },
    { maxValuesLost: 6 },
    '7 values would be lost (25.00% of "x"), over the budget of 6.',
  ],
  [{ ...CUT, maxValuesLost: '25%' }, { maxValuesLost: 0.24 }, 'over the budget of 24%.'],
  [
    { ...CUT, overflow: 'drop', maxRowsLost: 2 },
    { maxRowsLost: '33%' },
    '2 rows (33.33%) would be dropped',
  ],
  [{ maxPadding: '54%' }, { maxPadding: '53%' }, '32 cells (53.33%) would be padding'],
] as const)('a job may reach its budget, and fails past it: %j', async (within, over, message) => {
  await converted(source(), within);
  const settings = { sources: source(), ...within, ...over, output: newOutput() };
  await expect(convert(settings)).rejects.toThrow(DataError);
  expect(existsSync(settings.output)).toBe(false);
  await expect(plan(settings)).rejects.toThrow(message);
  expect((await compare(settings)).plans[0].notices.join()).toContain(message);
});

test("the budget is in the pipeline, and holds for next month's rows, unreadable ones too", async () => {
  const { output } = await converted(source(), { maxRowsLost: 0, badRows: 'skip' });
  await expect(
    run(`${output}/pipeline.yaml`, { sources: jsonl(row(1, 1), '{'), output: newOutput() }),
  ).rejects.toThrow('over the budget of 0');
});
