// Detects a table's delimiter, quoting and line ends from its first rows.
import { countsOf } from '../../base/lists.js';
import type { Reading } from '../source.js';
import {
  hasTypedCell,
  isBlank,
  joinsWholeLines,
  kindOf,
  looksNumeric,
  splitRows,
  withoutMissing,
  type CsvRow,
  type Dialect,
} from './rows.js';

/** A space counts as a delimiter only between numbers, as in np.savetxt's files. */
const DELIMITERS = [',', '\t', ';', '|', ' '];

export function commonWidth(rows: readonly CsvRow[]): { width: number; share: number } {
  const counts = countsOf(rows.map(({ cells }) => cells.length));
  const [width = 0, count = 0] =
    [...counts].toSorted((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [];
  return { width, share: count / rows.length };
}

/**
 * The non-blank rows of `text`. Unless it is the whole file, its last row may be cut off and is
 * dropped.
 */
export function sampleRows(text: string, dialect: Dialect, whole: boolean): CsvRow[] {
  const rows = splitRows(text, dialect);
  const filled = rows.filter((row) => !isBlank(row));
  return whole || filled.length < 2 ? filled : filled.slice(0, -1);
}

/** The lines above a header that has numbers below it. They are titles, and count for nothing. */
function countLeadingLines(rows: readonly CsvRow[]): number {
  const typed = rows.findIndex((row, at) => {
    const above = rows[at - 1]?.cells ?? [];
    const isHeader =
      above.filter(Boolean).length > 1 &&
      above.every((cell) => ['text', 'empty'].includes(kindOf(cell)));
    return isHeader && hasTypedCell(row);
  });
  const isTitle = ({ cells }: CsvRow): boolean => cells.filter(Boolean).length <= 2;
  return typed > 1 && typed <= 10 && rows.slice(0, typed - 1).every(isTitle) ? typed - 1 : 0;
}

/** Whether the rows are numbers, below a first row that may be as many names. */
function areNumbers([first, ...rest]: readonly CsvRow[]): boolean {
  const isNumeric = ({ cells }: CsvRow): boolean =>
    cells.every((cell) => cell === '' || looksNumeric(cell));
  const isHeader =
    rest.length > 1 && rest.every(({ cells }) => cells.length === first!.cells.length);
  return first !== undefined && rest.every(isNumeric) && (isNumeric(first) || isHeader);
}

/** The delimiter that gives the most regular table, or nothing where none divides the rows. */
function findDelimiter(
  text: string,
  lineEnd: Dialect['lineEnd'],
  preferred: string,
  { edition, quotes = true, missing }: { edition: number; quotes?: boolean; missing?: string[] },
): string | undefined {
  const scores = [...new Set([preferred, ...DELIMITERS])].map((delimiter) => {
    const isAligned = delimiter === ' ' && edition > 1;
    const all = sampleRows(
      text,
      { delimiter, quotes: (quotes || edition === 1) && delimiter !== '\t', lineEnd, isAligned },
      true,
    );
    const rows = all.slice(edition === 1 || isAligned ? 0 : countLeadingLines(all));
    const { width, share } = commonWidth(rows);
    const divided = rows.filter(({ cells, quoting }) => cells.length > 1 && quoting !== 'broken');
    // A one-cell header means a single column, whose cells merely contain this character.
    const named =
      rows[0]?.cells.length === 1 && (rows[1]?.cells ?? []).some((cell) => kindOf(cell) !== 'text');
    const numeric =
      divided.length > 0 &&
      (isAligned
        ? areNumbers(withoutMissing(rows, missing))
        : all.every(({ cells }) => cells.every(looksNumeric)));
    const likely =
      delimiter === preferred ||
      (delimiter !== ' ' && !named && divided.length > Math.min(1, rows.length - 1));
    const regular = likely && width > 1 && divided.length * 2 > rows.length;
    return { delimiter, score: regular ? share : numeric ? 0.01 : 0 };
  });
  const best = scores.reduce((a, b) => (b.score > a.score ? b : a));
  return best.score > 0 ? best.delimiter : undefined;
}

/** Tells a table from prose, whose commas vary in number by line and are followed by a space. */
export function looksLikeTable(text: string, edition: number): boolean {
  const delimiter = findDelimiter(text, '\n', ',', { edition });
  if (delimiter === undefined || /\s/.test(delimiter)) return delimiter !== undefined;
  const rows = sampleRows(text, { delimiter, quotes: true, lineEnd: '\n' }, true);
  const later = rows.flatMap(({ cells }) => cells.slice(1));
  if (later.filter((cell) => kindOf(cell) !== 'text').length * 2 > later.length) return true;
  const spaced = later.filter((cell) => cell.startsWith(' ') && kindOf(cell) === 'text');
  const typed = rows
    .slice(1)
    .every(({ cells }) => cells.some((cell) => ['number', 'list'].includes(kindOf(cell))));
  return (
    commonWidth(rows).share >= 0.9 &&
    (spaced.length * 2 <= later.length || (rows.length > 1 && typed))
  );
}

/** `rows` were split with quotes. Unless they are `whole`, the last may rightly be open. */
export function showsBareQuotes(rows: readonly CsvRow[], whole: boolean): boolean {
  return rows.some(
    (row) => row.quoting === 'broken' || (row.quoting && whole) || joinsWholeLines(row, '\t'),
  );
}

export function noticeBareQuotes({ file, job }: Reading): void {
  job.notice(`${file.path}: quotes were read as text, as they do not enclose cells.`, 'quotes');
}

/** Recognizes `a, b` and columns that are aligned with spaces. */
function withSpacing(plain: Dialect, text: string, whole: boolean): Dialect {
  if (plain.delimiter === ' ') {
    const aligned = { ...plain, isAligned: true };
    const [rows, cut] = [aligned, plain].map((own) => sampleRows(text, own, whole)) as [
      CsvRow[],
      CsvRow[],
    ];
    // In a table that is regular only with them, two spaces stand around an empty cell.
    return commonWidth(rows).share >= commonWidth(cut).share ? aligned : plain;
  }
  // A quote counts only at the start of a cell, so the space must go with the delimiter.
  const wide = { ...plain, delimiter: `${plain.delimiter} ` };
  if (plain.quotes && text.includes(`${wide.delimiter}"`)) {
    const rows = sampleRows(text, wide, whole);
    const { width, share } = commonWidth(rows);
    const unquoted = text
      .replace(/"[^"]*("|$)/g, '""')
      .split(plain.delimiter)
      .slice(1, -1);
    const isEvery = unquoted.every((cell) => cell.startsWith(' '));
    if (width > 1 && share === 1 && isEvery && !rows.some(({ quoting }) => quoting)) return wide;
  }
  const later = sampleRows(text, plain, whole).flatMap(({ cells }) =>
    cells.slice(1).filter(Boolean),
  );
  const spaced = later.filter((cell) => cell.startsWith(' '));
  // A cell that needs quotes cannot have the space before them.
  const inQuotes = later.filter((cell) => !cell.startsWith(' ') && cell.includes(plain.delimiter));
  const isSpaced =
    spaced.length > inQuotes.length && spaced.length + inQuotes.length === later.length;
  return isSpaced ? { ...plain, isSpaced } : plain;
}

/**
 * With `names`, a space may part words too. Before a column that takes the rest of the line, the
 * delimiter is the one that comes first in each line. Otherwise it gives a cell for each name.
 */
function delimiterForNames(text: string, count: number, restAt?: number): string | undefined {
  const scores = [...DELIMITERS, '::'].map((delimiter) => {
    const dialect = { delimiter, quotes: true, lineEnd: '\n', restAt } as const;
    const rows = sampleRows(text, { ...dialect, isAligned: delimiter === ' ' }, true);
    const fitting = rows.filter(
      ({ cells }) => cells.length === count && (restAt === undefined || cells.at(-1)),
    );
    const leading = fitting.reduce((sum, { cells }) => sum + cells[0]!.length, 0) / fitting.length;
    return { delimiter, fits: fitting.length * 2 > rows.length, leading };
  });
  const fitting = scores.filter(({ fits }) => fits);
  return (restAt === undefined ? fitting : fitting.toSorted((a, b) => a.leading - b.leading))[0]
    ?.delimiter;
}

export function chooseDialect(
  reading: Reading,
  text: string,
  whole: boolean,
  { named, restAt }: { named?: string; restAt?: number },
): Dialect {
  const { file, config } = reading;
  const lineEnd = text.includes('\n') || !text.includes('\r') ? '\n' : '\r';
  const preferred = config.format === 'tsv' || /\.(tsv|tab)(\.gz)?$/i.test(file.path) ? '\t' : ',';
  const delimiter =
    config.delimiter ??
    named ??
    (config.format === 'tsv' ? preferred : undefined) ??
    (config.names && delimiterForNames(text, config.names.length, restAt)) ??
    findDelimiter(text, lineEnd, preferred, config) ??
    preferred;
  const dialect = { delimiter, lineEnd, quotes: config.quotes ?? true, restAt } as const;
  if (delimiter !== '\t') return config.edition === 1 ? dialect : withSpacing(dialect, text, whole);
  // Most tab-separated files use no quoting, and a cell of text may well start with a quote.
  if (config.quotes !== undefined || !showsBareQuotes(splitRows(text, dialect), whole))
    return dialect;
  noticeBareQuotes(reading);
  return { ...dialect, quotes: false };
}
