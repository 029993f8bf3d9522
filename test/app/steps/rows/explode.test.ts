import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryRows } from '../../../support/arbitrary.js';
import { converted, rowsOf } from '../../../support/calls.js';
import { jsonl } from '../../../support/files.js';

test('every column under a prefix gives its items, and the others repeat', async () => {
  const source = jsonl(
    {
      title: 'A',
      parts: [
        { text: 'a', ids: [1, 2] },
        { text: 'b', ids: [] },
      ],
    },
    { title: 'B', parts: [] },
    { title: 'C', parts: [{ text: 'c', ids: [3] }] },
  );
  const { output, ledger, notices } = await converted(source, { steps: ['explode: parts'] });
  expect(await rowsOf(output)).toEqual([
    { title: 'A', 'parts/text': 'a', 'parts/ids': [1, 2] },
    { title: 'A', 'parts/text': 'b', 'parts/ids': [] },
    { title: 'C', 'parts/text': 'c', 'parts/ids': [3] },
  ]);
  expect(ledger.steps).toMatchObject([{ rowsIn: 3, rowsOut: 3, removed: { empty: 1 } }]);
  expect(notices.join()).toMatch(/dropped 1 row.*line 2/);
  await expect(converted(source, { steps: ['explode: parts'], maxRowsLost: 0 })).rejects.toThrow(
    '--max-rows-lost',
  );
});

test('it agrees with flatMap on any rows', async () => {
  await fc.assert(
    fc.asyncProperty(
      arbitraryRows,
      fc.constantFrom('ids', 'jagged', 'matrix'),
      async (rows, name) => {
        fc.pre(rows.some((row) => (row as Record<string, unknown[]>)[name]?.length > 0));
        const source = jsonl(...rows);
        const expected = (await rowsOf(source)).flatMap((row) =>
          ((row[name] as unknown[]) ?? []).map((item) => ({ ...row, [name]: item })),
        );
        expect(await rowsOf(source, { steps: [{ explode: name }] })).toEqual(expected);
      },
    ),
    { numRuns: 30 },
  );
});

test('lists of unequal length are a bad row, and one that is left whole is pointed out', async () => {
  const rows = [
    { w: ['a', 'b'], t: [1, 2] },
    { w: ['c'], t: [3] },
  ];
  await expect(
    rowsOf(jsonl(...rows, { w: ['d'], t: [] }), { steps: ['explode: [w, t]'] }),
  ).rejects.toThrow('line 3: "w" has 1 item, but "t" has 0');
  const { notices } = await converted(jsonl(...rows), { steps: ['explode: w'] });
  expect(notices.join()).toContain('repeated "t" whole');
});

test('a bad item is named and skipped apart from its siblings', async () => {
  const source = jsonl({ w: ['a'] }, { w: ['a', 'odd', 'b'] });
  const steps = ['explode: w', 'vocab: {column: w, values: [a, b], unknown: error}'];
  await expect(rowsOf(source, { steps })).rejects.toThrow('line 2, item 2:');
  const { output, ledger } = await converted(source, { steps, badRows: 'skip' });
  expect(await rowsOf(output)).toEqual([{ w: 0 }, { w: 0 }, { w: 1 }]);
  expect(ledger.steps![1]).toMatchObject({ rowsIn: 4, rowsOut: 3, removed: { skipped: 1 } });
});
