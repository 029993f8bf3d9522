// Splits delimited text into strings, for judging a table's layout and its unusual rows. The text is
// latin1, a character for each byte: the delimiters are ASCII, so UTF-8 passes through whole.
import { native, type Dialect } from '../../system/native.js';

export type { Dialect };

export interface CsvRow {
  cells: string[];
  /** The offset of the next row. */
  end: number;
  /** `open`: a quote is never closed. `broken`: text follows a closing quote in the same cell. */
  quoting?: 'open' | 'broken';
}

const QUOTINGS = [undefined, 'open', 'broken'] as const;

export function splitRows(text: string, dialect: Dialect): CsvRow[] {
  const split = native().splitTableRows(Buffer.from(text, 'latin1'), dialect);
  const [joined, { offsets }] = [split.cells.toString('latin1'), split];
  const rows: CsvRow[] = [];
  for (let at = 0, cell = 0; at < split.rows.length; at += 3) {
    const cells: string[] = [];
    while (cells.length < split.rows[at]!) cells.push(joined.slice(offsets[cell], offsets[++cell]));
    rows.push({ cells, end: split.rows[at + 1]!, quoting: QUOTINGS[split.rows[at + 2]!] });
  }
  return rows;
}

/** The rows with `missing` cells that hide no column's type: NaN among numbers, and otherwise empty. */
export function withoutMissing(rows: CsvRow[], missing: readonly string[] = []): CsvRow[] {
  if (missing.length === 0) return rows;
  const numeric = new Set(
    rows.flatMap(({ cells }) => [...cells.keys()].filter((column) => looksNumeric(cells[column]!))),
  );
  const standIn = (cell: string, column: number): string => {
    if (!missing.includes(decodeCell(cell).trim())) return cell;
    return numeric.has(column) ? 'NaN' : '';
  };
  return rows.map((row) => ({ ...row, cells: row.cells.map(standIn) }));
}

export function isBlank({ cells }: CsvRow): boolean {
  return cells.every((cell) => /^[ \t]*$/.test(cell));
}

/** Whether quoting joined lines that would each be a whole row without it. */
export function joinsWholeLines({ cells }: CsvRow, delimiter: string): boolean {
  if (cells.length < 2 || !cells.some((cell) => cell.includes('\n'))) return false;
  const lines = cells.join(delimiter).split('\n');
  return lines.every((line) => line.split(delimiter).length === cells.length);
}

/** Whether the row has the cells of `header`. Joined files may each start with a byte-order mark. */
export function isCopyOf(header: readonly string[], { cells }: CsvRow): boolean {
  if (cells.length !== header.length || (cells.length > 1 && cells[1] !== header[1])) return false;
  const first = cells[0]!.replace(/^\xef\xbb\xbf(?:"(.*)"$)?/s, '$1');
  return header.every((name, column) => name === (column === 0 ? first : cells[column]));
}

export function decodeCell(cell: string): string {
  return Buffer.from(cell, 'latin1').toString();
}

export function looksNumeric(cell: string): boolean {
  return /^\s*-?(\d+\.?\d*(e[-+]?\d+)?|\.\d+|nan|inf)\s*$/i.test(cell);
}

export function hasDecimalComma(cell: string): boolean {
  return /^\s*-?\d+,\d+(e[-+]?\d+)?\s*$/i.test(cell);
}

export function kindOf(cell: string): 'empty' | 'number' | 'list' | 'text' {
  if (cell.trim() === '') return 'empty';
  if (looksNumeric(cell) || hasDecimalComma(cell)) return 'number';
  return /^\s*\[\s*([-\d['"\]]|np\.)/.test(cell) ? 'list' : 'text';
}

/** Whether some cell is a number or a list. */
export function hasTypedCell({ cells }: CsvRow): boolean {
  return cells.some((cell) => ['number', 'list'].includes(kindOf(cell)));
}
