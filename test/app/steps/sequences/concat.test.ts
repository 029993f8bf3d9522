import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plan } from '../../../../app/index.js';
import { converted, rowsOf, shardBytes } from '../../../support/calls.js';
import { folderOf, jsonl } from '../../../support/files.js';
import { bySplit } from '../../../support/steps.js';

const concat = (length: number) => [{ concat: { column: 'ids', length } }];

test('three files leave one short row, and the keys are those of a pack', async () => {
  const folder = folderOf({
    'a.jsonl': '{"ids": [1, 2, 3], "n": 1}',
    'b.jsonl': '{"ids": [4, 5], "n": 2}',
    'c.jsonl': '{"ids": [6, 7], "n": 3}',
  });
  const { output, notices } = await converted(folder, { steps: concat(4) });
  expect(await rowsOf(output, { padded: true })).toEqual([
    { ids: [1, 2, 3, 4], ids_segment_ids: [1, 1, 1, 2], ids_positions: [0, 1, 2, 0] },
    { ids: [5, 6, 7, 0], ids_segment_ids: [1, 2, 2, 0], ids_positions: [0, 0, 1, 0] },
  ]);
  expect(notices).toEqual([expect.stringContaining('leaves out "n"')]);
  await expect(plan({ sources: folder, steps: concat(4), strategy: 'pack' })).rejects.toThrow(
    'already packed',
  );
});

test('every item stays in order with its group, in any number of files', async () => {
  const files = fc.array(fc.array(fc.nat(9), { minLength: 1, maxLength: 5 }), {
    minLength: 1,
    maxLength: 4,
  });
  await fc.assert(
    fc.asyncProperty(files, fc.integer({ min: 1, max: 12 }), async (lengths, length) => {
      let row = 0;
      const lists = [[1, 2], ...lengths].map((own) => own.map((size) => Array(size).fill(++row)));
      const sources = lists.map((own) =>
        jsonl(...own.map((ids) => ({ ids, tags: ids.map(String) }))),
      );
      const rows = await rowsOf(sources, { steps: concat(length) });
      const all = lists.flat(2);
      const wanted = Array.from({ length: Math.ceil(all.length / length) }, (_, at) => {
        const ids = all.slice(at * length, (at + 1) * length);
        return {
          ids,
          tags: ids.map(String),
          ids_segment_ids: ids.map((id) => [...new Set(ids)].indexOf(id) + 1),
          ids_positions: ids.map((id, place) => place - ids.indexOf(id)),
        };
      });
      expect(rows).toEqual(wanted);
    }),
    { numRuns: 25 },
  );
});

test('nothing is joined across splits, and the threads make no difference', async () => {
  const source = jsonl(
    ...Array.from({ length: 3000 }, (_, row) => ({ ids: Array(200 + (row % 7)).fill(row) })),
  );
  const settings = {
    steps: concat(50_000),
    split: { train: 0.5, test: 0.5 },
    strategy: 'ragged',
  } as const;
  const one = await converted(source, { ...settings, threads: 1 });
  expect(shardBytes(await converted(source, { ...settings, threads: 3 }))).toEqual(shardBytes(one));
  const splits = Object.values(await bySplit(one, 'ids')) as number[][][];
  expect(splits.map((rows) => rows.filter(({ length }) => length < 50_000).length)).toEqual([1, 1]);
  expect(splits.map((rows) => new Set(rows.flat()).size)).toEqual([1500, 1500]);
});
