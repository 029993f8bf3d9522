// A sheet is written out as delimited text, which the rules for tables then read.
import readWorkbook, { type Sheet } from 'read-excel-file/node';
import yauzl from 'yauzl';
import { DataError, reasonOf } from '../../base/errors.js';
import { MAX_ROW_BYTES } from '../../base/limits.js';
import { listed, quoted } from '../../base/wording.js';
import { FileBytes } from '../../system/file-bytes.js';
import { readTableText } from '../csv/csv.js';
import type { Chunk, Reading } from '../source.js';
import { readCopy } from '../unpack.js';

/** A cell breaks its lines with line feeds, so with this ending each "line" is a row of the sheet. */
const DIALECT = { delimiter: ',', quotes: true, lineEnd: '\r' } as const;
const ROWS_AT_ONCE = 2 ** 12;
/** Excel counts days from here, so a time of day alone falls on this date. */
const FIRST_DAY = '1899-12-30T';

type Rows = Sheet<string>['data'];

/** Excel stores 17 digits, such as 1.1000000000000001 for the 1.1 that was typed. */
function shortestNumber(stored: string): string {
  return /^-?\d+$/.test(stored) ? stored : String(Number(stored));
}

async function unpackedBytes(file: string): Promise<number> {
  let total = 0;
  for await (const { fileName, uncompressedSize } of (await yauzl.openPromise(file)).eachEntry())
    if (fileName.endsWith('.xml')) total += uncompressedSize;
  return total;
}

async function readSheets(file: string): Promise<Sheet<string>[]> {
  try {
    if ((await unpackedBytes(file)) <= MAX_ROW_BYTES)
      return await readWorkbook(file, { trim: false, parseNumber: shortestNumber });
  } catch (error) {
    throw new DataError(
      `${file} is damaged, or is no Excel workbook (${reasonOf(error)}). Save it again as .xlsx or as CSV.`,
    );
  }
  throw new DataError(
    `${file} is over the limit of ${MAX_ROW_BYTES / 2 ** 20} MiB for an unpacked workbook. Save its sheet as CSV.`,
  );
}

function chooseSheet(sheets: readonly Sheet<string>[], { file, config, job }: Reading): Rows {
  const namesOf = (own: readonly Sheet<string>[]): string =>
    listed(own.map(({ sheet }) => quoted(sheet)));
  const filled = sheets.filter(({ data }) => data.length > 0);
  const choices = (own: readonly Sheet<string>[]) =>
    own.slice(0, 4).map(({ sheet }) => ({ label: `Read ${quoted(sheet)}`, change: { sheet } }));
  if (config.sheet !== undefined) {
    const named = sheets.find(({ sheet }) => sheet === config.sheet);
    if (named) return named.data;
    throw new DataError(
      `${file.path} has no sheet ${quoted(config.sheet)}. Name one of ${namesOf(sheets)}.`,
      { fixes: choices(filled) },
    );
  }
  const [first, ...others] = filled;
  if (!first) job.notice(`${file.path} is empty.`);
  else if (others.length > 0)
    job.notice(
      {
        text: `${file.path}: read the sheet ${quoted(first.sheet)}, and left out ${namesOf(others)}. --sheet names another.`,
        fixes: choices(others),
      },
      'sheets',
    );
  return first?.data ?? [];
}

/** ISO 8601 without a zone. A day's fraction is inexact, so a whole second may arrive 1 ms early. */
function timeText(date: Date): string {
  const text = new Date(Number(date) + Number(date.getUTCMilliseconds() === 999)).toISOString();
  return text.replace(/(\.000)?Z$/, '');
}

async function* tableText(rows: Rows, { job }: Reading): AsyncGenerator<Buffer> {
  const columnsWithHours = new Set<number>();
  for (const row of rows)
    for (const [column, cell] of row.entries())
      if (cell instanceof Date && !timeText(cell).endsWith('T00:00:00'))
        columnsWithHours.add(column);
  const cellText = (cell: Rows[number][number], column: number): string => {
    if (!(cell instanceof Date))
      return cell === null ? '' : `"${String(cell).replaceAll('"', '""')}"`;
    const text = timeText(cell);
    if (text.startsWith(FIRST_DAY)) return text.slice(FIRST_DAY.length);
    return columnsWithHours.has(column) ? text : text.slice(0, text.indexOf('T'));
  };
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    const lines = rows.slice(start, start + ROWS_AT_ONCE).map((row) => row.map(cellText).join());
    yield Buffer.from(lines.join(DIALECT.lineEnd) + DIALECT.lineEnd);
    await job.pause();
  }
}

export async function* sheetChunks(reading: Reading): AsyncGenerator<Chunk> {
  const { file, config } = reading;
  const rows = chooseSheet(await readSheets(file.path), reading);
  const text = await FileBytes.holding(file.path, tableText(rows, reading));
  // A workbook's numbers have no decimal mark, whatever the other files have.
  const own = { ...reading, config: { ...config, decimal: undefined } };
  yield* readCopy(own, text, (copy) => readTableText(copy, DIALECT));
}
