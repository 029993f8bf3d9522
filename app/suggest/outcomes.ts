// Finds a table that has a row for each file of a folder, such as the outcome of each stay.
import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { codeOf, HemlineError } from '../base/errors.js';
import type { StepItem } from '../config/step-item.js';
import type { Job } from '../system/job.js';
import { findLabel } from './labels.js';
import { namesOf } from './offer.js';
import { readSample, scalarsOf, type Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';

const MOST_TABLES = 12;
const MOST_BYTES = 2 ** 21;
export const SMALL_TABLE = /\.(csv|tsv|txt|jsonl|parquet)$/i;

export interface Outcomes {
  file: string;
  columns: SampledColumn[];
  /** The columns that it gives once `steps` have run. */
  names: string[];
  /** The step that joins it to the rows, whose file's name is in the column `ours`. */
  join(ours: string): StepItem;
  steps: StepItem[];
  stratify?: string;
}

/** The entries of a folder, or none if it may not be listed. */
export function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !name.startsWith('.'))
      .map((name) => path.join(folder, name));
  } catch (error) {
    if (codeOf(error)) return [];
    throw error;
  }
}

/** The column of `table` that names each of `files` once, and few others. */
function keyIn(table: Sample, files: readonly string[]): SampledColumn | undefined {
  const stems = new Set(files.map((file) => path.parse(file).name));
  if (stems.size < files.length || table.rows > files.length * 2) return undefined;
  return scalarsOf(table).find(
    ({ counts, isString, distinct }) =>
      distinct === table.rows &&
      [...stems].every((stem) => counts.has(isString ? stem : Number(stem))),
  );
}

/** It looks in the folder above the files, and in the one above that. */
export async function findOutcomes(sample: Sample, job: Job): Promise<Outcomes | undefined> {
  const files = sample.files.map((file) => file.path);
  const above = path.join(path.dirname(files[0]!), '..');
  const hasSubfolders = files.some((file) => path.dirname(file) !== path.dirname(files[0]!));
  const tables = [above, ...(hasSubfolders ? [path.join(above, '..')] : [])]
    .flatMap(entriesOf)
    .filter(
      (file) =>
        SMALL_TABLE.test(file) &&
        (statSync(file, { throwIfNoEntry: false })?.size ?? Infinity) < MOST_BYTES,
    );
  for (const file of tables.slice(0, MOST_TABLES)) {
    const table = await readSample({ sources: [file] }, job).catch((error: unknown) => {
      if (!(error instanceof HemlineError) && !codeOf(error)) throw error;
    });
    const key = table && keyIn(table, files);
    const label = key && findLabel(table, [key]);
    if (!label || label.columns.some(({ name }) => namesOf(sample.columns).includes(name)))
      continue;
    const { columns, name, steps, stratify } = label;
    return {
      file: path.basename(file),
      columns,
      names: steps.length > 0 && columns.length > 1 ? namesOf(columns) : [name],
      join: (ours) => ({
        join: { source: file, by: { [ours]: key.name }, columns: namesOf(columns) },
      }),
      steps,
      stratify,
    };
  }
  return undefined;
}
