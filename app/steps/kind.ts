// What a kind of step declares, and what it does once it is prepared. CONTRIBUTING.md has an example.
import * as z from 'zod';
import type { Fix } from '../base/errors.js';
import type { Batch, Column } from '../columns/batch.js';
import type { ColumnInfo, RowSource, StepLedger } from '../columns/dataset.js';
import { nonEmpty, oneOrMore } from '../config/forms.js';
import type { ColumnNames } from './column-names.js';
import type { StepContext } from './context.js';

/** Reports a bad row. `problem` is the sentences that follow the row's place, with the remedy. */
export type Fail = (row: number, problem: string, fixes?: Fix[]) => void;

/** What every prepared step may have, beside its work on the rows. */
export interface Lifecycle<Settings> {
  /** What the values cannot show of the columns that it gives. It may change while the step runs. */
  traits?: Map<string, Partial<ColumnInfo>>;
  /** Amends the kind's declaration of the columns, where only the rows could show which those are. */
  columns?(names: ColumnNames): void;
  /** What it counts for the ledger, beside the rows that it removes. It is read after `finish`. */
  found?: Record<string, number>;
  epochs?: StepLedger['epochs'];
  /** What it resizes images with, for the manifest. */
  resizer?: 'native' | 'tensorflow';
  /** What it makes log-mel frames with, likewise. */
  melEngine?: 'native' | 'tensorflow';
  /** The values that it made and then cut, which count against the budget. */
  cut?: NonNullable<StepLedger['dropped']>['columns'];
  /** Gives its notices, and returns the settings that it chose or learned, for the pipeline to pin. */
  finish?(): Partial<Settings> | undefined;
  close?(): void;
}

// The six primitives. The runner counts the rows, leaves out the bad ones, and carries each row's
// origin and split along. `firstRow` is the number of the batch's first row at this step, from 0.

export interface MapColumns {
  /**
   * For a step that works ahead through a batch, and whose rows may be very large. It yields how many
   * rows the next `map` gets.
   */
  slicesOf?(batch: Batch): AsyncIterable<number>;
  /** The columns that it makes, with a row for each of the batch's. A bad row may hold anything. */
  map(batch: Batch, fail: Fail, firstRow: number): Column[] | Promise<Column[]>;
}

export interface KeepRows {
  /** The ledger's word for the rows that it removes. No budget counts them. */
  cause: string;
  /** A byte for each row, which is 0 where the row goes. */
  keep(batch: Batch, fail: Fail, firstRow: number): Uint8Array;
}

export interface Expansion {
  /** How many new rows each row gives. */
  counts: Int32Array;
  /** For each row that gives some, how many items of the reshaped lists are in none of them. */
  itemsCut?: Int32Array;
  /**
   * The columns that it makes, for some of the new rows. New row r is number `items[r]`, from 0,
   * of those that the row `parents[r]` gives. All other columns repeat.
   */
  columns(parents: Int32Array, items: Int32Array): Column[];
}

export interface ExpandRows {
  /**
   * The ledger's word for the rows that give none, and the end of a sentence that says why. A step
   * under which each sound row gives some has neither.
   */
  cause?: string;
  reason?: string;
  expand(batch: Batch, fail: Fail): Expansion | Promise<Expansion>;
}

export interface Gathered {
  /** Every column of the new rows. */
  columns: Column[];
  /** The row whose origin each new row takes, counted from 0 in its split. The numbers never fall. */
  firstRows: Float64Array;
}

/** The rows of one split, numbered from 0. */
export interface RowsOfSplit extends RowSource {
  placeOf(row: number): string;
}

export interface GatherRows {
  /** It is called once for each split, so that nothing is ever joined across splits. */
  gather(rows: RowsOfSplit): AsyncIterable<Gathered>;
  /** Reports the bad rows, which `gather` then does not get. */
  check?(batch: Batch, fail: Fail): void;
}

export interface DivideRows {
  /** The splits that it makes of the training rows, beside the training split itself. */
  splits: string[];
  /**
   * The rows of a batch that go to `split`, in rising order, and the columns that it makes for them.
   * A batch comes once for its own split, and a training batch again for each new one.
   */
  divide(batch: Batch, split: string, fail: Fail): { rows: Int32Array; columns: Column[] };
}

export interface SampleRows {
  /** The ledger's word for the rows that it does not give. */
  cause: string;
  /** Reports the bad training rows, which `sample` then does not get. */
  check(batch: Batch, fail: Fail): void;
  /** The training rows to give, by their numbers, in any order and with repeats. Other splits stay. */
  sample(rows: RowsOfSplit): Int32Array;
}

interface Primitives {
  map: MapColumns;
  keep: KeepRows;
  expand: ExpandRows;
  gather: GatherRows;
  divide: DivideRows;
  sample: SampleRows;
}

