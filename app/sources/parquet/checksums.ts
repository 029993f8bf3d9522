// DuckDB does not look at the checksums of pages, so they are checked beside it.
import type { ColumnMetaData, RowGroup } from 'hyparquet';
import type { FileBytes } from '../../system/file-bytes.js';
import { bytesOfColumn, checkPage, HEADER_BYTES, readPageHeader } from './page-header.js';

async function checkColumn(bytes: FileBytes, column: ColumnMetaData): Promise<void> {
  const [start, end] = bytesOfColumn(column);
  for (let position = start; position < end;) {
    const page = readPageHeader(
      await bytes.read(position, Math.min(HEADER_BYTES, end - position)),
      0,
    );
    if (page.crc === undefined) return;
    checkPage(page, await bytes.read(position + page.start, page.end - page.start), position);
    position += page.end;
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
