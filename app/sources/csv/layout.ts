// Detects a table's layout from its first rows. Each guess has a flag that overrides it, and a
// later row that contradicts a guess is an error.
import { DataError, type Fix } from '../../base/errors.js';
import { counted, listed, quoted } from '../../base/wording.js';
import { countLines, textStart, type TextPosition } from '../../system/file-bytes.js';
import { checkColumnCount, MOST_COLUMNS } from '../row-fault.js';
import type { Reading } from '../source.js';
import { chooseDialect, commonWidth, sampleRows } from './dialect.js';
import { decodeCell, kindOf, looksNumeric, type CsvRow, type Dialect } from './rows.js';

export interface CsvLayout extends Dialect {
  start: TextPosition;
  names: string[];
  /** The cells in a row. Those beyond `names` are empty, as when each line ends in a delimiter. */
  width: number;
  /** The columns to read, by their place in `names`. */
  kept: number[];
  /** Each line is one list. */
  sequences: boolean;
}

const SAMPLE_BYTES = 2 ** 16;
/**
 * Whether the first row is a header, judged by comparing its cell types with the rows below.
 * Undefined if that does not settle it, as when every cell is text.
 */
function showsHeader([first, ...rest]: readonly CsvRow[]): boolean | undefined {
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
  return alike && !(counts && rest.length > 0 && overFloats) ? false : undefined;
}

/** Counts the leading title rows: one cell of text each, above a wider table with a header. */
function countTitles(rows: readonly CsvRow[]): number {
  const filled = ({ cells }: CsvRow): string[] => cells.filter((cell) => cell !== '');
  const isTitle = (row: CsvRow): boolean =>
    filled(row).length === 1 && kindOf(row.cells[0]!) === 'text';
  const titles = rows.findIndex((row) => !isTitle(row));
  const header = rows[titles];
  if (!header || header.cells.length < 2 || commonWidth(rows.slice(titles)).share < 0.9) return 0;
  return titles < 10 &&
    filled(header).every((cell) => kindOf(cell) === 'text') &&
    rows
      .slice(titles + 1)
      .some(({ cells }) => cells.some((cell) => ['number', 'list'].includes(kindOf(cell))))
    ? titles
    : 0;
}

const NO_HEADER: Fix = { label: 'The first row is data', change: { header: false } };

function nameColumns(
  { file, config, job }: Reading,
  header: string[],
  line: number,
): Pick<CsvLayout, 'names' | 'kept'> {
  const names = header.map((cell, index) => decodeCell(cell).trim() || `column${index}`);
  const seen = new Set<string>();
  const twice = names.find((name) => seen.has(name) || !seen.add(name));
  if (twice !== undefined) {
    throw new DataError(
      `${file.path} line ${line}: two columns are named ${quoted(twice)}. Rename one or, if this ` +
        'line is no header, pass --header no.',
      { fixes: [NO_HEADER] },
    );
  }
  const index = header[0] === '' && header.length > 1 && !config.columns?.includes('column0');
  if (index) {
    job.notice(
      `${file.path}: the unnamed first column is an index, and was left out. Name column0 in --columns to keep it.`,
      'index',
    );
  }
  return { names, kept: [...names.keys()].slice(index ? 1 : 0) };
}

/** Returns nothing for a file with no rows. */
export async function findCsvLayout(reading: Reading): Promise<CsvLayout | undefined> {
  const { file, bytes, config, job } = reading;
  const top = textStart(bytes.head);
  // Excel reads and writes such a first line.
  const [stated = '', named] =
    /^sep=(.)\r?\n/.exec(bytes.head.toString('latin1', top.position, 16)) ?? [];
  top.position += stated.length;
  top.line += Math.sign(stated.length);
  const { sample, dialect, rows } = await bytes.readWhole(top, SAMPLE_BYTES, (read, whole) => {
    if (!whole && !read.includes(10) && !read.includes(13)) return undefined;
    const text = read.toString('latin1');
    if (!whole && text.split(/[\r\n]+/, 12).length < 12 && read.length < 2 ** 24) return undefined;
    const chosen = chooseDialect(reading, text, whole, named);
    return { sample: read, dialect: chosen, rows: sampleRows(text, chosen, whole) };
  });
  if (rows.length === 0) return undefined;
  const after = (row?: CsvRow): TextPosition => ({
    position: top.position + (row?.end ?? 0),
    line: top.line + countLines(sample, 0, row?.end ?? 0, dialect.lineEnd.charCodeAt(0)),
  });

  const titles = config.header === false || config.format === 'csv-lists' ? 0 : countTitles(rows);
  if (titles > 0)
    job.notice(
      `${file.path}: left out ${counted(titles, 'title line')} above the header.`,
      'titles',
    );
  const table = rows.slice(titles);
  const shown = config.header ?? (config.format !== 'csv-lists' && showsHeader(table));
  const header = shown ?? true;
  if (shown === undefined) {
    const names = listed(
      table[0]!.cells.map((cell) => quoted(decodeCell(cell).slice(0, 30))),
      4,
    );
    job.notice(
      {
        text: `${file.path}: its first row, ${names}, was taken as the header. If it is data, pass --header no.`,
        fixes: [NO_HEADER],
      },
      'header',
    );
  }
  const uneven = commonWidth(table).share < 1;
  const numeric = table.every(({ cells }) =>
    cells.every((cell) => cell === '' || looksNumeric(cell)),
  );
  // A pipeline that was made from lines of lists expects them, even where they are equally long.
  const expected = config.axes?.size === 1 && config.axes.get('column0')?.length === 1;
  const guessed = !header && (uneven || expected) && numeric && config.format === undefined;
  const start = after(header ? table[0] : rows[titles - 1]);
  if (guessed || config.format === 'csv-lists') {
    if (guessed) job.notice(`${file.path}: each line was read as one list, column0.`, 'sequences');
    return { ...dialect, start, names: ['column0'], width: 1, kept: [0], sequences: true };
  }
  const width = table[0]!.cells.length;
  if (!config.columns)
    checkColumnCount(
      width - 1,
      MOST_COLUMNS.found,
      `${file.path} line ${after(rows[titles - 1]).line}`,
    );
  const used = table[0]!.cells.slice(
    0,
    1 + table[0]!.cells.findLastIndex((_, column) => table.some(({ cells }) => cells[column])),
  );
  if (header) {
    return {
      ...dialect,
      start,
      width,
      sequences: false,
      ...nameColumns(reading, used, Math.max(1, start.line - 1)),
    };
  }
  if (config.header === undefined) {
    job.notice(
      {
        text:
          `${file.path} has no header, so its columns are column0, column1 and so on. --header yes ` +
          'takes its first line as one, and --format csv-lists reads each line as one list.',
        fixes: [
          { label: 'The first row is a header', change: { header: true } },
          { label: 'Read each row as one list', change: { format: 'csv-lists' } },
        ],
      },
      'no header',
    );
  }
  const names = used.map((_, index) => `column${index}`);
  return { ...dialect, start, names, width, kept: [...names.keys()], sequences: false };
}
