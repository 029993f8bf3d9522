import { isUtf8 } from 'node:buffer';
import { DataError } from '../../base/errors.js';
import { CHUNK_BYTES } from '../../base/limits.js';
import { quoted } from '../../base/wording.js';
import { isText } from '../../columns/dtype.js';
import { LATEST_EDITION } from '../../config/values.js';
import { countLines, type FileBytes, type TextPosition } from '../../system/file-bytes.js';
import { native, type Hint, type RowFault } from '../../system/native.js';
import type { Chunk, Reading, SourceKind } from '../source.js';
import { looksLikeTable } from './dialect.js';
import { opensQuote, quotesEncloseCells } from './late-quotes.js';
import { findCsvLayout, type CsvLayout } from './layout.js';
import { RowShapes } from './row-shape.js';
import {
  hasDecimalComma,
  isBlank,
  joinsWholeLines,
  looksNumeric,
  splitRows,
  type CsvRow,
} from './rows.js';

function checkEncoding(file: string, text: Buffer, firstLine: number): void {
  const isSound = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.includes(0);
  if (isSound(text)) return;
  const lines = text.toString('latin1').split('\n');
  const line = firstLine + lines.findIndex((row) => !isSound(Buffer.from(row, 'latin1')));
  throw new DataError(
    `${file} line ${line}: this is not UTF-8 text, or holds a zero byte. Save the file as UTF-8.`,
  );
}

/** A line of values, written as the list cell that it stands for. */
function asListCell(cells: readonly string[]): string {
  const items = cells
    .slice(0, cells.findLastIndex((cell) => cell !== '') + 1)
    .map((cell) => (cell === '' ? 'None' : looksNumeric(cell) ? cell : JSON.stringify(cell)));
  return `[${items.join(',')}]`;
}

/** Returns `cells` (row-major) with decimal commas changed to points in the numeric columns. */
function withPoints(
  cells: readonly string[],
  names: readonly string[],
  hints: readonly Hint[],
  placeOf: (row: number) => string,
): string[] {
  const result = [...cells];
  for (const [column, name] of names.entries()) {
    const { plain, verbatim, dtype } = hints.find((hint) => hint.name === name) ?? {};
    const own = cells.filter((_, at) => at % names.length === column);
    const isNumber = (cell: string): boolean =>
      cell.trim() === '' || hasDecimalComma(cell) || looksNumeric(cell);
    if (dtype ? isText(dtype) : plain || verbatim || !own.every(isNumber)) continue;
    for (const [row, cell] of own.entries()) {
      if (cell.includes('.') && looksNumeric(cell))
        throw new DataError(
          `${placeOf(row)}: ${quoted(name)} holds ${cell}, whose point may separate thousands, since decimals have commas. Save the numbers without it, or leave out --decimal.`,
        );
      if (hasDecimalComma(cell)) result[row * names.length + column] = cell.replace(',', '.');
    }
  }
  return result;
}

function readRows(
  bytes: FileBytes,
  from: TextPosition,
  layout: CsvLayout,
): Promise<{ text: Buffer; rows: CsvRow[] }> {
  /**
   * The bytes already scanned without finding a whole row, because a quote is still open. Parsing
   * again is pointless until another quote follows them.
   */
  let inQuote = 0;
  return bytes.readWhole(from, CHUNK_BYTES, (text, last) => {
    if (inQuote > 0 && !last && !text.includes(34, inQuote)) return undefined;
    const lines = last ? text : text.subarray(0, text.lastIndexOf(layout.lineEnd) + 1);
    const rows = splitRows(lines.toString('latin1'), layout);
    if (!last && rows.at(-1)?.quoting === 'open') rows.pop();
    inQuote = lines.length;
    return rows.length > 0 ? { text: text.subarray(0, rows.at(-1)!.end), rows } : undefined;
  });
}

/** The next rows. At a TSV's first quote, it settles what quotes mean in `layout`. */
async function readRowsAt(
  reading: Reading,
  from: TextPosition,
  layout: CsvLayout,
): ReturnType<typeof readRows> {
  if (layout.awaitsQuote) {
    const plain = await readRows(reading.bytes, from, { ...layout, quotes: false });
    if (!opensQuote(plain.text)) return plain;
    layout.awaitsQuote = false;
    layout.quotes = await quotesEncloseCells(reading, from.position, layout);
  }
  return readRows(reading.bytes, from, layout);
}

