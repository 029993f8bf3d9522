// Reads a bounded part of the sources as JavaScript values, for the recognisers to look at.
import { auditPadding, type ColumnAudit } from '../audit/audit.js';
import { validityAt, type Batch } from '../columns/batch.js';
import { countRows, type Dataset, type OpenDataset, type SkippedRow } from '../columns/dataset.js';
import { fileOf } from '../columns/origin.js';
import { parseConfig, type Config, type Settings } from '../config/schema.js';
import { findFiles } from '../sources/files/splits.js';
import { annotationFormatOf } from '../sources/images/annotation-files.js';
import { mediumOfFile } from '../sources/media/media.js';
import { readDataset } from '../sources/read.js';
import { readTable } from '../sources/read-table.js';
import type { SourceFile } from '../sources/source.js';
import { Job } from '../system/job.js';
import { cellReader } from '../values/cell.js';
import { pickRows } from '../values/pick-rows.js';
import { SampledColumn } from './sampled-column.js';
import { spread } from './statistics.js';

/** The most that is read, and the most of that which becomes JavaScript values. */
const MOST_READ = { bytes: 2 ** 23, files: 48, mediaFiles: 100 };
const MOST_KEPT = { rows: 24_000, values: 240_000 };
const LEAST_KEPT_ROWS = 16;
/** Rows are kept in runs of neighbours, so that their order still shows. */
const RUNS = 4;
/** This many bytes of text count as one value. */
const BYTES_OF_VALUE = 32;

export interface Sample {
  /** How the sources are read. */
  settings: Settings;
  config: Config;
  /** All the files, also those that were not read. */
  files: readonly SourceFile[];
  columns: SampledColumn[];
  /** The file of each row. */
  fileOfRow: string[];
  rows: number;
  /** The rows of all the files, which is an estimate unless they were all read. */
  totalRows: number;
  /** The columns that are padded already. */
  padded: ColumnAudit[];
  /** The first row that could not be read. */
  badRow?: SkippedRow;
}

function sizeOf(files: readonly SourceFile[]): number {
  return files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
}

/** The start of `files`, and the share of their bytes that it came from. */
async function readStart(
  files: readonly SourceFile[],
  config: Config,
  rows: number,
  { signal }: Job,
): Promise<[OpenDataset, share: number]> {
  let share = 1;
  const job = new Job({ signal, onProgress: ({ done, total }) => (share = done / total || 1) });
  const needs = { values: true, rows, keepsDigits: true };
  const dataset = await readDataset(files, config, job, needs, readTable);
  return [dataset, countRows(dataset) < rows ? 1 : share];
}

async function readPart(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
): Promise<[OpenDataset, totalRows: number]> {
  // A clip's label and metadata depend on the other files, and only its name is read.
  if (files.some((file) => mediumOfFile(file, config) ?? annotationFormatOf(file, config))) {
    const [dataset] = await readStart(files, config, MOST_READ.mediaFiles, job);
    return [dataset, Math.max(files.length, countRows(dataset))];
  }
  const some = config.format === 'parallel' ? files : spread(files, MOST_READ.files);
  const isSmall = sizeOf(some) <= MOST_READ.bytes;
  let [dataset, share] = await readStart(some, config, isSmall ? MOST_KEPT.values * 4 : 1, job);
  const times = MOST_READ.bytes / (share * sizeOf(some));
  if (!isSmall && times > 2) {
    const rows = Math.floor(countRows(dataset) * times);
    dataset.close();
    [dataset, share] = await readStart(some, config, rows, job);
  }
  return [dataset, Math.round((countRows(dataset) / share) * (sizeOf(files) / sizeOf(some)))];
}

/** The numbers of the rows to keep, in order. */
function chooseRows(batches: readonly Batch[], rows: number): number[] {
  const values = batches
    .flatMap(({ columns }) => columns)
    .reduce((sum, { values: own }) => sum + own.length + own.data.length / BYTES_OF_VALUE, 0);
  const affordable = Math.max(LEAST_KEPT_ROWS, (rows * MOST_KEPT.values) / values);
  const count = Math.floor(Math.min(rows, MOST_KEPT.rows, affordable));
  const gap = Math.floor((rows - count) / (RUNS - 1));
  return Array.from({ length: count }, (_, at) => at + Math.floor((at * RUNS) / count) * gap);
}

function keptRows(dataset: Dataset): Pick<Sample, 'columns' | 'fileOfRow'> {
  const batches = [...dataset.batches()];
  const chosen = chooseRows(batches, countRows(dataset));
  let end = 0;
  const parts = batches.map((batch) => {
    const start = end;
    end += batch.rows;
    const rows = chosen.filter((row) => row >= start && row < end);
    return { batch, rows: Int32Array.from(rows, (row) => row - start) };
  });
  const columns = dataset.columns.map((info, at) => {
    const cells = parts.flatMap(({ batch, rows }) => {
      const cellAt = cellReader(pickRows(batch.columns[at]!, rows));
      return Array.from(rows, (_, row) => cellAt(row));
    });
    const levels = Array.from({ length: info.rank + 1 }, (_, level) => level);
    const hasNulls = batches.some((batch) =>
      levels.some((level) => validityAt(batch.columns[at]!, level)?.includes(0)),
    );
    return new SampledColumn(info, cells, hasNulls);
  });
  const fileOfRow = parts.flatMap(({ batch, rows }) =>
    Array.from(rows, (row) => fileOf(batch.origin, row)),
  );
  return { columns, fileOfRow };
}

/** Bad rows are passed over here, since the suggested job may read them in another way. */
export async function readSample(settings: Settings, job: Job): Promise<Sample> {
  const config = parseConfig({ ...settings, badRows: 'skip', maxRowsLost: '100%' });
  const files = await findFiles(config, job.trial());
  const [dataset, totalRows] = await readPart(files, config, job);
  try {
    const kept = keptRows(dataset);
    const mayBePadded = kept.columns.some(
      ({ rank, lengths }) => rank > 0 && new Set(lengths).size === 1,
    );
    const audits = mayBePadded ? auditPadding(dataset, job.trial()) : [];
    const padded = audits.filter(({ padding }) => padding);
    const [badRow] = dataset.skippedRows;
    return {
      settings,
      config,
      files,
      ...kept,
      rows: kept.fileOfRow.length,
      totalRows,
      padded,
      badRow,
    };
  } finally {
    dataset.close();
  }
}

export function isWhole({ rows, totalRows }: Sample): boolean {
  return rows === totalRows;
}

/** The columns that have one value in each row. */
export function scalarsOf({ columns }: Sample): SampledColumn[] {
  return columns.filter(({ rank, info }) => rank === 0 && !info.untyped);
}

export function hasOwnSplits({ files }: Sample): boolean {
  return files.some(({ split }) => split !== files[0]!.split);
}
