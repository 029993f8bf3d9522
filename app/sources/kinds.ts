import { DataError } from '../errors.js';
import { csv } from './csv.js';
import { json } from './json.js';
import { parquet } from './parquet.js';
import { isCompressed, unzipHead } from './record-blocks.js';
import type { Reading, SourceKind } from './source.js';
import { tfrecord } from './tfrecord.js';

export const BINARY_KINDS: readonly SourceKind[] = [parquet, tfrecord];
const TEXT_KINDS: readonly SourceKind[] = [json, csv];

const EXPORT = 'Export it as JSON Lines, JSON, CSV, Parquet or TFRecord.';

/** Files that people mistake for a source, by their first bytes. */
const OTHER_FILES: [start: RegExp, what: string][] = [
  // oxlint-disable-next-line no-control-regex
  [/^(\xff\xfe|\xfe\xff|([^\0]\0){4})/, 'is UTF-16 text. Save it as UTF-8.'],
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer, not the data. Run git lfs pull.'],
  [
    /^\s*<(!doctype|html|\?xml)/i,
    'is a web page or XML, perhaps from a failed download. Fetch the data again.',
  ],
  [/^\x93NUMPY/, `is a NumPy array, which Hemline does not read. ${EXPORT}`],
  // oxlint-disable-next-line no-control-regex
  [/^PK\x03\x04/, `is a zip archive, a spreadsheet or an .npz file. ${EXPORT}`],
  [/^(ARROW1|\xff{4})/, `is an Arrow file, which Hemline does not read. ${EXPORT}`],
  [/^(RIFF....WAVE|fLaC\0)/s, 'is audio, which Hemline does not read.'],
];

function describeOther(head: Buffer): string | undefined {
  if (isCompressed(head) && unzipHead(head))
    return 'is compressed, and is no TFRecord. Unpack it first.';
  const start = head.toString('latin1', 0, 256);
  return OTHER_FILES.find(([pattern]) => pattern.test(start))?.[1];
}

export function chooseKind({ file, bytes: { head }, config: { format } }: Reading): SourceKind {
  const isNamed = (kind: SourceKind): boolean => !format || kind.formats.includes(format);
  const binary = BINARY_KINDS.find((kind) => kind.detect(head, file.path));
  if (binary && isNamed(binary)) return binary;
  const other = binary ? undefined : describeOther(head);
  const text = TEXT_KINDS.find((kind) => (format ? isNamed(kind) : kind.detect(head, file.path)));
  if (text && !binary && !other) return text;
  const unknown = format
    ? `does not start like ${format}. Leave out the format, or name another.`
    : 'does not start like JSON, a table, Parquet or a TFRecord. If it is text, name its --format.';
  const fixes =
    format && !other ? [{ label: 'Detect the format', change: { format: undefined } }] : [];
  throw new DataError(`${file.path} ${other ?? unknown}`, { fixes });
}
