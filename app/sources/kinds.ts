import { DataError } from '../base/errors.js';
import { isCompressed, unzipHead } from '../folder/record-blocks.js';
import { imageFormat } from '../media/image-format.js';
import { arrow } from './arrow/arrow.js';
import { clip } from './audio/clip.js';
import { conll } from './conll/conll.js';
import { csv } from './csv/csv.js';
import { fasta } from './fasta/fasta.js';
import { json } from './json/json.js';
import { numpy } from './numpy/numpy.js';
import { parquet } from './parquet/parquet.js';
import type { Reading, SourceKind } from './source.js';
import { text } from './text/text.js';
import { tfrecord } from './tfrecord/tfrecord.js';
import { decoded, gunzipped, isGzip, literalAt, python, readCopy } from './unpack.js';
import { xlsx } from './xlsx/xlsx.js';

const BINARY_KINDS: readonly SourceKind[] = [parquet, tfrecord, arrow, numpy, xlsx, clip];
const TEXT_KINDS: readonly SourceKind[] = [conll, python, json, fasta, csv, text];

/** Files that people mistake for a source, by their first bytes. */
const OTHER_FILES: [start: RegExp, what: string][] = [
  // oxlint-disable-next-line no-control-regex
  [
    /^(\xff\xfe|\xfe\xff|([^\0]\0){4})/,
    'is UTF-16 text. Save it as UTF-8, or pass --encoding utf-16.',
  ],
  // oxlint-disable-next-line no-control-regex
  [/^PARE[^]*\0/, 'is an encrypted Parquet file. Export it without encryption.'],
  // oxlint-disable-next-line no-control-regex
  [/^FEA1\0/, 'is a Feather file of version 1. Save it again as version 2, or as Parquet.'],
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer, not the data. Run git lfs pull.'],
  [
    /^\s*<(!doctype|html|\?xml)/i,
    'is a web page or XML, perhaps from a failed download. Fetch the data again.',
  ],
  [
    // oxlint-disable-next-line no-control-regex
    /^PK\x03\x04/,
    'is a zip archive or a spreadsheet other than .xlsx. Unpack it, or save it as CSV.',
  ],
  [
    // oxlint-disable-next-line no-control-regex
    /^\xd0\xcf\x11\xe0/,
    'is an old or encrypted Office file, such as .xls. Save it as .xlsx without a password, or as CSV.',
  ],
  [
    // oxlint-disable-next-line no-control-regex
    /^\x80[\x02-\x05]/,
    "is a pickle, which could run code. Load it in Python, and save it as the manual's recipes do.",
  ],
  [
    /^(OggS|....ftyp|FORM....AIF)/s,
    'is audio or video in a format that Hemline does not read. Convert it to WAV or FLAC.',
  ],
];

function describeOther(head: Buffer): string | undefined {
  if (isCompressed(head) && unzipHead(head))
    return 'is compressed, and is neither text nor a TFRecord. Unpack it first.';
  if (imageFormat(head))
    return 'is an image, though its name does not say so. Pass --format images.';
  const start = head.toString('latin1', 0, 256);
  return OTHER_FILES.find(([pattern]) => pattern.test(start))?.[1];
}

const gzippedText: Pick<SourceKind, 'read'> = {
  async *read(reading) {
    const copy = await gunzipped(reading);
    if (copy.sizeBytes === 0) reading.job.notice(`${copy.path} is empty.`);
    yield* readCopy(reading, copy, (own) => chooseKind(own).read(own));
  },
};

const encodedText: Pick<SourceKind, 'read'> = {
  async *read(reading) {
    const copy = await decoded(reading, reading.config.encoding!);
    const config = { ...reading.config, encoding: undefined };
    yield* readCopy({ ...reading, config }, copy, (own) => chooseKind(own).read(own));
  },
};

/** Says so where a setting for tables can have no effect on a file. */
function noticeTableSettings({ file, config, job }: Reading, kind: SourceKind): void {
  const unused = (['missing', 'names', 'sheet'] as const).filter(
    (key) =>
      config[key] !== undefined &&
      kind !== xlsx &&
      (kind !== csv || key === 'sheet') &&
      (kind !== conll || key !== 'names'),
  );
  for (const key of unused)
    job.notice(
      `--${key} has no effect on ${file.path}, which is no ${key === 'sheet' ? 'workbook' : 'CSV file or workbook'}.`,
      `unused ${key}`,
    );
}

/** A .txt file that starts with a bracket may be prose, so its start must parse as a literal. */
function mayBeJson(head: Buffer, name: string): boolean {
  return !/\.(txt|text)$/i.test(name) || literalAt(head) !== undefined;
}

export function chooseKind(reading: Reading): Pick<SourceKind, 'read'> {
  const { file, config } = reading;
  const { head } = reading.bytes;
  // `tfds` and `hemline` only say how to read TFRecord shards, and do not restrict other files.
  const format =
    config.format === 'tfds' || config.format === 'hemline' ? undefined : config.format;
  const name = file.path.replace(/\.gz$/i, '');
  const isNamed = (kind: SourceKind): boolean => !format || kind.formats.includes(format);
  const binary = BINARY_KINDS.find((kind) => kind.detect(head, file.path));
  const chosen = (kind: SourceKind): SourceKind => (noticeTableSettings(reading, kind), kind);
  if (binary && isNamed(binary)) return chosen(binary);
  if (!binary && isGzip(head) && (config.encoding || !unzipHead(head)?.includes(0)))
    return gzippedText;
  if (!binary && config.encoding) return encodedText;
  const other = binary ? undefined : describeOther(head);
  const isTable =
    config.names !== undefined &&
    !/\.(jsonl?|ndjson)$/i.test(name) &&
    !conll.detect(head, name, config.edition);
  const found = TEXT_KINDS.find((kind) => {
    if (format || isTable) return format ? isNamed(kind) : kind === csv;
    return kind.detect(head, name, config.edition) && (kind !== json || mayBeJson(head, name));
  });
  if (found && !binary && !other) return chosen(found);
  const unknown = format
    ? `does not start like ${format}. Leave out the format, or name another.`
    : 'is neither text nor of a format that Hemline reads. Export it as JSON Lines or Parquet.';
  const fixes =
    format && !other ? [{ label: 'Detect the format', change: { format: undefined } }] : [];
  throw new DataError(`${file.path} ${other ?? unknown}`, { fixes });
}
