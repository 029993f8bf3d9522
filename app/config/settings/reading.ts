// The settings that say which files are read, and how.
import * as z from 'zod';
import { DTYPES, type Dtype } from '../../columns/dtype.js';
import { TIME_UNITS, type TimeUnit } from '../../columns/traits.js';
import { byName, oneOrMore, writtenAs } from '../forms.js';
import { FORMATS, LATEST_EDITION, paths, REST_MARK } from '../values.js';
import { asLabels, setting } from './declaration.js';
import { byColumn, CHARACTER, NAMES, YES_OR_NO } from './flag-syntax.js';

/** YAML reads a cell such as -1, or a name such as 2019, as a number. */
const cellText = z
  .union([z.string(), z.number(), writtenAs(z.bigint(), z.int())], 'expected text in quotes')
  .transform(String);

const columnNames = oneOrMore(cellText)
  .refine(
    (names) => names.length > 0 && names.every((name) => name !== '' && name !== REST_MARK),
    'expected a name for each column',
  )
  .refine(
    (names) => !names.slice(0, -1).some((name) => name.endsWith(REST_MARK)),
    `only the last name may end in ${REST_MARK}`,
  )
  .refine(
    (names) => new Set(names.map((name) => name.replace(/\.{3}$/, ''))).size === names.length,
    'expected each name once',
  );

const encodingName = z.string().refine((label) => {
  try {
    return new TextDecoder(label).encoding !== '';
  } catch {
    return false;
  }
}, 'expected the name of an encoding, such as windows-1252, latin1, utf-16, shift_jis or gbk');

