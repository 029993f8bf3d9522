// Runs a step that makes splits. It goes through the rows once for each split, so that the result is
// like that of splits with files of their own.
import { TRAINING_SPLIT } from '../../base/conventions.js';
import type { Batch } from '../../columns/batch.js';
import type { Dataset } from '../../columns/dataset.js';
import { countUp } from '../../columns/vectors.js';
import { keepRows, pickPlaces, pickRows } from '../../values/pick-rows.js';
import type { DivideRows } from '../kind.js';
import { Faults } from './account.js';
import type { Bookkeeping } from './primitives.js';

export async function* divideRows(
  step: DivideRows,
  input: Dataset,
  { account, output }: Bookkeeping,
): AsyncGenerator<Batch> {
  for (const split of [...input.splitRows.keys(), ...step.splits]) {
    const from = step.splits.includes(split) ? TRAINING_SPLIT : split;
    for (const batch of input.batches()) {
      if (batch.split !== from) continue;
      const faults = new Faults();
      const { rows, columns } = step.divide(batch, split, faults.fail);
      // A row is counted, and reported if it is bad, on the pass for its own split.
      if (from === split) {
        account.settle(batch, faults);
        account.rowsIn += batch.rows;
      }
      const made = new Set(columns.map(({ name }) => name));
      const others = batch.columns
        .filter(({ name }) => !made.has(name))
        .map((column) => pickRows(column, rows));
      yield keepRows(
        { ...pickPlaces(batch, rows), split, columns: output.arrange(others, columns) },
        countUp(rows.length).filter((at) => !faults.byRow.has(rows[at]!)),
      );
    }
  }
}
