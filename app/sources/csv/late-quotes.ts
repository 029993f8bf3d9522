// Whether a TSV's quotes enclose cells cannot be told before its first quote, which may come late.
import { CHUNK_BYTES, MAX_ROW_BYTES } from '../../base/limits.js';
import type { Reading } from '../source.js';
import { noticeBareQuotes, showsBareQuotes } from './dialect.js';
import { splitRows, type Dialect } from './rows.js';

/** Whether a cell starts with a quote. `text` must start with a row. */
export function opensQuote(text: Buffer | string): boolean {
  return text.indexOf('"') === 0 || ['\t"', '\n"', '\r"'].some((start) => text.includes(start));
}

/** Judges by all the rows from `start` on, so that every row of the file is read in one way. */
export async function quotesEncloseCells(
  reading: Reading,
  start: number,
  { delimiter, lineEnd }: Dialect,
): Promise<boolean> {
  const { bytes, job } = reading;
  const dialect = { delimiter, lineEnd, quotes: true };
  for (let [position, size] = [start, CHUNK_BYTES]; position < bytes.sizeBytes;) {
    job.checkStop();
    const read = await bytes.read(position, size);
    const whole = position + read.length >= bytes.sizeBytes;
    const lines = whole ? read : read.subarray(0, read.lastIndexOf(lineEnd) + 1);
    const rows = opensQuote(lines) ? splitRows(lines.toString('latin1'), dialect) : undefined;
    if (rows && showsBareQuotes(rows, whole)) {
      noticeBareQuotes(reading);
      return false;
    }
    // A row whose quote is still open is read again with the next block.
    const done = rows ? (rows.findLast(({ quoting }) => !quoting)?.end ?? 0) : lines.length;
    position += done;
    size = done > 0 ? CHUNK_BYTES : size * 2;
    if (size > MAX_ROW_BYTES) break;
  }
  return true;
}
