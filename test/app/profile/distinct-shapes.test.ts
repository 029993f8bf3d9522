import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Dataset } from '../../../app/columns/dataset.js';
import { toDraft } from '../../../app/config/draft.js';
import { parseConfig } from '../../../app/config/schema.js';
import { withDataset } from '../../../app/driver/open.js';
import { assess } from '../../../app/plan/assess.js';
import { asStructure, distinctShapes } from '../../../app/profile/distinct-shapes.js';
import { findFiles } from '../../../app/sources/files/splits.js';
import { Job } from '../../../app/system/job.js';
import { arbitraryLayout, arbitraryRows } from '../../support/arbitrary.js';
import { folderOf, jsonl, manyLines, wav } from '../../support/files.js';

async function reading<Result>(sources: string[], use: (dataset: Dataset) => Result) {
  const [config, job] = [parseConfig({ sources }), new Job()];
  return withDataset(await findFiles(config, job), config, job, { values: false }, use);
}

test('the distinct shapes give the same plans and the same faults as all the rows', async () => {
  let planned = 0;
  await fc.assert(
    fc.asyncProperty(arbitraryRows, arbitraryRows, arbitraryLayout, (some, more, settings) =>
      reading([jsonl(...some, ...some), jsonl(...more)], (dataset) => {
        const draft = toDraft(settings);
        const whole = assess(dataset, draft, new Map());
        expect(assess(asStructure(distinctShapes(dataset, Infinity)!), draft, new Map())).toEqual(
          whole,
        );
        if (whole.outcomes.bucket.plan) planned++;
      }),
    ),
    { numRuns: 300 },
  );
  expect(planned).toBeGreaterThan(100);
});

test('rows of one shape become one, across batches', async () => {
  const { text, count } = manyLines('{"x":[1,2,3]}');
  const { batches } = (await reading([jsonl(text, { x: [1] })], (data) =>
    distinctShapes(data, 1e4),
  ))!;
  expect(batches.map(({ weights, origin }) => [[...weights!], origin.lines![0]])).toEqual([
    [[count, 1], 1],
  ]);
});

test('clips of one length in folders of two splits stay in their splits', async () => {
  const names = ['train/yes/a', 'train/no/b', 'train/no/c', 'test/yes/d', 'test/no/e'];
  const folder = folderOf(Object.fromEntries(names.map((name) => [`${name}.wav`, wav(800)])));
  const { outcomes } = await reading([folder], (data) =>
    assess(asStructure(distinctShapes(data, Infinity)!), toDraft({}), new Map()),
  );
  const { splits, notices } = outcomes.pad.plan!;
  expect(Object.fromEntries(splits.map(({ name, records }) => [name, records]))).toEqual({
    train: [3],
    test: [2],
  });
  expect(notices).toEqual([]);
});

test('it gives up on too many shapes', async () => {
  const rows = Array.from({ length: 300 }, (_, row) => ({ x: Array(row).fill(0) }));
  expect(await reading([jsonl(...rows)], (data) => distinctShapes(data, 1000))).toBeUndefined();
});

test('lists whose lengths add up past int32 go to several batches', () => {
  const batchOf = (length: number) => ({
    rows: 1,
    split: 'train',
    origin: { file: 'long' },
    columns: [{ levels: [{ offsets: Int32Array.of(0, length) }] }],
  });
  const lengths = [2 ** 30, 2 ** 30 + 1, 2 ** 30 + 2];
  const data = {
    columns: [],
    splitRows: new Map([['train', 3]]),
    skipped: 0,
    structures: () => lengths.map(batchOf),
  };
  const { batches } = distinctShapes(data, Infinity)!;
  expect(batches.map(({ columns }) => columns[0].levels[0].offsets[1])).toEqual(lengths);
});
