// Reads every row of every file once, into a data set with one schema.
import { listed } from '../base/wording.js';
import type { Batch } from '../columns/batch.js';
import type { ColumnInfo, Dataset, OpenDataset } from '../columns/dataset.js';
import { countedOnce, NoRowsLeft, type Part } from '../columns/part.js';
import type { Config } from '../config/schema.js';
import { conformBatch, conformSpill } from '../spill/conform.js';
import { Spill } from '../spill/spill.js';
import { inOrder } from '../system/in-order.js';
import type { Job } from '../system/job.js';
import { CategoryCoder } from '../values/category-codes.js';
import type { ColumnType } from '../values/column-type.js';
import { freeValues } from '../values/free.js';
import type { ReadTable } from './media/media-files.js';
import { BadRows } from './bad-rows.js';
import { chunksOf } from './chunks.js';
import { noticeStrayText } from './csv/stray-text.js';
import { chunksOfPart, countTrainingRows } from './part-chunks.js';
import { rowsWithOwnKeys, type KeyColumn } from './part-keys.js';
import { columnsSoFar, settleColumns } from './schema.js';
import { SchemaUnifier } from './schema-unifier.js';
import type { Chunk, SourceFile } from './source.js';
import { TimePatternFinder } from './time-patterns.js';
import { ReadAgain, type TypeOverrides } from './type-overrides.js';

/** Takes batches as they are read, so that the data set need not keep their values. */
export interface BatchSink {
  /** No batch is offered until this many bytes of the files have been read. */
  afterBytes: number;
  /**
   * Offers a batch, and returns whether the sink took it. `before` holds the earlier rows, under a
   * schema that already covers this batch. `share` is the fraction of the input bytes that those
   * rows came from.
   */
  take(before: Dataset, share: number, batchOf: () => Batch): Promise<boolean>;
  /** Called when reading starts over. */
  forget(): void;
}

/** The rows that one part of a job reads: a range of the files' bytes, unless it has `keys`. */
export interface SourceShare extends Part {
  /** The part has the rows whose values in these columns hash to its range. */
  keys?: KeyColumn[];
  /** It also finds where its rows stand among all those of the training files. */
  countsRows?: boolean;
}

export interface ReadNeeds {
  /** If false, only offsets and validity are kept, which is enough to profile and to plan. */
  values: boolean;
  /** Reading stops once it has this many rows. */
  rows?: number;
  /** Beside `rows`: it also stops at the first rows after this many bytes of the files. */
  bytes?: number;
  /** How much of the data may stay in memory before the rest goes to disk. */
  memoryBytes?: number;
  /** Called after each chunk. Until it returns, `soFar` gives the rows that have been read. */
  onRows?: (soFar: () => Dataset) => void;
  /**
   * Called after the first chunk of rows. `isWhole` is true if the format guarantees that the rest
   * of that file has the same columns.
   */
  onFirstRows?: (first: Dataset, isWhole: boolean) => void | Promise<void>;
  /** Keeps floats parsed from text as float64. They are narrowed after the steps have run. */
  keepsDigits?: boolean;
  /** The columns that a step will separate into lists, and that need no notice for being text. */
  toSeparate?: readonly string[];
  /** More columns to read verbatim, where the files have them. */
  verbatim?: readonly string[];
  sink?: BatchSink;
  share?: SourceShare;
}

