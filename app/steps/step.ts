import { UsageError, type Fix } from '../base/errors.js';
import { listed, quoted } from '../base/wording.js';
import type { Batch, Column } from '../columns/batch.js';
import type { Tensor } from '../columns/builder.js';
import type { ColumnInfo, Dataset } from '../columns/dataset.js';
import { isNullRow, tensorAt } from '../columns/rows.js';
import { FORGET_COLUMNS } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import type { Transform } from '../config/transforms.js';
import type { Tensors } from '../engines/tensors.js';
import type { Job } from '../system/job.js';

/** Marks a row as bad. `problem` is the sentences that follow its place, with the remedy. */
export type Fail = (row: number, problem: string, fixes?: Fix[]) => void;

/** One transform of one column, ready to run. */
export interface Step {
  /** The columns that give way to what it makes. */
  replaces: string[];
  /** What the planner must know of the columns that it makes. */
  traits?: Map<string, Partial<Pick<ColumnInfo, 'padValue' | 'ends' | 'rounded'>>>;
  /** The new columns, with a row for each of the batch's. What a failed row holds does not matter. */
  apply(batch: Batch, fail: Fail): Column[] | Promise<Column[]>;
  /** Gives its notices, and returns its settings with every automatic choice filled in. */
  finish(): Transform | undefined;
  close?(): void;
}

export interface StepContext {
  name: string;
  /** As the steps before have left it. */
  dataset: Dataset;
  config: Config;
  job: Job;
  /** For each column that is to be tokenized, the columns that have a tag for each of its words. */
  aligned: Map<string, string[]>;
  /** The sample rates that earlier steps have given columns. */
  rates: Map<string, number>;
  tensors(): Promise<Tensors>;
  /** The column in each batch, with a byte for each row: 1 where it goes to the training split. */
  training(): Iterable<{ column: Column; isTraining: Uint8Array }>;
}

export function infoOf(
  { dataset, name }: Pick<StepContext, 'dataset' | 'name'>,
  setting = 'transform',
): ColumnInfo {
  const info = dataset.columns.find((column) => column.name === name);
  if (info) return info;
  const names = listed(
    dataset.columns.map((column) => quoted(column.name)),
    30,
  );
  throw new UsageError(
    `${setting}: there is no column ${quoted(name)}. The columns are ${names}.`,
    { fixes: [FORGET_COLUMNS] },
  );
}

/** For a column that a transform cannot take. */
export function unfit({ name, dtype, rank }: ColumnInfo, kind: string, needs: string): UsageError {
  return new UsageError(
    `${kind} needs ${needs}, but ${quoted(name)} holds ${'lists of '.repeat(rank)}${dtype}. Choose another column or transform.`,
    {
      fixes: [
        {
          label: `Leave ${quoted(name)} as it is`,
          change: {},
          forget: { setting: 'transform', column: name },
        },
      ],
    },
  );
}

export function columnIn({ columns }: Batch, name: string): Column {
  return columns.find((column) => column.name === name)!;
}

/** Each row as a tensor. A null row has none, and nor has one that fails for being no tensor. */
export function tensorsOf(batch: Batch, name: string, fail: Fail): (Tensor | undefined)[] {
  const column = columnIn(batch, name);
  return Array.from({ length: batch.rows }, (_, row) => {
    const tensor = isNullRow(column, row) ? undefined : tensorAt(column, row);
    if (typeof tensor !== 'string') return tensor;
    fail(row, `${quoted(name)} ${tensor}, which no tensor can. Correct the row.`);
    return undefined;
  });
}
