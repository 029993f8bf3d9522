import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { suggest } from '../../../app/index.js';
import { hemline, newOutput, rowsOf } from '../../support/calls.js';
import { jsonl } from '../../support/files.js';
import { draw, firstJob, headers, sorted, table, times } from './first-job.js';

const lists = times(40, (row) => times(3 + draw(12, row), (at) => 5 + draw(900, row, at)));

test('lists of ids get no steps', async () => {
  const job = await firstJob(jsonl(...lists.map((ids, at) => ({ ids, label: at % 2 }))));
  expect([job.titles, job.settings.steps]).toEqual([['Use the rows as they are'], undefined]);
  expect(sorted(job.examples)).toEqual(sorted(lists.map((ids, at) => [ids, at % 2])));
});

test.each(headers('age,weight,height,label', 'Alter,Gewicht,Höhe,krank'))(
  'a table of separate cases gets no steps, under %s',
  async (_, header) => {
    const rows = times(200, (at) => [
      20 + draw(50, at),
      50.5 + draw(40, at, 1),
      150.5 + draw(40, at, 2),
      draw(2, at, 3),
    ]);
    const job = await firstJob(table(header, rows));
    expect(job.settings.steps).toBeUndefined();
    expect(sorted(job.examples)).toEqual(sorted(rows));
  },
);

test('pairs of words keep their words, as ids', async () => {
  const rows = times(40, (at) => [`w${at}`, `v${at % 30}`, draw(40, at) / 4]);
  const { examples } = await firstJob(table('one,other,likeness', rows));
  expect(sorted(examples.map((example) => example.slice(2)))).toEqual(
    sorted(rows.map((row) => row.slice(2))),
  );
});

test('a harvest in each of two years is not a sequence', async () => {
  const rows = times(120, (at) => [
    20.5 + draw(30, at),
    `kind${at % 10}`,
    1931 + Number(at >= 60),
    `site${Math.floor(at / 10) % 6}`,
  ]);
  expect((await firstJob(table('yield,variety,year,site', rows))).examples).toHaveLength(120);
});

test('padded lists lose their padding, with no step', async () => {
  const padded = lists.map((ids) => ({
    input_ids: times(16, (at) => ids[at] ?? 0),
    attention_mask: times(16, (at) => Number(at < ids.length)),
  }));
  const job = await firstJob(jsonl(...padded));
  expect(job.settings.steps).toBeUndefined();
  expect(sorted(job.examples.map(([ids]) => ids))).toEqual(sorted(lists));
});

test('a row that would stop the jobs is named', async () => {
  const { notices } = await suggest({ sources: jsonl({ ids: [1] }, { ids: [2, 3] }, '{"ids": [') });
  expect(notices).toEqual([expect.stringMatching(/rows.jsonl line 3: .*--bad-rows skip/)]);
});

test('the command writes nothing, and its JSON is a pipeline that runs from another folder', async () => {
  const source = table(
    'user,item',
    lists.flatMap((items, user) => items.map((item) => [user, item % 20])),
  );
  const { stdout } = hemline(['suggest', path.relative('.', source), '--json']);
  expect(readdirSync(path.dirname(source))).toEqual(['rows.csv']);
  const [{ title, settings }] = JSON.parse(stdout).suggestions;
  const output = newOutput();
  writeFileSync(`${output}.yaml`, JSON.stringify(settings));
  expect(hemline(['run', `${output}.yaml`, '-o', output]).status).toBe(0);
  expect(new Set((await rowsOf(output)).map(({ user }) => user)).size).toBe(40);
  expect(hemline(['suggest', source]).stdout).toMatch(
    new RegExp(`^1\\. ${title}\n[^]*--step 'sequence`),
  );
});
