// Spark, and pyarrow on request, give each page a checksum. DuckDB does not look at them.
import { crc32 } from 'node:zlib';
import type { ColumnMetaData, RowGroup } from 'hyparquet';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import type { FileBytes } from '../../system/file-bytes.js';

/** Enough for a page header with its statistics. */
const HEADER_BYTES = 2 ** 16;

async function checkColumn(bytes: FileBytes, column: ColumnMetaData): Promise<void> {
  const start = Number(column.dictionary_page_offset || column.data_page_offset);
  const end = start + Number(column.total_compressed_size);
  for (let position = start; position < end;) {
    const head = await bytes.read(position, Math.min(HEADER_BYTES, end - position));
    const reader = { view: new DataView(head.buffer, head.byteOffset, head.length), offset: 0 };
    // PageHeader's compressed_page_size and crc.
    const { field_3: size, field_4: crc } = deserializeTCompactProtocol(reader) as {
      field_3: number;
      field_4?: number;
    };
    if (crc === undefined) return;
    if (!(size >= 0) || crc32(await bytes.read(position + reader.offset, size)) !== crc >>> 0) {
      throw new Error(`the checksum of the page at byte offset ${position} is wrong`);
    }
    position += reader.offset + size;
  }
}

/** Returns a function that checks the row groups that hold the first `rows`, each only once. */
export function pageChecker(
  bytes: FileBytes,
  groups: readonly RowGroup[],
): (rows: number) => Promise<void> {
  let [next, checkedRows] = [0, 0];
  return async (rows) => {
    for (; checkedRows < rows && next < groups.length; next++) {
      for (const { meta_data: column } of groups[next]!.columns)
        if (column) await checkColumn(bytes, column);
      checkedRows += Number(groups[next]!.num_rows);
    }
  };
}