export type Operation<
  Settings,
  Primitive extends keyof Primitives = keyof Primitives,
> = Lifecycle<Settings> & Primitives[Primitive];

/** The help, the JSON Schema, the reference and the window all show a step from this. */
export interface StepKind<
  Settings = unknown,
  Primitive extends keyof Primitives = keyof Primitives,
> {
  name: string;
  primitive: Primitive;
  /** What it gives, in a sentence or two. */
  summary: string;
  /** As `--step` takes them. */
  examples: string[];
  /** Each setting's `describe` is its help. The checked settings must pass the schema again. */
  settings: z.ZodType<Settings>;
  /** The setting that a value stands for when it is not a mapping, as in `vocab: label`. */
  shorthand?: string;
  /** Says which columns it reads, and turns the names that it gets into the names that it gives. */
  columns(names: ColumnNames, settings: Settings): void;
  /** Passes the path of each file that it reads through `locate`, and returns the changed settings. */
  files?(settings: Settings, locate: (path: string) => string): Partial<Settings>;
  /** The settings that it learns from the training split, unless they are given. */
  learns?: string[];
  /** With these settings it has no use for what it could learn. */
  learnsNothing?(settings: Settings): boolean;
  /** Says which rows it leaves for training, so that later steps learn again when that changes. */
  describeTrainingRows?(settings: Settings): string;
  /** It gathers events into examples, so shares are drawn after it, and nothing may learn before. */
  makesExamples?: boolean;
  /** With these settings it expands rows, although its primitive is `map`. */
  makesSeveralRows?(settings: Settings): boolean;
  /** The columns whose JSON objects it takes whole, as text, and not as a column for each key. */
  wholeObjects?(settings: Settings): string[];
  /** The column of token ids that it makes with the tokenizer of its settings, and their labels. */
  tokenColumns?(settings: Settings): { ids: string; labels?: string };
  /** What it does to a row depends on later rows, although it does not learn. */
  needsAllRows?(settings: Settings): boolean;
  /** What it does to a row depends on the rows before, so a part of a job must give it those too. */
  needsEarlierRows?(settings: Settings): boolean;
  /** It looks at all the rows while it is prepared, and then takes each row by itself. */
  preparesOnAllRows?: boolean;
  /** Of the other rows, it needs only those that have a row's own values in these columns. */
  keyColumns?(names: ColumnNames, settings: Settings): string[];
  /** It takes a column that is still `undecoded` in this way. Before any other, the runner decodes it. */
  decodes?: ColumnInfo['undecoded'];
  /** It runs on TensorFlow. */
  usesTensors?: boolean;
  /** A step that only chooses or renames columns has none. */
  prepare?(
    settings: Settings,
    context: StepContext,
  ): Operation<Settings, Primitive> | Promise<Operation<Settings, Primitive>>;
}

export function defineStep<Settings, Primitive extends keyof Primitives>(
  kind: StepKind<Settings, Primitive>,
): StepKind<Settings, Primitive> {
  return kind;
}

/** A kind with its checked settings, and the setting of the pipeline that it came from. */
export interface Step {
  kind: StepKind;
  settings: unknown;
  from: 'shape' | 'unpad' | 'steps' | 'transform';
  /** Its place in `steps`, or among its column's transforms. */
  index: number;
  /** The runner put it before the step at that place, which needs it. */
  isImplied?: boolean;
}

export function isLearning({ kind, settings }: Step): boolean {
  return kind.learns !== undefined && !kind.learnsNothing?.(settings);
}

/** Whether it goes through the rows more than once, so that they must be stored first. */
export function readsStoredRows({ primitive }: StepKind): boolean {
  return ['gather', 'divide', 'sample'].includes(primitive);
}

/** The column that a step works on, where it has a setting of that name. */
export function columnOfStep({ settings }: Step): string | undefined {
  return (settings as { column?: string }).column;
}

/** The fields in which a form offers the columns that reach the step. */
export type FieldControl = 'column' | 'expression' | 'template';

/** Marks the schemas of such settings. The mark also holds for a list of them. */
export const FIELD_CONTROLS = z.registry<{ control: FieldControl }>();

/** YAML reads a name such as 2019 as a number. */
function anyName() {
  return z.union([z.string(), z.number()], 'expected the name of a column').transform(String);
}

/** One of the columns that reach the step. */
export const columnName = anyName().register(FIELD_CONTROLS, { control: 'column' });
/** Any other column, such as one that the step makes. */
export const newName = anyName();

export const columnList = oneOrMore(columnName);
export const someColumns = nonEmpty(columnList, 'expected one column or more');
export const COLUMN_LIST_HELP =
  'the columns, by name, by a range such as s1..s21, or by a pattern such as sensor_*';