export const READING_SETTINGS = {
  sources: setting({
    schema: paths.default([]),
    stage: 'read',
    help: 'files, folders or globs of JSON, CSV, Excel, text, FASTA, Parquet, Arrow, NumPy, TFRecord, audio or images',
    local: true,
  }),
  foundIn: setting({
    schema: paths.default([]),
    stage: 'read',
    help: 'the folders and globs in which the sources were found; a notice names the files that have come since',
    local: true,
  }),
  edition: setting({
    schema: z
      .literal([1, LATEST_EDITION])
      .optional()
      .transform((given) => given ?? LATEST_EDITION),
    stage: 'read',
    help: "the rules for guessing a table's layout and drawing splits; the latest by default, while an output's pipeline keeps its own",
  }),
  output: setting({
    schema: z.string().min(1).optional(),
    stage: 'write',
    help: 'the folder to write',
    flag: { heading: 'Writing', value: 'DIR', short: '-o' },
    control: { label: 'Output folder', place: 'the right pane', custom: true },
    local: true,
  }),
  format: setting({
    schema: z.enum(FORMATS).optional(),
    stage: 'read',
    help: 'the format of the sources; detected from their content by default',
    flag: { heading: 'Reading', value: 'name' },
    control: {
      label: 'Format',
      place: 'Reading options',
      choices: asLabels(FORMATS),
      unset: 'Detect',
    },
  }),
  badRows: setting({
    schema: z.enum(['error', 'skip']).default('error'),
    stage: 'read',
    help: 'what to do with a row that cannot be read, or that a step cannot take; skipped rows are counted and listed',
    flag: { heading: 'Reading', value: 'what' },
    control: {
      label: 'Bad rows',
      place: 'Reading options',
      choices: [
        ['error', 'Stop'],
        ['skip', 'Skip and list'],
      ],
    },
  }),
  delimiter: setting({
    schema: z
      .string()
      .regex(/^([\t !#-~]|[:;|~^#]{2,3})$/, 'expected one ASCII character, or a mark such as ::')
      .optional(),
    stage: 'read',
    help: "a table's delimiter, or the word tab; detected by default",
    flag: { heading: 'Reading', value: 'char', syntax: CHARACTER },
    control: { label: 'Delimiter', place: 'Reading options', unset: 'Detect' },
  }),
  header: setting({
    schema: z.boolean().optional(),
    stage: 'read',
    help: "whether a table's first row names the columns; detected by default",
    flag: { heading: 'Reading', value: 'yes|no', syntax: YES_OR_NO },
    control: {
      label: 'First row',
      place: 'Reading options',
      choices: [
        [true, 'Is a header'],
        [false, 'Is data'],
      ],
      unset: 'Detect',
    },
  }),
  quotes: setting({
    schema: z.boolean().optional(),
    stage: 'read',
    help: 'whether quotes in a table enclose cells; detected by default',
    flag: { heading: 'Reading', value: 'yes|no', syntax: YES_OR_NO },
    control: {
      label: 'Quotes',
      place: 'Reading options',
      choices: [
        [true, 'Enclose cells'],
        [false, 'Are text'],
      ],
      unset: 'Detect',
    },
  }),
  decimal: setting({
    schema: z.enum(['point', 'comma']).optional(),
    stage: 'read',
    help: "the decimal mark of a table's numbers; point by default",
    flag: { heading: 'Reading', value: 'mark' },
    control: {
      label: 'Decimals',
      place: 'Reading options',
      choices: [['comma', 'As in 0,5']],
      unset: 'As in 0.5',
    },
  }),
  missing: setting({
    schema: oneOrMore(cellText).optional(),
    stage: 'read',
    help: 'the cells of a table that stand for null, such as NA or -1',
    flag: { heading: 'Reading', value: 'A,B', syntax: NAMES },
    control: { label: 'Missing', place: 'Reading options', unset: 'As in NA,-1' },
  }),
  names: setting({
    schema: writtenAs(columnNames, oneOrMore(cellText)).optional(),
    stage: 'read',
    help: `the names of a table's columns; its first row is then data, unless --header says otherwise; a last name such as text${REST_MARK} takes the rest of the line`,
    flag: { heading: 'Reading', value: 'A,B', syntax: NAMES },
    control: { label: 'Names', place: 'Reading options', unset: 'As in id,text' },
    namesColumns: true,
  }),
  encoding: setting({
    schema: encodingName.optional(),
    stage: 'read',
    help: 'the encoding of text files, such as windows-1252 or utf-16; UTF-8 by default',
    flag: { heading: 'Reading', value: 'name' },
    control: { label: 'Encoding', place: 'Reading options', unset: 'UTF-8' },
  }),
  sheet: setting({
    schema: cellText.optional(),
    stage: 'read',
    help: 'the sheet of a workbook; the first that has cells by default',
    flag: { heading: 'Reading', value: 'name' },
    control: { label: 'Sheet', place: 'Reading options', unset: 'The first' },
  }),
  splitByName: setting({
    schema: z.boolean().default(true),
    stage: 'read',
    help: 'whether file and folder names such as train and test mark the splits',
    flag: { heading: 'Reading', value: 'yes|no', syntax: YES_OR_NO },
    control: { label: 'Tell splits by file name', place: 'Reading options' },
    local: true,
  }),
  columns: setting({
    schema: oneOrMore(z.string()).optional(),
    stage: 'read',
    help: 'read only these columns',
    flag: { heading: 'Reading', value: 'A,B', syntax: NAMES },
    // The list of columns has a box for each, but there is no list while the rows cannot be read.
    control: { label: 'Columns', place: 'Reading options', unset: 'All' },
    namesColumns: true,
  }),
  sourceTypes: setting({
    schema: byName(z.tuple([z.enum(DTYPES), z.int().min(0).max(16)])).default(
      () => new Map<string, [dtype: Dtype, rank: number]>(),
    ),
    stage: 'read',
    help: 'the dtype and the number of axes of each column as it is read, before any step; the keys dtype and axes describe the result',
    namesColumns: true,
  }),
  dtype: setting({
    schema: byName(z.enum(DTYPES)).default(() => new Map<string, Dtype>()),
    stage: 'read',
    help: `set a column's dtype to one of ${DTYPES.join(', ')}; it applies as the column is read, or after the step or transform that makes the column; repeatable`,
    flag: {
      heading: 'Reading',
      value: 'COL=T',
      syntax: byColumn('lastIndexOf', '--dtype ids=int32'),
    },
    control: { label: 'Dtype', place: "a column's line", custom: true },
    namesColumns: true,
    outdates: ['detected'],
  }),
  detected: setting({
    schema: oneOrMore(z.string()).default([]),
    stage: 'read',
    help: 'the columns whose dtype was detected in a job that skipped rows; a value of another type in them stays a bad row, and is not converted to that dtype',
    namesColumns: true,
  }),
  timeUnits: setting({
    schema: byName(z.enum(TIME_UNITS)).default(() => new Map<string, TimeUnit>()),
    stage: 'read',
    help: 'the unit in which a column of dates, times or durations is read; the finest of any file by default',
    namesColumns: true,
  }),
  classNames: setting({
    schema: byName(z.array(z.string())).default(() => new Map<string, string[]>()),
    stage: 'read',
    help: "the classes of a column whose files name them, in the order of their ids; the first file's by default",
    namesColumns: true,
  }),
  verbatim: setting({
    schema: oneOrMore(z.string()).default([]),
    stage: 'read',
    help: 'keep these columns as they are written, without parsing them into lists, numbers, tensors or fields',
    flag: { heading: 'Reading', value: 'A,B', syntax: NAMES },
    control: { label: 'Keep cells verbatim', place: "a column's line", custom: true },
    namesColumns: true,
  }),
};

/** The settings that say how a table's text is read. They also serve for a table beside the sources. */
export const TABLE_SETTINGS = [
  'delimiter',
  'header',
  'quotes',
  'decimal',
  'missing',
  'names',
  'encoding',
] as const;