async function* read(reading: Reading): AsyncGenerator<Chunk> {
  const { file, bytes, config } = reading;
  const layout = await findCsvLayout(reading);
  if (!layout) return;
  checkEncoding(file.path, await bytes.read(0, layout.start.position), 1);
  const { names, kept, sequences, delimiter } = layout;
  const keptNames = kept.map((column) => names[column]!);
  const lineEnd = layout.lineEnd.charCodeAt(0);
  const shapes = new RowShapes(layout);

  for (let { position, line } = layout.start; position < bytes.sizeBytes;) {
    const { text, rows } = await readRowsAt(reading, { position, line }, layout);
    checkEncoding(file.path, text, line);
    const cells: string[] = [];
    const lines: number[] = [];
    const faults: RowFault[] = [];
    let start = 0;
    for (const row of rows) {
      const joined =
        delimiter === '\t' && config.quotes === undefined && joinsWholeLines(row, delimiter);
      // Row boundaries are unknown after a broken quote, so this cannot be skipped as a bad row.
      if (row.quoting || joined) {
        throw new DataError(
          `${file.path} line ${line}: a cell opens with a quote that does not close where the ` +
            'cell ends. Correct it or, if quotes are plain text in this file, pass --quotes no.',
          { fixes: [{ label: 'Take quotes as text', change: { quotes: false } }] },
        );
      }
      // In a table of one column, pandas writes a missing value as "".
      if (isBlank(row) && !(names.length === 1 && text[start] === 34)) {
        if (row.cells.length > 1 || names.length === 1) shapes.empty.add(line);
      } else if (!shapes.repeatsHeader(row, line)) {
        const fits = sequences || shapes.fits(row, line, text[row.end - 1] === lineEnd);
        if (!fits) {
          faults.push({
            kind: 'cells',
            row: lines.length,
            found: `${row.cells.length}`,
            expected: `${names.length}`,
          });
        }
        if (sequences)
          cells.push(
            asListCell(
              config.decimal === 'comma'
                ? row.cells.map((cell) => (hasDecimalComma(cell) ? cell.replace(',', '.') : cell))
                : row.cells,
            ),
          );
        else for (const column of kept) cells.push((fits && row.cells[column]) || '');
        lines.push(line);
      }
      line += countLines(text, start, row.end, lineEnd);
      start = row.end;
    }
    position += text.length;
    bytes.release(text);
    if (lines.length === 0) continue;
    const placeOf = (row: number): string => `${file.path} line ${lines[row]}`;
    yield {
      rows: lines.length,
      origin: { file: file.path, lines: Float64Array.from(lines) },
      readBytes: position,
      hasAllColumns: true,
      freshValues: true,
      async parse(options) {
        const skippedRows = Int32Array.from([
          ...(options.skippedRows ?? []),
          ...faults.map(({ row }) => row),
        ]);
        // If the pipeline declares a scalar string column, an empty cell or `[1]` is a string too.
        const hints = options.hints.map((hint) =>
          hint.dtype === 'string' && config.axes?.get(hint.name)?.length === 0
            ? { ...hint, plain: true, verbatim: hint.verbatim || !hint.keepsKind }
            : hint,
        );
        const typed =
          config.decimal === 'comma' ? withPoints(cells, keptNames, hints, placeOf) : cells;
        const parsed = await native().parseCells(
          Buffer.from(`${typed.join('\0')}\0`, 'latin1'),
          { ...options, hints, skippedRows },
          keptNames,
        );
        return { ...parsed, faults: [...faults, ...parsed.faults] };
      },
    };
  }
  shapes.notice(reading);
}

export const csv: SourceKind = {
  formats: ['csv', 'tsv', 'csv-lists'],
  detect(head, path, edition = LATEST_EDITION) {
    if (/\.(csv|tsv|tab)$/i.test(path)) return true;
    return !head.includes(0) && looksLikeTable(head.toString('latin1', 0, 2 ** 16), edition);
  },
  read,
};
