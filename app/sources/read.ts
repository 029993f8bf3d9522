// Reads every row of every file once, into a data set with one schema.
import { statSync } from 'node:fs';
import type { Batch, Outline } from '../columns/batch.js';
import type { ColumnInfo, Dataset, SkippedRow } from '../columns/dataset.js';
import { placeOf } from '../columns/origin.js';
import type { Config } from '../config/schema.js';
import { DataError } from '../errors.js';
import { inOrder } from '../in-order.js';
import type { Job } from '../job.js';
import type { ParsedColumn } from '../native.js';
import { counted, listed } from '../wording.js';
import { Admission, ReadAgain, type Lessons } from './admission.js';
import { conformColumn, conformOutline } from './conform.js';
import { FileBytes } from './file-bytes.js';
import { chooseKind } from './kinds.js';
import { describeFault } from './row-fault.js';
import { settleColumns } from './schema.js';
import type { Chunk, SourceFile } from './source.js';
import { Spill } from './spill.js';
import { noticeStrayText } from './stray-text.js';

const LISTED_SKIPS = 10_000;
const NOTICED_SKIPS = 5;

export interface ReadNeeds {
  /** Without it only outlines are kept, which is enough to profile and to plan. */
  values: boolean;
  /** Stops once there are this many. */
  rows?: number;
  /** How much of the data may stay in memory before the rest goes to disk. */
  memoryBytes?: number;
}

async function* chunksOf(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
): AsyncGenerator<{ chunk: Chunk; split: string; readBytes: number }> {
  let before = 0;
  for (const file of files) {
    if (file.sizeBytes === 0) {
      job.notice(`${file.path} is empty.`);
      continue;
    }
    const bytes = await FileBytes.open(file.path, file.sizeBytes);
    try {
      const reading = { file, bytes, config, job };
      for await (const chunk of chooseKind(reading).read(reading)) {
        yield { chunk, split: file.split, readBytes: before + chunk.readBytes };
      }
    } finally {
      await bytes.close();
    }
    if (statSync(file.path).size !== file.sizeBytes) {
      throw new DataError(`${file.path} changed while it was read. Run again once it is whole.`);
    }
    before += file.sizeBytes;
  }
}

async function readOnce(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  lessons: Lessons,
  spill: Spill,
  limit: number,
): Promise<Dataset> {
  const admission = new Admission(config, lessons);
  const total = files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  const splitRows = new Map(files.map(({ split }) => [split, 0]));
  const skippedRows: SkippedRow[] = [];
  let skipped = 0;
  let rows = 0;

  const parsing = inOrder(chunksOf(files, config, job), job.threads, async (item) => {
    const options = admission.readOptions();
    return { ...item, options, parsed: await item.chunk.parse(options) };
  });
  for await (const { chunk, split, readBytes, options, parsed } of parsing) {
    const { faults, ...admitted } = await admission.admit(chunk, parsed, options);
    chunk.release?.();
    for (const [before, fault] of faults.entries()) {
      if (rows + fault.row - before >= limit) break;
      if (++skipped > LISTED_SKIPS) continue;
      const place = placeOf(chunk.origin, fault.row, chunk.lineOf?.(fault));
      const problem = describeFault(fault);
      if (config.badRows === 'error') {
        throw new DataError(
          `${place}: ${problem} To leave such rows out and count them, pass --bad-rows skip.`,
        );
      }
      skippedRows.push({ place, problem });
    }
    const batch = { ...admitted, split };
    noticeStrayText(batch, job);
    if (batch.rows > 0) spill.add(batch);
    splitRows.set(split, splitRows.get(split)! + batch.rows);
    job.progress({ phase: 'read', done: readBytes, total, unit: 'bytes' });
    if ((rows += batch.rows) >= limit) break;
  }

  const unsure = [...admission.types.values()].filter((type) => type.mayMisfit);
  for (const { name, dtype } of unsure) lessons.dtypes.set(name, dtype);
  if (unsure.length > 0) throw new ReadAgain();
  if (rows === 0) {
    const [first] = skippedRows;
    throw new DataError(
      first
        ? `No row could be read. ${first.place}: ${first.problem}`
        : `There are no rows in ${listed(files.map(({ path }) => path))}. Check that this is the right source.`,
    );
  }
  for (const { place, problem } of skippedRows.slice(0, NOTICED_SKIPS))
    job.notice(`Skipped ${place}: ${problem}`);
  if (skipped > NOTICED_SKIPS) {
    job.notice(
      `Skipped ${counted(skipped, 'row')} in all. They are listed in manifest.json, and by profile --json.`,
    );
  }

  const columns = settleColumns(admission, config, job);
  function* conformed<Part extends Outline>(
    withValues: boolean,
    conform: (parsed: Map<string, ParsedColumn>, rows: number, info: ColumnInfo) => Part,
  ): Generator<Batch<Part>> {
    for (const batch of spill.read(withValues)) {
      const parsed = new Map(batch.columns.map((column) => [column.name, column]));
      yield { ...batch, columns: columns.map((info) => conform(parsed, batch.rows, info)) };
    }
  }
  return {
    columns,
    splitRows,
    skipped,
    skippedRows,
    outlines: () => conformed(false, conformOutline),
    batches: () => conformed(true, conformColumn),
  };
}

/** Reads the files, hands the data set to `use`, and frees it afterwards. */
export async function withDataset<Result>(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  needs: ReadNeeds,
  use: (dataset: Dataset) => Result | Promise<Result>,
): Promise<Result> {
  const lessons: Lessons = { plain: new Set(), dtypes: new Map(config.dtype) };
  // Each new start follows a lesson about another column, so this ends.
  for (;;) {
    const spill = new Spill(needs.values, needs.memoryBytes);
    try {
      return await use(await readOnce(files, config, job, lessons, spill, needs.rows ?? Infinity));
    } catch (error) {
      if (!(error instanceof ReadAgain)) throw error;
    } finally {
      spill.close();
    }
  }
}
