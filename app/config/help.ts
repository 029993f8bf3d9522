// A line for each setting, for --help and for the JSON Schema.
import { DTYPES } from '../columns/dtype.js';
import { FORMATS, STRATEGIES, type Settings } from './schema.js';

export const HELP: Record<keyof Settings, string> = {
  columns: 'read only these columns',
  dtype: `read a column as one of ${DTYPES.join(', ')}; repeatable`,
  shape:
    'the shape of a flat list, or with --dtype of raw bytes: ?x128, or @OTHER for a column that holds it',
  transform:
    'tokenize:PATH, vocab[:PATH], log-mel, audio[:RATE,mono], normalize or model:PATH; in place, repeatable',
  badRows: 'error (default), or skip: count and list the rows that cannot be read',
  format: `told from the content by default: ${FORMATS.join(', ')}`,
  delimiter: "a table's delimiter; tab for a tab",
  header: "whether a table's first row names the columns",
  decimal: "the decimal mark of a table's numbers: point (default) or comma",
  quotes: 'whether quotes in a table enclose cells',
  verbatim: 'keep these cells or bytes as they are: no lists, numbers or tensors',
  split: 'shares, as in train=0.9,test=0.1, or files, as in test=PATH; repeatable',
  splitByName: 'whether names such as train and test keep files apart; yes by default',
  group: 'columns that are cut and padded as one, or none; detected by default; repeatable',
  seed: 'for --split, --shuffle and the order of packs; 0 by default',
  engine: 'auto (default), native or tensorflow',
  device: 'auto (default), cpu or gpu:N',
  threads: 'how many to use; one for each core by default',
  strategy: `${STRATEGIES.join(', ')}; pad by default`,
  length: 'max (default), a number, a percentile such as p99, or 20x20 for two axes; repeatable',
  overflow: 'for a row that is too long: error (default), keep-start, keep-end, drop, split',
  padSide: 'right (default) or left',
  padValue: '0 or the empty string by default; repeatable',
  nulls: 'error (default), fill (and add COL_valid), or drop the row',
  buckets: 'choose the K widths that waste least; 8 by default',
  widths: 'use these widths, each inclusive',
  multipleOf: 'round every width up to a multiple of M',
  bucketBy:
    'by default, the axis that padding would waste most on; A,B makes buckets in two dimensions',
  output: 'the folder to write',
  overwrite: 'replace a folder that Hemline wrote',
  name: "the start of each shard's name; the source's by default",
  shardSize: 'a size such as 128MB (default), or a number of records',
  compression: 'none (default), gzip or zlib',
  sources: 'files, folders or globs of JSON, CSV, text, Parquet, Arrow, NumPy, TFRecord or audio',
  unpad: 'find the padding that the data already has, and strip it',
  unpadBy:
    'strip a column by mask:COL, length:COL, value:V or like:COL; left-length and left-value for the left side; repeatable',
  unpadValue:
    'the value that unpad-by may strip from a column; a row with another there is a bad row',
  stratify: 'give each share in --split the same mix of this column',
  keepTogether: 'rows that agree in this column go to the same share in --split',
  overlap:
    'with --overflow split, the items that each piece repeats of the one before; 0 by default',
  bucketCost:
    'what the widths minimize: cells (default), or attention, which grows with the square',
  maxSegments: 'the most sequences in one pack',
  store: 'padded (default), or compact: unpadded on disk, and padded by the loader',
  shuffle: 'write the records in a random order, which follows from --seed',
  label:
    'count what cuts and drops cost for each value of this column; one named label or class by default',
  maxRowsLost: 'fail if more rows than this are dropped or skipped',
  maxValuesLost: 'fail if more values than this are cut or dropped; a share holds for each column',
  maxPadding: 'fail if more cells than this are padding',
  axes: "each column's axes: a length, ragged or jagged",
  detected: 'after rows were skipped, the columns whose dtype was detected and not asked for',
  valid: 'the columns that get COL_valid even where they have no nulls',
  otherWidths: 'the width in each bucket of the axes that widths is not for',
  segmentSlots: 'how many values a column that does not vary has in each pack',
};
