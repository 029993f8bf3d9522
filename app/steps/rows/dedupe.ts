import * as z from 'zod';
import { TRAINING_SPLIT } from '../../base/conventions.js';
import { counted } from '../../base/wording.js';
import { splitsOf } from '../../columns/batch.js';
import { BitSet } from '../../columns/bit-set.js';
import { distinctValues } from '../../spill/distinct-values.js';
import type { ColumnNames } from '../column-names.js';
import { COLUMN_LIST_HELP, columnList, defineStep } from '../kind.js';

function keyColumns(names: ColumnNames, { columns }: { columns?: string[] }): string[] {
  return columns?.length ? names.match(columns) : names.names;
}

export const dedupe = defineStep({
  name: 'dedupe',
  primitive: 'keep',
  summary:
    'Keeps the first of the rows in each split that have equal values in these columns. Held-out rows that also occur in train are counted.',
  examples: ['dedupe: [text]', 'dedupe'],
  settings: z.strictObject({
    columns: columnList.optional().describe(`${COLUMN_LIST_HELP}; all the columns by default`),
  }),
  shorthand: 'columns',
  columns: (names, given) => names.read(...keyColumns(names, given)),
  needsEarlierRows: () => true,
  keyColumns,
  async prepare(_, { allRows, columnsRead, job, label }) {
    const rows = await allRows();
    const distinct = await distinctValues(
      rows,
      columnsRead.map(({ name }) => name),
      job,
    );
    const splitNames = [...rows.splitRows.keys()];
    const seen = splitNames.map(() => new BitSet(distinct.count));
    const found = { 'also-in-train': 0 };
    return {
      cause: 'duplicate',
      found,
      keep(batch, __, firstRow) {
        const codes = distinct.codesOf(firstRow, batch.rows);
        const splits = splitsOf(batch, splitNames);
        return new Uint8Array(batch.rows).map((___, row) =>
          Number(seen[splits[row]!]!.add(codes[row]!)),
        );
      },
      finish() {
        const training = seen[splitNames.indexOf(TRAINING_SPLIT)];
        for (const [split, name] of splitNames.entries()) {
          const shared =
            training && name !== TRAINING_SPLIT ? seen[split]!.countShared(training) : 0;
          if (shared === 0) continue;
          found['also-in-train'] += shared;
          job.notice(
            `${label}: ${name} has ${counted(shared, 'row')} whose values also occur in ${TRAINING_SPLIT}, so scores on it will look better than they are. They were kept.`,
          );
        }
        return undefined;
      },
      close: () => distinct.close(),
    };
  },
});
