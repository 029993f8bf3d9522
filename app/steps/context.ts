// What the runner gives a step to prepare with.
import type { Fix, UsageError } from '../base/errors.js';
import type { Batch } from '../columns/batch.js';
import type { ColumnInfo, Dataset } from '../columns/dataset.js';
import type { Config } from '../config/schema.js';
import type { Tensors } from '../engines/tensors.js';
import type { Job } from '../system/job.js';
import type { Step } from './kind.js';

/** Another step of the job that works on one column. */
export interface OtherStep {
  kind: string;
  /** By the name that it has at this step. */
  column: string;
  settings: unknown;
  isLater: boolean;
}

export interface StepContext {
  config: Config;
  job: Job;
  /** Such as "step 2 (filter)", to start a message with. */
  label: string;
  /** The setting of the pipeline that the step came from. */
  from: Step['from'];
  /** The columns that the step gets, and those among them that its declaration reads. */
  columns: ColumnInfo[];
  columnsRead: ColumnInfo[];
  /** The columns of the files that were not read. */
  leftOut: string[];
  /** Those that pass `test`. A window runs this step again when they change, so ask for few. */
  otherSteps: (test: (step: OtherStep) => boolean) => OtherStep[];
  /** Whether a later step reads the column of this name. */
  isReadLater: (name: string) => boolean;
  /** Whether only the shapes of the column that it makes are needed, by the caller and by later steps. */
  isShapeEnough: (name: string) => boolean;
  /** It throws a UsageError where there is no such column. */
  column: (name: string) => ColumnInfo;
  /**
   * Every row that the step will get, in the order and the batches that it will get them. The steps
   * before run to their end, into a spill, so a step that can stream does not call this. Only these
   * columns have the `range` of all their values.
   */
  allRows: () => Promise<Dataset>;
  /** The same batches, with a byte for each row that is 1 where it is in the training split. */
  trainingRows: () => Promise<Iterable<{ batch: Batch; isTraining: Uint8Array }>>;
  /** Says which rows are for training. A step pins it as `learned`, beside what it has learned. */
  trainingMark: string;
  /** The steps that have run, with what they chose and learned. Call it after `allRows`. */
  stepsDone: () => (Step & { label: string })[];
  /** A byte for each row, which is 1 where `nulls: drop` will remove it. Undefined if it will remove none. */
  rowsToDrop: (batch: Batch) => Uint8Array | undefined;
  tensors: () => Promise<Tensors>;
  /** Puts another step before this one. `column` then tells of that step's result. */
  runFirst: (kind: string, settings: object) => Promise<void>;
  /** An error for settings that the rows cannot meet. `problem` follows the label. */
  refusal: (problem: string) => UsageError;
  /** An error for a column of the wrong type. `needs` completes "`who` needs ...". */
  unfit: (column: ColumnInfo, needs: string, who?: string) => UsageError;
  /** A change of this step's settings, as a fix for the window and as a flag for a message. */
  changed: (label: string, settings: object) => { fix: Fix; flag: string };
}
