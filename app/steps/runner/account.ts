// Counts what one step does to the rows, and reports or skips the bad ones.
import { DataError, type Fix } from '../../base/errors.js';
import { descend, itemsOfRow, type Batch, type Column } from '../../columns/batch.js';
import { MOST_LISTED_SKIPS, type SkippedRow, type StepLedger } from '../../columns/dataset.js';
import { placeOf } from '../../columns/origin.js';
import { sum } from '../../columns/vectors.js';
import { SKIP_BAD_ROWS } from '../../config/advice.js';
import type { Config } from '../../config/schema.js';
import { countNulls } from '../../profile/row-shapes.js';
import { SKIP_REMEDY } from '../../sources/row-fault.js';
import type { Fail, Lifecycle } from '../kind.js';

/** The bad rows of one batch. A row's first problem is the one that counts. */
export class Faults {
  readonly byRow = new Map<number, { problem: string; fixes: Fix[] }>();

  readonly fail: Fail = (row, problem, fixes = []) => {
    if (!this.byRow.has(row)) this.byRow.set(row, { problem, fixes });
  };
}

interface RowListeners {
  onSkip?: (row: SkippedRow) => void;
  onRemove?: (batch: Batch, rows: Int32Array) => void;
}

export class RowAccount {
  rowsIn = 0;
  rowsOut = 0;
  readonly removed: Record<string, number> = {};
  readonly skippedRows: SkippedRow[] = [];
  /** The place of the first row that was dropped. */
  firstDropped?: string;
  #droppedRows = 0;
  readonly #values = new Map<string, { name: string; read: number; dropped: number }>();
  readonly #badRows: Config['badRows'];
  readonly #listeners: RowListeners;

  constructor({ badRows }: Config, listeners: RowListeners = {}) {
    this.#badRows = badRows;
    this.#listeners = listeners;
  }

  /** Counts sound rows that the step does not give. */
  remove(batch: Batch, rows: Int32Array, cause: string): void {
    this.#count(cause, rows.length);
    this.#listeners.onRemove?.(batch, rows);
  }

  #count(cause: string, rows: number): void {
    this.removed[cause] = (this.removed[cause] ?? 0) + rows;
  }

  /** Throws for the first bad row, or else counts them all. Returns a byte for each row, 1 if it is sound. */
  settle({ rows, origin }: Batch, faults: Faults): Uint8Array {
    const sound = new Uint8Array(rows).fill(1);
    for (const [row, { problem, fixes }] of [...faults.byRow].toSorted((a, b) => a[0] - b[0])) {
      const place = placeOf(origin, row);
      if (this.#badRows === 'error')
        throw new DataError(`${place}: ${problem} ${SKIP_REMEDY}`, {
          fixes: [...fixes, SKIP_BAD_ROWS],
        });
      if (this.skippedRows.length < MOST_LISTED_SKIPS) this.skippedRows.push({ place, problem });
      this.#listeners.onSkip?.({ place, problem });
      this.#count('skipped', 1);
      sound[row] = 0;
    }
    return sound;
  }

  /** Counts `dropped` rows of a batch as a loss. Every batch must come here, for the shares of the values. */
  drop(batch: Batch, dropped: Int32Array, cause: string): void {
    this.remove(batch, dropped, cause);
    this.#droppedRows += dropped.length;
    if (dropped.length > 0) this.firstDropped ??= placeOf(batch.origin, dropped[0]!);
    for (const column of batch.columns) {
      const { name, levels } = column;
      const nulls = countNulls(column, batch.rows, levels.length);
      const startOf = (row: number): number => descend(levels, row, 0, levels.length);
      const counts = this.#values.get(name) ?? { name, read: 0, dropped: 0 };
      counts.read += startOf(batch.rows) - (nulls ? sum(nulls) : 0);
      for (const row of dropped)
        counts.dropped += startOf(row + 1) - startOf(row) - (nulls?.[row] ?? 0);
      this.#values.set(name, counts);
    }
  }

  /** Counts as a loss some items of each row's lists, after `drop` has seen the batch. */
  cut(columns: readonly Column[], itemsCut: Int32Array): void {
    for (const { name, levels } of columns) {
      const { offsets } = levels[0]!;
      for (const [row, items] of itemsCut.entries()) {
        if (items === 0) continue;
        const share = items / (offsets[row + 1]! - offsets[row]!);
        this.#values.get(name)!.dropped += Math.round(
          share * itemsOfRow(levels, row, levels.length),
        );
      }
    }
  }

  values({ cut = [] }: Lifecycle<unknown> = {}): NonNullable<StepLedger['dropped']>['columns'] {
    return [...this.#values.values(), ...cut];
  }

  ledger(kind: string, operation: Lifecycle<unknown> = {}): StepLedger {
    const { found, epochs } = operation;
    const columns = this.values(operation).filter(({ dropped }) => dropped > 0);
    return {
      kind,
      rowsIn: this.rowsIn,
      rowsOut: this.rowsOut,
      removed: this.removed,
      ...(this.#droppedRows + columns.length > 0 && {
        dropped: { rows: this.#droppedRows, columns },
      }),
      ...(found && { found }),
      ...(epochs && { epochs }),
    };
  }
}
