// Tells a table's header from its data, and from the titles above it.
import { commonWidth } from './dialect.js';
import { hasTypedCell, isCopyOf, kindOf, type CsvRow } from './rows.js';

const MOST_TITLES = 9;
const YEAR = /^\s*(1[89]|2[01])\d\d\s*$/;
const DATE = /\b(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})\b/;

function filledIn({ cells }: CsvRow): string[] {
  return cells.filter((cell) => cell !== '');
}

function hasDate({ cells }: CsvRow): boolean {
  return cells.some((cell) => DATE.test(cell));
}

/**
 * Whether the numbers in the first row read as the names of columns: years above other numbers, as
 * in `country,2019,2020`, or a count above floats, as in `id,0,1,2`.
 */
function namesByNumbers([first, ...rest]: readonly CsvRow[]): boolean {
  const { cells } = first!;
  const columns = [...cells.keys()].filter((column) => kindOf(cells[column]!) === 'number');
  const names = columns.map((column) => cells[column]!);
  const below = rest.flatMap((row) => columns.map((column) => row.cells[column] ?? ''));
  const steps = new Set(names.slice(1).map((name, at) => Number(name) - Number(names[at])));
  const hasText = cells.some((cell) => kindOf(cell) === 'text');
  const areMostFloats = below.filter((cell) => cell.includes('.')).length * 2 > below.length;
  if (!names.every((name) => YEAR.test(name)))
    return (
      hasText && areMostFloats && names.length > 2 && names.every((name, at) => name === String(at))
    );
  if (below.filter((cell) => YEAR.test(cell)).length * 2 >= below.length) return false;
  // One year alone may as well be a price.
  if (names.length === 1) return hasText && areMostFloats;
  const isEven = steps.size === 1 && !steps.has(0);
  return hasText ? isEven || [...steps].every((step) => step > 0) : isEven && names.length > 2;
}

/**
 * Whether the first row is a header, judged by comparing its cell types with the rows below.
 * Undefined if that does not settle it, as when every cell is text.
 */
export function showsHeader(rows: readonly CsvRow[], edition: number): boolean | undefined {
  const [first, ...rest] = rows;
  let alike = false;
  for (const [column, cell] of first!.cells.entries()) {
    const kind = kindOf(cell);
    const below = new Set(rest.map(({ cells }) => kindOf(cells[column] ?? '')));
    below.delete('empty');
    const typed = below.size > 0 && !below.has('text');
    if (typed && !below.has(kind) && (kind !== 'empty' || column === 0)) return true;
    if (kind === 'number' && below.size > 0 && !below.has(kind)) return true;
    alike ||= kind === 'number' || kind === 'list';
  }
  // pandas names columns 0, 1, 2 unless it is told otherwise, and writes floats with a point.
  const counts =
    first!.cells.length > 1 && first!.cells.every((cell, column) => cell === String(column));
  const overFloats = rest.every(
    ({ cells }) => cells.length === first!.cells.length && cells.some((cell) => /^$|\./.test(cell)),
  );
  if (counts && rest.length > 0 && overFloats) return undefined;
  return alike && (edition === 1 || !namesByNumbers(rows)) ? false : undefined;
}

/** The titles of one cell each, in the first column, above a wider table of numbers or lists. */
function countPlainTitles(rows: readonly CsvRow[]): number {
  const isTitle = (row: CsvRow): boolean =>
    filledIn(row).length === 1 && kindOf(row.cells[0]!) === 'text';
  const titles = rows.findIndex((row) => !isTitle(row));
  const header = rows[titles];
  if (!header || header.cells.length < 2 || commonWidth(rows.slice(titles)).share < 0.9) return 0;
  const isHeader = filledIn(header).every((cell) => kindOf(cell) === 'text');
  return titles <= MOST_TITLES && isHeader && rows.slice(titles + 1).some(hasTypedCell)
    ? titles
    : 0;
}

/**
 * Counts the rows above the header. Each has just a cell or two, or the date of an export. The header
 * names every column that the rows below it use.
 */
export function countTitles(rows: readonly CsvRow[], edition: number): number {
  if (edition === 1) return countPlainTitles(rows);
  const widest = Math.max(...rows.slice(0, MOST_TITLES + 1).map((row) => filledIn(row).length));
  const isTitle = (row: CsvRow): boolean =>
    filledIn(row).length < Math.min(3, widest) || (hasDate(row) && !hasTypedCell(row));
  const titles = rows.findIndex((row) => !isTitle(row));
  if (titles < 1 || titles > MOST_TITLES || titles === rows.length - 1) return 0;
  const header = rows[titles]!;
  const below = rows.slice(titles + 1).filter((row) => !isCopyOf(header.cells, row));
  const named = below.filter(({ cells }) =>
    cells.every((cell, column) => cell === '' || column === 0 || header.cells[column]),
  );
  if (named.length < 0.9 * below.length) return countPlainTitles(rows);
  if (hasTypedCell(header)) return namesByNumbers([header, ...below]) ? titles : 0;
  if (below.some(hasTypedCell))
    return showsHeader([header, ...below], edition) ? titles : countPlainTitles(rows);
  // Among cells that are all text, only a spreadsheet's padding shows that a row is a title.
  const isPadded = (row: CsvRow): boolean =>
    row.cells.length === header.cells.length && filledIn(row).length * 2 <= filledIn(header).length;
  return rows.slice(0, titles).every(isPadded) ? titles : 0;
}
