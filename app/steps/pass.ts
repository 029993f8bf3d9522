// One step over all the rows, from one spill into the next.
import { DataError, type Fix } from '../base/errors.js';
import { CATEGORY_SETTINGS, type Batch } from '../columns/batch.js';
import {
  MOST_LISTED_SKIPS,
  type ColumnInfo,
  type Dataset,
  type OpenDataset,
} from '../columns/dataset.js';
import type { Dtype } from '../columns/dtype.js';
import { originOfRows, placeOf } from '../columns/origin.js';
import { takeRows } from '../columns/rows.js';
import { rangesWithout, type Ranges } from '../columns/take.js';
import { SKIP_BAD_ROWS } from '../config/advice.js';
import { describeFault, fixesFor, SKIP_REMEDY } from '../sources/row-fault.js';
import { conformSpill } from '../spill/conform.js';
import { Spill } from '../spill/spill.js';
import type { ParsedColumn, RowFault } from '../system/native.js';
import { retype } from '../values/asked-dtype.js';
import { ColumnType } from '../values/column-type.js';
import type { Fail, Step, StepContext } from './step.js';

/** What a step makes at once. One path may be an hour of audio, so this is found out as it goes. */
const SLICE_BYTES = 2 ** 22;
const FIRST_SLICE_ROWS = 2;

export interface PassOptions {
  /** The dtype that the step's own column is to have. */
  dtype?: Dtype;
  /** Hears of every row that is skipped. */
  onSkip(place: string, problem: string): void;
  onRows?: (soFar: () => Dataset) => void;
}

function takeBatch(batch: Batch, ranges: Ranges): Batch {
  const rows = ranges.flatMap(([start, end]) =>
    Array.from({ length: end - start }, (_, at) => start + at),
  );
  if (rows.length === batch.rows) return batch;
  return {
    ...batch,
    rows: rows.length,
    origin: originOfRows(batch.origin, rows),
    columns: batch.columns.map((column) => takeRows(column, ranges)),
    codes: Object.fromEntries(
      CATEGORY_SETTINGS.map((setting) => {
        const ids = batch.codes?.[setting];
        return [setting, ids && Int32Array.from(rows, (row) => ids[row]!)];
      }),
    ),
  };
}

export async function runPass(
  step: Step,
  { name, dataset, config, job }: StepContext,
  options: PassOptions,
): Promise<OpenDataset> {
  const spill = new Spill(true);
  const types = new Map<string, ColumnType>();
  const splitRows = new Map([...dataset.splitRows.keys()].map((split) => [split, 0]));
  const skippedRows = [...dataset.skippedRows];
  let { skipped } = dataset;

  const soFar = (): Dataset => {
    const made = (own: string): ColumnInfo => ({
      ...types.get(own)!.info(false),
      ...step.traits?.get(own),
    });
    const columns = dataset.columns.flatMap((info) => {
      if (!step.replaces.includes(info.name)) return info;
      return types.has(info.name)
        ? made(info.name)
        : info.name === step.replaces[0]
          ? made(name)
          : [];
    });
    return {
      columns,
      splitRows,
      skipped,
      skippedRows,
      leftOut: dataset.leftOut,
      labels: dataset.labels,
      ...conformSpill(spill, columns),
    };
  };

  /** The batch that `find` returns, less the rows that it has marked. */
  async function without(find: (fail: Fail) => Promise<Batch> | Batch): Promise<Batch> {
    const faults = new Map<number, { problem: string; fixes: Fix[] }>();
    const batch = await find(
      (row, problem, fixes = []) => faults.has(row) || faults.set(row, { problem, fixes }),
    );
    for (const [row, { problem, fixes }] of [...faults].toSorted((a, b) => a[0] - b[0])) {
      const place = placeOf(batch.origin, row);
      if (config.badRows === 'error')
        throw new DataError(`${place}: ${problem} ${SKIP_REMEDY}`, {
          fixes: [...fixes, SKIP_BAD_ROWS],
        });
      if (++skipped <= MOST_LISTED_SKIPS) skippedRows.push({ place, problem });
      options.onSkip(place, problem);
    }
    return takeBatch(batch, rangesWithout(batch.rows, Int32Array.from(faults.keys())));
  }

  /** Returns the size of what the step made. */
  async function admit(slice: Batch): Promise<number> {
    const kept = slice.columns.filter((column) => !step.replaces.includes(column.name));
    const applied = await without(async (fail) => ({
      ...slice,
      columns: [...kept, ...(await step.apply(slice, fail))],
    }));
    const hintFor = (column: ParsedColumn): Parameters<typeof retype>[1] =>
      column.name === name ? { name, dtype: options.dtype } : undefined;
    const sound = await without((fail) => {
      for (const column of applied.columns.slice(kept.length)) {
        if (!types.has(column.name))
          types.set(column.name, new ColumnType(column.name, hintFor(column)?.dtype));
        const faults: RowFault[] = [
          ...retype(column, hintFor(column), applied.rows).faults,
          ...types.get(column.name)!.conflicts(column, applied.rows),
        ];
        for (const fault of faults) fail(fault.row, describeFault(fault), fixesFor(fault, []));
      }
      return applied;
    });
    const made = sound.columns.slice(kept.length).map((given) => {
      const { column, rounded } = retype(given, hintFor(given), sound.rows);
      types.get(column.name)!.add(column, rounded);
      return column;
    });
    if (sound.rows > 0)
      spill.add({ ...sound, columns: [...sound.columns.slice(0, kept.length), ...made] });
    splitRows.set(slice.split, splitRows.get(slice.split)! + sound.rows);
    return made.reduce((sum, { values }) => sum + values.data.length, 0);
  }

  try {
    const total = [...dataset.splitRows.values()].reduce((sum, rows) => sum + rows, 0);
    let [done, sliceRows] = [0, FIRST_SLICE_ROWS];
    for (const batch of dataset.batches()) {
      for (let start = 0; start < batch.rows;) {
        const rows = Math.min(sliceRows, batch.rows - start);
        const bytes = await admit(takeBatch(batch, [[start, (start += rows)]]));
        sliceRows = Math.max(
          1,
          Math.min(sliceRows * 4, Math.floor((rows * SLICE_BYTES) / (bytes + rows))),
        );
        job.progress({ phase: 'transform', done: (done += rows), total, unit: 'records' });
        if (spill.batchCount > 0) options.onRows?.(soFar);
        // Ops block this thread, and a request to cancel must get its turn.
        await new Promise(setImmediate);
      }
    }
    if (spill.batchCount === 0) {
      const first = skippedRows[dataset.skippedRows.length] ?? skippedRows[0]!;
      throw new DataError(`No row could be transformed. ${first.place}: ${first.problem}`);
    }
    return { ...soFar(), close: () => spill.close() };
  } catch (error) {
    spill.close();
    throw error;
  }
}
