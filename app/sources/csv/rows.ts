// Splits delimited text into strings. The text is latin1, a character for each byte: the
// delimiters are ASCII, so UTF-8 passes through whole and is never decoded on its way to a shard.
import { createRequire } from 'node:module';
import type Papa from 'papaparse';

export interface Dialect {
  delimiter: string;
  quotes: boolean;
  lineEnd: '\n' | '\r';
  /** A space follows each delimiter, and is no part of the cell. */
  isSpaced?: boolean;
  /** Any run of spaces parts two cells, so no cell is empty. */
  isAligned?: boolean;
}

export interface CsvRow {
  cells: string[];
  /** The offset of the next row. */
  end: number;
  /** `open`: a quote is never closed. `broken`: text follows a closing quote in the same cell. */
  quoting?: 'open' | 'broken';
}

let papa: typeof Papa | undefined;

export function splitRows(text: string, dialect: Dialect): CsvRow[] {
  const { delimiter, quotes, lineEnd, isSpaced, isAligned } = dialect;
  papa ??= createRequire(import.meta.url)('papaparse') as typeof Papa;
  const rows: CsvRow[] = [];
  papa.parse<string[]>(text, {
    delimiter,
    newline: lineEnd,
    fastMode: quotes ? undefined : true,
    step({ data: cells, errors, meta }) {
      const end = Math.min(meta.cursor, text.length);
      if (end === (rows.at(-1)?.end ?? 0)) return;
      const last = cells.at(-1)!;
      if (last.endsWith('\r') && !(quotes && text.endsWith('\r"\r\n', end))) {
        cells[cells.length - 1] = last.slice(0, -1);
      }
      for (let at = 1; at < (isSpaced ? cells.length : 0); at++)
        if (cells[at]!.startsWith(' ')) cells[at] = cells[at]!.slice(1);
      const code = errors[0]?.code;
      rows.push({
        cells: isAligned ? cells.filter(Boolean) : cells,
        end,
        quoting: code && (code === 'MissingQuotes' ? 'open' : 'broken'),
      });
    },
  });
  return rows;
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
