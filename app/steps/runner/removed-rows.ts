// Collects the rows that a step removes, for a window to list.
import type { Batch } from '../../columns/batch.js';
import type { ColumnInfo, OpenDataset } from '../../columns/dataset.js';
import { conformSpill } from '../../spill/conform.js';
import { Spill } from '../../spill/spill.js';
import { keepRows } from '../../values/pick-rows.js';

export class RemovedRows {
  // The values go straight to disk, since the step may free the batch that they came from.
  readonly #spill = new Spill(true, 0);
  #columns: ColumnInfo[] = [];
  #count = 0;

  readonly add = (batch: Batch, rows: Int32Array, columns: ColumnInfo[]): void => {
    this.#columns = columns;
    this.#count += rows.length;
    if (rows.length > 0) this.#spill.add(keepRows(batch, rows));
  };

  /** The rows as they reached the step, all counted as one split. */
  dataset(): OpenDataset {
    return {
      columns: this.#columns,
      splitRows: new Map([['removed', this.#count]]),
      skipped: 0,
      skippedRows: [],
      leftOut: [],
      ...conformSpill(this.#spill, this.#columns),
      close: () => this.#spill.close(),
    };
  }
}
