// What each setting means, for --help, the JSON Schema and docs/reference.md. The choices and the
// defaults that the schema holds are taken from it, and are not written here.
import * as z from 'zod';
import { DTYPES } from '../columns/dtype.js';
import { configSchema, type Settings } from './schema.js';

export const HELP: Record<keyof Settings, string> = {
  sources: 'files, folders or globs of JSON, CSV, text, Parquet, Arrow, NumPy, TFRecord or audio',
  columns: 'read only these columns',
  dtype: `read a column as one of ${DTYPES.join(', ')}; repeatable`,
  shape:
    'the shape of a flat list, or with --dtype of raw bytes: ?x128, or @OTHER for a column that holds it; repeatable',
  unpad: 'find the padding that the data already has, and strip it',
  unpadBy:
    'strip a column by mask:COL, length:COL, value:V or like:COL; left-length and left-value for the left side; repeatable',
  transform:
    'replace a column by tokenize:PATH, vocab[:PATH], log-mel, audio[:RATE,mono], normalize or model:PATH; repeat it for several, which run in order',
  badRows: 'for a row that cannot be read; skip counts and lists it',
  format: 'told from the content by default',
  delimiter: "a table's delimiter; tab for a tab; detected by default",
  header: "whether a table's first row names the columns; detected by default",
  quotes: 'whether quotes in a table enclose cells; detected by default',
  decimal: "the decimal mark of a table's numbers; point by default",
  verbatim: 'keep these cells or bytes as they are: no lists, numbers or tensors',
  split: 'shares, as in train=0.9,test=0.1, or files, as in test=PATH; repeatable',
  splitByName: 'whether names such as train and test keep files apart',
  stratify: 'give each share in --split the same mix of this column, to within a row',
  keepTogether:
    "rows that agree in this column go to the same share in --split, so the shares' sizes are approximate",
  group:
    'columns that are cut and padded as one; detected by default, but given groups are the only ones, and none parts them all; repeatable',
  seed: 'for --split, --shuffle and the order of packs',
  engine: 'what lays the batches out; each writes the same bytes',
  device: "the tensorflow engine's device: auto, cpu or gpu:N",
  threads: 'how many to use; one for each core by default',

  strategy: 'the layout; pad by default, unless a setting of buckets or packs is given',
  length:
    "of each column's first varying axis: max (default), a number or a percentile such as p99; 20x20 for two axes; COL=L for one column and its group; repeatable",
  overflow:
    'for a row that is too long; error by default, keep-start after a percentile, and split after --overlap',
  overlap: 'the items that each piece of a split row repeats of the one before',
  padSide: 'where the padding goes',
  padValue:
    '0 or the empty string by default; a bare number pads the numeric columns, and a bare word the strings; repeatable',
  nulls:
    'fill empties a null list, gives a null value the pad value and adds COL_valid; drop drops the row',
  buckets: 'choose the K widths that waste least; 8 by default',
  widths: 'use these widths, each inclusive',
  multipleOf: 'round every width up to a multiple of M; a number for --length still cuts there',
  bucketBy:
    'by default, the axis that padding would waste most on; axes count from 0; A,B makes buckets in two dimensions',
  bucketCost: 'what the widths minimize; attention grows with the square of a width',
  maxSegments: 'the most sequences in one pack',
  store: 'compact keeps the padding off the disk, and the loader adds it',
  shuffle: 'write each split and bucket in a random order, which follows from --seed',

  label:
    'count what cuts and drops cost for each value of this column; one named label or class by default',
  maxRowsLost: 'fail if more rows than this are dropped, or skipped as unreadable',
  maxValuesLost:
    'fail if more values than this are cut or dropped; a count is of all columns, and a share holds for each',
  maxPadding: 'fail if more cells than this are padding, in the columns that vary',

  output: 'the folder to write',
  overwrite: 'replace a folder that Hemline wrote',
  name: "the start of each shard's name; the source's by default",
  shardSize: 'a size before compression, or a number of records',
  compression: 'of the shards',

  axes: "each column's axes: a length, ragged or jagged",
  detected:
    'after rows were skipped, the columns whose dtype was detected and not asked for; a string among their numbers, or the like, is then still a bad row and is not converted',
  valid: 'the columns that get COL_valid even where they have no nulls',
  otherWidths:
    'the width in each bucket of the axes that are not bucketed; a row that is too long for its bucket moves to the next that holds it, and overflows if none does',
  segmentSlots:
    'under pack, the slots of each column that does not vary, and so the most sequences in a pack',
  unpadValue:
    'the one value that unpad-by may strip from a column; a row with another there is a bad row',
};

/** A setting's choices and its default, where the schema has them. */
export function valuesOf(key: keyof Settings): { choices?: string[]; usual?: string } {
  const setting: z.ZodType = configSchema.shape[key];
  const hasDefault = setting instanceof z.ZodDefault || setting instanceof z.ZodPrefault;
  const inner = hasDefault || setting instanceof z.ZodOptional ? setting.unwrap() : setting;
  const usual = hasDefault ? setting.def.defaultValue : undefined;
  return {
    ...(inner instanceof z.ZodEnum && { choices: inner.options.map(String) }),
    ...((typeof usual === 'string' || typeof usual === 'number') && { usual: String(usual) }),
    ...(usual === true && { usual: 'yes' }),
  };
}

/** The line of --help. */
export function helpLine(key: keyof Settings): string {
  const { choices, usual } = valuesOf(key);
  const facts = [choices?.join(', '), usual && `default ${usual}`].filter(Boolean);
  return facts.length > 0 ? `${HELP[key]} (${facts.join('; ')})` : HELP[key];
}
