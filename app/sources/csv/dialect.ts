// Detects a table's delimiter, quoting and line ends from its first rows.
import type { Reading } from '../source.js';
import {
  isBlank,
  joinsWholeLines,
  kindOf,
  looksNumeric,
  splitRows,
  type CsvRow,
  type Dialect,
} from './rows.js';

/** A space counts as a delimiter only between numbers, as in np.savetxt's files. */
const DELIMITERS = [',', '\t', ';', '|', ' '];

export function commonWidth(rows: readonly CsvRow[]): { width: number; share: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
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

/** The delimiter that gives the most regular table, or nothing where none divides the rows. */
function findDelimiter(
  text: string,
  lineEnd: Dialect['lineEnd'],
  preferred: string,
): string | undefined {
  const scores = [...new Set([preferred, ...DELIMITERS])].map((delimiter) => {
    const rows = sampleRows(text, { delimiter, quotes: delimiter !== '\t', lineEnd }, true);
    const { width, share } = commonWidth(rows);
    const divided = rows.filter(({ cells, quoting }) => cells.length > 1 && quoting !== 'broken');
    // A one-cell header means a single column, whose cells merely contain this character.
    const named =
      rows[0]?.cells.length === 1 && (rows[1]?.cells ?? []).some((cell) => kindOf(cell) !== 'text');
    const numeric = divided.length > 0 && rows.every(({ cells }) => cells.every(looksNumeric));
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
export function looksLikeTable(text: string): boolean {
  const delimiter = findDelimiter(text, '\n', ',');
  if (delimiter === undefined || delimiter === '\t') return delimiter !== undefined;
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

export function chooseDialect(
  { file, config, job }: Reading,
  text: string,
  whole: boolean,
  named?: string,
): Dialect {
  const lineEnd = text.includes('\n') || !text.includes('\r') ? '\n' : '\r';
  const preferred = config.format === 'tsv' || /\.(tsv|tab)(\.gz)?$/i.test(file.path) ? '\t' : ',';
  const delimiter =
    config.delimiter ??
    named ??
    (config.format === 'tsv' ? undefined : findDelimiter(text, lineEnd, preferred)) ??
    preferred;
  if (config.quotes !== undefined || delimiter !== '\t') {
    return { delimiter, lineEnd, quotes: config.quotes ?? true };
  }
  // Most tab-separated files use no quoting, and a cell of text may well start with a quote.
  const rows = splitRows(text, { delimiter, lineEnd, quotes: true });
  const bare = rows.some(
    (row) => row.quoting === 'broken' || (row.quoting && whole) || joinsWholeLines(row, delimiter),
  );
  if (bare)
    job.notice(`${file.path}: quotes were read as text, as they do not enclose cells.`, 'quotes');
  return { delimiter, lineEnd, quotes: !bare };
}
