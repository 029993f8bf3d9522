import * as z from 'zod';
import type { Batch } from '../../columns/batch.js';
import { BitSet } from '../../columns/bit-set.js';
import { countRows, type Dataset } from '../../columns/dataset.js';
import { compileCondition } from '../expressions/compile.js';
import { expressionText, namesIn, parseExpression } from '../expressions/parse.js';
import { ValueCounts } from '../expressions/value-counts.js';
import { defineStep } from '../kind.js';

/** Removes rows until all that are left pass. Returns the numbers of the removed rows. */
async function removeUntilStable(
  rows: Dataset,
  counts: ValueCounts,
  test: (batch: Batch, firstRow: number) => Uint8Array,
): Promise<BitSet> {
  const removed = new BitSet(countRows(rows));
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    let firstRow = 0;
    for (const batch of rows.batches()) {
      for (const [row, passes] of test(batch, firstRow).entries())
        if (!passes && removed.add(firstRow + row)) hasChanged = true;
      firstRow += batch.rows;
    }
    if (hasChanged) await counts.recount(removed);
  }
  return removed;
}

export const filter = defineStep({
  name: 'filter',
  primitive: 'keep',
  summary: 'Keeps the rows for which an expression holds.',
  examples: [
    'filter: label >= 0 and len(words) >= 2',
    'filter: {where: count(item) >= 5, repeat: true}',
  ],
  settings: z.strictObject({
    where: expressionText.describe('the expression, which must be true or false for each row'),
    repeat: z
      .boolean()
      .optional()
      .describe('filter again until nothing changes, which matters only with count'),
  }),
  shorthand: 'where',
  columns: (names, { where }) => names.read(...namesIn(parseExpression(where))),
  needsAllRows: ({ where }) => namesIn(parseExpression(where), 'count').length > 0,
  async prepare({ where, repeat }, context) {
    const expression = parseExpression(where);
    const counts = new ValueCounts(namesIn(expression, 'count'), context.job);
    const holds = compileCondition(expression, context, counts);
    try {
      const rows = counts.isNeeded ? await context.allRows() : undefined;
      if (rows) await counts.prepare(rows);
      // A bad row fails the test here, and is reported when the rows stream through `keep`.
      const removed =
        rows && repeat
          ? await removeUntilStable(rows, counts, (batch, firstRow) =>
              holds(batch, () => undefined, firstRow),
            )
          : undefined;
      return {
        cause: 'filtered',
        keep: (batch, fail, firstRow) =>
          holds(batch, fail, firstRow).map((passes, row) =>
            removed?.has(firstRow + row) ? 0 : passes,
          ),
        close: () => counts.close(),
      };
    } catch (error) {
      counts.close();
      throw error;
    }
  },
});
