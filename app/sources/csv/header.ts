// Tells a table's header from its data, and from the titles above it.
import { commonWidth } from './dialect.js';
import { isCopyOf, kindOf, type CsvRow } from './rows.js';

const MOST_TITLES = 9;
const YEAR = /^\s*(1[89]|2[01])\d\d\s*$/;

function filledIn({ cells }: CsvRow): string[] {
  return cells.filter((cell) => cell !== '');
}

function hasTypedCell({ cells }: CsvRow): boolean {
  return cells.some((cell) => ['number', 'list'].includes(kindOf(cell)));
}

/**
 * Whether the numbers in the first row read as the names of columns: years above other numbers, as
 * in `country,2019,2020`, or a count after a name, as in `id,0,1,2`.
 */
function namesByNumbers([first, ...rest]: readonly CsvRow[]): boolean {
  const { cells } = first!;
  const columns = [...cells.keys()].filter((column) => kindOf(cells[column]!) === 'number');
  const numbers = columns.map((column) => Number(cells[column]));
  const steps = new Set(numbers.slice(1).map((number, at) => number - numbers[at]!));
  const isSeries = steps.size <= 1 && !steps.has(0);
  const hasName = cells.some((cell) => kindOf(cell) === 'text');
  const below = rest.flatMap((row) => columns.map((column) => row.cells[column] ?? ''));
  if (columns.length === 0 || rest.length === 0) return false;
  if (columns.every((column) => YEAR.test(cells[column]!))) {
    const yearsBelow = below.filter((cell) => YEAR.test(cell)).length;
    const rises = [...steps].every((step) => step > 0);
    return (
      (hasName ? isSeries || rises : isSeries && columns.length > 2) &&
      yearsBelow * 2 < below.length
    );
  }
  const counts = columns.every((column, at) => cells[column] === String(numbers[0]! + at));
  const isRepeated = rest.some((row) =>
    columns.every((column) => row.cells[column] === cells[column]),
  );
  return (
    hasName &&
    columns.length > 2 &&
    counts &&
    [0, 1].includes(numbers[0]!) &&
    !isRepeated &&
    commonWidth([first!, ...rest]).share === 1 &&
    below.some((cell) => cell.includes('.'))
  );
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
 * Counts the rows above the header. Each has fewer filled cells than the header, which names every
 * column that the rows below it use.
 */
export function countTitles(rows: readonly CsvRow[], edition: number): number {
  if (edition === 1) return countPlainTitles(rows);
  const widest = Math.max(...rows.slice(0, MOST_TITLES + 1).map((row) => filledIn(row).length));
  const titles = rows.findIndex(
    (row) => filledIn(row).length === widest || filledIn(row).length > 2,
  );
  const [header, ...rest] = rows.slice(titles);
  const below = rest.filter((row) => !isCopyOf(header!.cells, row));
  if (titles === 0 || titles > MOST_TITLES || below.length === 0) return 0;
  const [above, table] = [rows.slice(0, titles), [header!, ...below]];
  const isNames =
    filledIn(header!).every((cell) => kindOf(cell) === 'text') || namesByNumbers(table);
  const namesAll = below.filter(({ cells }) =>
    cells.every((cell, column) => cell === '' || column === 0 || header!.cells[column]),
  );
  if (!isNames || namesAll.length < 0.9 * below.length) return countPlainTitles(rows);
  if (below.some(hasTypedCell) && showsHeader(table, edition) !== false)
    return showsHeader(table, edition) || namesByNumbers(table) || countPlainTitles(rows) > 0
      ? titles
      : 0;
  // Among cells that are all text, only a spreadsheet's padding shows that a lone cell is a title.
  const isPadded = (row: CsvRow): boolean =>
    row.cells.length === header!.cells.length && filledIn(row).length === 1;
  return !below.some(hasTypedCell) && above.every(isPadded) ? titles : 0;
}