async function readOnce(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  overrides: TypeOverrides,
  spill: Spill,
  needs: ReadNeeds,
  readTable: ReadTable,
): Promise<Dataset> {
  const { rows: limit = Infinity, onRows, onFirstRows, keepsDigits, toSeparate = [], sink } = needs;
  const { share } = needs;
  const verbatim = [...config.verbatim, ...(needs.verbatim ?? [])];
  const unifier = new SchemaUnifier({ ...config, verbatim }, overrides, keepsDigits);
  const coder = new CategoryCoder(config);
  const total = files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  const splitRows = new Map(files.map(({ split }) => [split, 0]));
  const bad = new BadRows(config, unifier, overrides);
  const patterns = new TimePatternFinder();
  let rows = 0;
  let done = 0;
  const unsureTypes = (): ColumnType[] =>
    [...unifier.types.values()].filter((type) => type.mayMisfit);
  const datasetOf = (columns: Dataset['columns']): Dataset => ({
    columns,
    splitRows,
    skipped: bad.count,
    skippedRows: bad.listed,
    leftOut: [...unifier.unwanted],
    ...conformSpill(spill, columns),
  });

  const atOnce = ({ chunk }: { chunk: Chunk }): number =>
    Math.min(job.threads, chunk.isLarge ? 2 : Infinity);
  const chunks =
    share && !share.keys
      ? chunksOfPart(files, config, job, readTable, share)
      : chunksOf(files, config, job, readTable);
  const parsing = inOrder(chunks, atOnce, async (item) => {
    const options = unifier.readOptions();
    return { ...item, options, parsed: await item.chunk.parse(options) };
  });
  for await (const { chunk, split, readBytes, options, parsed } of bad.beforeFailuresOf(parsing)) {
    const all = await unifier.unify(chunk, parsed, options);
    const { faults, ...unified } = share?.keys ? rowsWithOwnKeys(all, share.keys, share) : all;
    await bad.add(chunk, faults, limit - rows);
    chunk.release?.();
    if (bad.error) continue;
    const batch = { ...unified, split, codes: coder.encode(unified) };
    noticeStrayText(batch, config, toSeparate, job);
    patterns.add(batch, (name) => unifier.traits.traitsOf(name));
    if (batch.rows > 0) {
      const offered = sink && rows > 0 && done >= sink.afterBytes && unsureTypes().length === 0;
      const columns = offered && columnsSoFar(unifier, config);
      const free = chunk.freshValues ? () => freeValues(batch.columns) : undefined;
      const batchOf = (): Batch => ({ ...conformBatch(batch, columns as ColumnInfo[]), free });
      if (columns && (await sink.take(datasetOf(columns), done / total, batchOf)))
        spill.addStructure(batch);
      else if (!spill.add(batch)) free?.();
    }
    splitRows.set(split, splitRows.get(split)! + batch.rows);
    job.progress({ phase: 'read', done: (done = readBytes), total, unit: 'bytes' });
    if (rows === 0 && batch.rows > 0)
      await onFirstRows?.(datasetOf(columnsSoFar(unifier, config)), chunk.hasAllColumns ?? false);
    if ((rows += batch.rows) >= limit || (rows > 0 && done >= (needs.bytes ?? Infinity))) break;
    if (rows > 0 && unsureTypes().length === 0)
      onRows?.(() => datasetOf(columnsSoFar(unifier, config)));
  }

  bad.settle();
  const unsure = unsureTypes();
  for (const { name, dtype } of unsure) overrides.dtypes.set(name, dtype);
  if (unsure.length > 0) throw new ReadAgain();
  const absent = share && unifier.addAbsentColumns();
  const finished = (columns: Dataset['columns']): Dataset => {
    if (!share) return datasetOf(columns);
    const own = { ...datasetOf(columns), part: { absent } };
    return share.keys ? countedOnce(own, share) : own;
  };
  if (rows === 0) {
    const [first] = bad.listed;
    throw new NoRowsLeft(
      first
        ? `No row could be read. ${first.place}: ${first.problem}`
        : `There are no rows in ${listed(files.map(({ path }) => path))}. Check that this is the right source.`,
      finished([]),
    );
  }
  if (limit === Infinity && !share) bad.checkShare(rows, job);
  const columns = settleColumns(unifier, config, job);
  return { ...finished(columns), labels: coder.finish(columns), timePatterns: patterns.finish() };
}

/** Reads the files. The caller closes the data set. */
export async function readDataset(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  needs: ReadNeeds,
  readTable: ReadTable,
): Promise<OpenDataset> {
  const overrides: TypeOverrides = {
    plain: new Set(),
    dtypes: new Map(config.dtype),
    timeUnits: new Map(),
    usual: new Map(),
  };
  // Each restart adds a type override or makes a unit finer, so the loop terminates.
  for (;;) {
    const spill = new Spill(needs.values, needs.memoryBytes);
    try {
      const dataset = await readOnce(files, config, job, overrides, spill, needs, readTable);
      if (needs.share?.countsRows)
        dataset.part!.trainingRows = await countTrainingRows(
          files,
          config,
          job,
          readTable,
          needs.share,
        );
      return { ...dataset, close: () => spill.close() };
    } catch (error) {
      spill.close();
      if (!(error instanceof ReadAgain)) throw error;
      needs.sink?.forget();
    }
  }
}
