import { expect, test } from 'vitest';
import { convert, type Settings } from '../../../app/index.js';
import { converted, newOutput, rowsOf } from '../../support/calls.js';
import { fileOf, folderOf, jsonl } from '../../support/files.js';
import { bySplit } from '../../support/steps.js';

const lines = (header: string, count: number, line: (row: number) => string) =>
  `${header}${Array.from({ length: count }, (_, row) => `${line(row)}\n`).join('')}`;
const table = (...parts: Parameters<typeof lines>) => fileOf('table.csv', lines(...parts));
const day = (row: number) => `2024-01-${String(row + 1).padStart(2, '0')}`;

/** The steps that the notices offer. */
async function offered(sources: string, settings: Settings = {}) {
  const { notices } = await convert({ sources, output: newOutput(), ...settings });
  return [...notices.join().matchAll(/--step '(.*?)'/g)].map(([, step]) => step);
}

test.each([
  [
    'sequence: {by: userId, order: timestamp}',
    3,
    'movieId,userId,timestamp\n',
    (row) => `${row % 5},${row % 3},${(row * 7) % 30}`,
  ],
  [
    'sequence: {by: column0, order: column1}',
    3,
    '',
    (row) => `${Math.floor(row / 10)},${row % 10},0.${row}`,
  ],
  [
    'sequence: {by: ticker, order: when}',
    2,
    'when,ticker,close\n',
    (row) => `${day(row >> 1)},${'AB'[row % 2]},1.5`,
  ],
  ['sequence: {order: when}', 1, 'when,sky,load\n', (row) => `${day(row)},${'AB'[row % 2]},1.5`],
])('a table of events is told to add %s, which works', async (step, sequences, header, line) => {
  const source = table(header, 30, line);
  expect(await offered(source)).toEqual([step]);
  expect(await rowsOf(source, { steps: [step] })).toHaveLength(sequences);
  expect(await offered(source, { steps: [step] })).toEqual([]);
});

test('recordings in class folders are told to become a sequence each', async () => {
  const text = lines('ax,ay\n', 8, (row) => `0.${row},1`);
  const folder = folderOf({ 'run/1.csv': text, 'run/2.csv': text, 'walk/1.csv': text });
  expect(await rowsOf(folder, { steps: await offered(folder) })).toHaveLength(3);
});

test('ordinary tables, and rows that hold lists already, get no such notice', async () => {
  expect(
    await offered(table('id,width,kind\n', 30, (row) => `${row},${(row * 7) % 11}.5,${row % 3}`)),
  ).toEqual([]);
  const rows = Array.from({ length: 9 }, (_, time) => ({
    user: time % 2,
    time,
    ids: Array(time).fill(1),
  }));
  expect(await offered(jsonl(...rows))).toEqual([]);
});

test('a random split of rows in time order is offered a holdout of the same sizes', async () => {
  const rows = Array.from({ length: 20 }, (_, n) => ({ date: day(n), n, ids: Array(n).fill(1) }));
  const split = { train: 0.7, validation: 0.2, test: 0.1 };
  const steps = await offered(jsonl(...rows), { split });
  expect(steps).toEqual(['holdout: {by: date, validation: "2024-01-15", test: "2024-01-19"}']);
  expect(await bySplit(await converted(jsonl(...rows), { steps }), 'n')).toMatchObject({
    validation: [14, 15, 16, 17],
    test: [18, 19],
  });
  expect(await offered(jsonl(rows[9], ...rows), { split })).toEqual([]);
  expect(await offered(jsonl(...rows))).toEqual([]);
});
