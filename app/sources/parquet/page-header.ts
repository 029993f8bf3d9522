// A column of a row group is a run of pages, each of which starts with a header in Thrift.
import { crc32 } from 'node:zlib';
import type { ColumnMetaData } from 'hyparquet';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';

/** Enough for a page header with its statistics. */
export const HEADER_BYTES = 2 ** 16;
const RUNS_ENCODING = 3;

export interface PageHeader {
  /** Parquet's numbers for the type of page, and for the encoding of its values. */
  kind: number;
  encoding: number;
  /** Its values, nulls and empty lists. */
  count: number;
  /** Where its content lies in the bytes that the header was read from. It may end beyond them. */
  start: number;
  end: number;
  /** The size of its content, decompressed. */
  sizeBytes: number;
  isCompressed: boolean;
  /** In version 2 the content starts with these levels, which are never compressed. */
  repetitionBytes: number;
  definitionBytes: number;
  /** Whether its repetition levels and its definition levels are runs, as in all but very old files. */
  hasRuns: [boolean, boolean];
  crc?: number;
}

type Fields = Record<`field_${number}`, number | undefined>;

export function bytesOfColumn(column: ColumnMetaData): [start: number, end: number] {
  const start = Number(column.dictionary_page_offset || column.data_page_offset);
  return [start, start + Number(column.total_compressed_size)];
}

/** It throws if the header does not end within `bytes`. */
export function readPageHeader(bytes: Buffer, offset: number): PageHeader {
  const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset };
  const page = deserializeTCompactProtocol(reader);
  const { field_1: kind = -1, field_2: size = -1, field_3: stored, field_4: crc }: Fields = page;
  if (!(stored! >= 0)) throw new Error('a page has no size');
  const [first, dictionary, second] = [page.field_5, page.field_7, page.field_8] as (
    Fields | undefined
  )[];
  return {
    kind,
    encoding: (first ?? dictionary)?.field_2 ?? second?.field_4 ?? -1,
    count: (first ?? dictionary ?? second)?.field_1 ?? -1,
    start: reader.offset,
    end: reader.offset + stored!,
    sizeBytes: size,
    isCompressed: Boolean(second?.field_7 ?? true),
    repetitionBytes: second?.field_6 ?? 0,
    definitionBytes: second?.field_5 ?? 0,
    hasRuns: [!first || first.field_4 === RUNS_ENCODING, !first || first.field_3 === RUNS_ENCODING],
    crc,
  };
}

/** Spark, and pyarrow on request, give each page a checksum. `position` is the header's in the file. */
export function checkPage({ crc }: PageHeader, content: Buffer, position: number): void {
  if (crc !== undefined && crc32(content) !== crc >>> 0)
    throw new Error(`the checksum of the page at byte offset ${position} is wrong`);
}
