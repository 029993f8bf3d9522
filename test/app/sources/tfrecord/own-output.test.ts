import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { convert, run } from '../../../../app/index.js';
import { arbitraryRows } from '../../../support/arbitrary.js';
import { converted, newOutput, rowsOf, shardBytes } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';

test('an output folder is a source, which gives the rows without their padding', async () => {
  const layout = fc.record({
    strategy: fc.constantFrom('pad', 'bucket', 'ragged'),
    padSide: fc.constantFrom('left', 'right'),
  });
  const sorted = async (folder: string) =>
    (await rowsOf(folder)).map((row) => JSON.stringify(row)).toSorted();
  await fc.assert(
    fc.asyncProperty(arbitraryRows, layout, async (rows, settings) => {
      const first = await convert({
        sources: jsonl(...rows),
        output: newOutput(),
        nulls: 'fill',
        ...settings,
      });
      const second = await convert({
        sources: first.output,
        output: newOutput(),
        nulls: 'fill',
        strategy: 'ragged',
      });
      expect(await sorted(second.output)).toEqual(await sorted(first.output));
    }),
    { numRuns: 30 },
  );
});

test('it keeps its splits and dtypes, and the new pipeline repeats', async () => {
  const first = await converted(jsonl({ x: [1] }, { x: [2, 3] }), {
    dtype: { x: 'uint8' },
    split: { train: 0.5, extra: 0.5 },
  });
  const second = await converted(first.output, { strategy: 'ragged' });
  expect(second.schema).toMatchObject([{ dtype: 'uint8', shape: [null] }]);
  expect(second.shards.map(({ split }) => split)).toEqual(['train', 'extra']);
  expect(shardBytes(await run(`${second.output}/pipeline.yaml`, { output: newOutput() }))).toEqual(
    shardBytes(second),
  );
});
