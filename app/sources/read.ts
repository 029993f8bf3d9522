// Reads every row of every file once, into a data set with one schema.
import { statSync } from 'node:fs';
import { SKIP_BAD_ROWS } from '../advice.js';
import type { Dataset, SkippedRow } from '../columns/dataset.js';
import { placeOf } from '../columns/origin.js';
import type { Config } from '../config/schema.js';
import { DataError } from '../errors.js';
import { inOrder } from '../in-order.js';
import type { Job } from '../job.js';
import { counted, listed } from '../wording.js';
import { Admission, ReadAgain, type Lessons } from './admission.js';
import type { ColumnType } from './column-type.js';
import { conformSpill } from './conform.js';
import { FileBytes } from './file-bytes.js';
import { chooseKind } from './kinds.js';
import { describeFault, fixesFor } from './row-fault.js';
import { columnsSoFar, settleColumns } from './schema.js';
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
  /** Called after each chunk. Until it returns, `soFar` gives the rows that have been read. */
  onRows?: (soFar: () => Dataset) => void;
}

export interface OpenDataset extends Dataset {
  /** Frees the rows, in memory and on disk. */
  close(): void;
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
  { rows: limit = Infinity, onRows }: ReadNeeds,
): Promise<Dataset> {
  const admission = new Admission(config, lessons);
  const total = files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  const splitRows = new Map(files.map(({ split }) => [split, 0]));
  const skippedRows: SkippedRow[] = [];
  let skipped = 0;
  let rows = 0;
  const unsureTypes = (): ColumnType[] =>
    [...admission.types.values()].filter((type) => type.mayMisfit);
  const datasetOf = (columns: Dataset['columns']): Dataset => ({
    columns,
    splitRows,
    skipped,
    skippedRows,
    leftOut: [...admission.unwanted],
    ...conformSpill(spill, columns),
  });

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
        const names = columnsSoFar(admission, config).map(({ name }) => name);
        throw new DataError(
          `${place}: ${problem} To leave such rows out and count them, pass --bad-rows skip.`,
          { fixes: [...fixesFor(fault, names), SKIP_BAD_ROWS] },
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
    if (rows > 0 && unsureTypes().length === 0)
      onRows?.(() => datasetOf(columnsSoFar(admission, config)));
  }

  const unsure = unsureTypes();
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
  const noticeSkip = (text: string): void => job.notice({ text, rows: { kind: 'skipped' } });
  for (const { place, problem } of skippedRows.slice(0, NOTICED_SKIPS))
    noticeSkip(`Skipped ${place}: ${problem}`);
  if (skipped > NOTICED_SKIPS) {
    noticeSkip(
      `Skipped ${counted(skipped, 'row')} in all. They are listed in manifest.json, and by profile --json.`,
    );
  }
  return datasetOf(settleColumns(admission, config, job));
}

/** Reads the files. The caller closes the data set. */
export async function openDataset(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  needs: ReadNeeds,
): Promise<OpenDataset> {
  const lessons: Lessons = { plain: new Set(), dtypes: new Map(config.dtype) };
  // Each new start follows a lesson about another column, so this ends.
  for (;;) {
    const spill = new Spill(needs.values, needs.memoryBytes);
    try {
      const dataset = await readOnce(files, config, job, lessons, spill, needs);
      return { ...dataset, close: () => spill.close() };
    } catch (error) {
      spill.close();
      if (!(error instanceof ReadAgain)) throw error;
    }
  }
}

/** Reads the files, hands the data set to `use`, and frees it afterwards. */
export async function withDataset<Result>(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  needs: ReadNeeds,
  use: (dataset: Dataset) => Result | Promise<Result>,
): Promise<Result> {
  const dataset = await openDataset(files, config, job, needs);
  try {
    return await use(dataset);
  } finally {
    dataset.close();
  }
}
