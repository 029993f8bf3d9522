import { statSync } from 'node:fs';
import { FileBytes } from '../../system/file-bytes.js';

/** Whether a table is, or may be, a list of the files of these names. It then leads to them by itself. */
export async function namesAny(table: string, names: ReadonlySet<string>): Promise<boolean> {
  const bytes = await FileBytes.open(table, statSync(table).size);
  bytes.close();
  if (bytes.head.includes(0)) return true;
  return bytes.head
    .toString()
    .split(/[\t\r\n"',;|/\\]+/)
    .some((word) => names.has(word));
}
