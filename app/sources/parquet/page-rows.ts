// Reads ordinary Parquet a page at a time. DuckDB reads every kind of Parquet, but it is slow to start
// and to open each file, and it gives 2,048 rows at a time however large they are.
import type { ColumnMetaData, RowGroup } from 'hyparquet';
import { CHUNK_BYTES, CHUNK_ROWS } from '../../base/limits.js';
import type { FileBytes } from '../../system/file-bytes.js';
import { ColumnReader, DECOMPRESSORS } from './column-reader.js';
import { typeOfLeaf } from './leaf-types.js';
import { bytesIn, isWorthReadingAhead, sideBySide, type Fetched } from './ranges.js';
import type { Leaf } from './schema.js';

const ENCODINGS = ['PLAIN', 'PLAIN_DICTIONARY', 'RLE', 'RLE_DICTIONARY', 'BIT_PACKED'];
/** Each column of each chunk costs some microseconds, so a wide table has larger chunks. */
const LEAST_COLUMN_BYTES = 2 ** 13;
/** DuckDB is quicker with gzip and zstd, so it gets such files unless they are small or their rows large. */
const [SMALL_FILE_BYTES, LARGE_ROW_BYTES] = [2 ** 20, 2 ** 14];

function columnsOf({ columns }: RowGroup, leaves: readonly Leaf[]): ColumnMetaData[] {
  return leaves.map(({ index }) => columns[index]!.meta_data!);
}

/** Whether the footer shows nothing that keeps `leaves` from being read by their pages. */
export function suitsPages(groups: readonly RowGroup[], leaves: readonly Leaf[]): boolean {
  const isOrdinary = ({ columns }: RowGroup, { index, element }: Leaf): boolean => {
    const { meta_data: column, file_path: elsewhere } = columns[index] ?? {};
    if (!column || elsewhere || column.type !== element.type) return false;
    return column.encodings?.every((encoding) => ENCODINGS.includes(encoding));
  };
  const areOrdinary = leaves.every(
    (leaf) => typeOfLeaf(leaf) && groups.every((group) => isOrdinary(group, leaf)),
  );
  if (!areOrdinary || leaves.length === 0) return false;
  const columns = groups.flatMap((group) => columnsOf(group, leaves));
  const rows = groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  const takesAnyCodec =
    bytesIn(columns) < SMALL_FILE_BYTES || bytesIn(columns) > rows * LARGE_ROW_BYTES;
  return columns.every(
    ({ codec }) =>
      codec === 'UNCOMPRESSED' || codec === 'SNAPPY' || (takesAnyCodec && codec in DECOMPRESSORS),
  );
}

async function* rowsOfGroup(
  bytes: FileBytes,
  group: RowGroup,
  leaves: readonly Leaf[],
): AsyncGenerator<Fetched> {
  const stored = columnsOf(group, leaves);
  const wantedBytes = Math.max(CHUNK_BYTES, Math.min(leaves.length, 1000) * LEAST_COLUMN_BYTES);
  // With shares by their sizes, the columns hold about as many rows as each other.
  const scale = wantedBytes / Math.max(1, bytesIn(stored));
  const shares = stored.map((column) => bytesIn([column]) * scale);
  const readers = leaves.map((leaf, at) => new ColumnReader(bytes, leaf, stored[at]!));
  try {
    for (let left = Number(group.num_rows); left > 0;) {
      for (const [at, reader] of readers.entries()) await reader.fill(shares[at]!);
      const rowBytes = readers.reduce((sum, { held }) => sum + held.sizeBytes / held.rows, 0);
      const rows = Math.min(
        CHUNK_ROWS,
        Math.ceil((2 * wantedBytes) / rowBytes),
        ...readers.map((reader) => reader.wholeRows),
      );
      left -= rows;
      const columns = rows > 0 ? readers.map((reader) => reader.take(rows)) : [];
      const isAtEnd = readers.every(({ isDecoded, held }) => isDecoded && held.rows === 0);
      if (!(rows > 0) || (left <= 0 && (left < 0 || !isAtEnd)))
        throw new Error('a row group has not as many rows as it states');
      const sizeBytes = columns.reduce((sum, { values }) => sum + values.data.length, 0);
      yield { rows, columns, sizeBytes };
    }
  } finally {
    for (const reader of readers) reader.close();
  }
}

/** It throws at the first page that it cannot read. */
export async function* pageRows(
  bytes: FileBytes,
  groups: readonly RowGroup[],
  leaves: readonly Leaf[],
  threads: number,
): AsyncGenerator<Fetched> {
  const streams = groups.map((group) => rowsOfGroup(bytes, group, leaves));
  const readsAhead = groups.every((group) => isWorthReadingAhead(columnsOf(group, leaves)));
  if (readsAhead && groups.length > 1) yield* sideBySide(streams, threads);
  else for (const stream of streams) yield* stream;
}
