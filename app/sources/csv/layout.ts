// Detects a table's layout from its first rows. Each guess has a flag that overrides it, and a
// later row that contradicts a guess is an error.
import { DataError, type Fix } from '../../base/errors.js';
import { counted, listed, quoted } from '../../base/wording.js';
import { countLines, textStart, type TextPosition } from '../../system/file-bytes.js';
import { checkColumnCount, MOST_COLUMNS } from '../row-fault.js';
import type { Reading } from '../source.js';
import { chooseDialect, commonWidth, sampleRows } from './dialect.js';
import { givenNames, placeOfRest } from './given-names.js';
import { countTitles, showsHeader } from './header.js';
import { opensQuote } from './late-quotes.js';
import {
  decodeCell,
  isCopyOf,
  looksNumeric,
  withoutMissing,
  type CsvRow,
  type Dialect,
} from './rows.js';

export interface CsvLayout extends Dialect {
  start: TextPosition;
  names: string[];
  /** The cells in a row. */
  width: number;
  /** The columns that have neither a name nor a value, as when each line ends in a delimiter. */
  unused: number[];
  /** A row may lack its last cells. */
  mayBeShort?: boolean;
  /** The header's cells, if a later row with the same cells is the header again. */
  header?: string[];
  /** The file is a TSV that has shown no quote so far. */
  awaitsQuote?: boolean;
  /** The columns to read, by their place in `names`. */
  kept: number[];
  /** Each line is one list. */
  sequences: boolean;
}

const SAMPLE_BYTES = 2 ** 16;

/** The rows without any later copy of a first row of text, which would hide the columns' types. */
function withoutRepeats(rows: CsvRow[], isLatest: boolean): CsvRow[] {
  const { cells } = rows[0]!;
  if (!isLatest || cells.some(looksNumeric)) return rows;
  return rows.filter((row, at) => at === 0 || !isCopyOf(cells, row));
}

const NO_HEADER: Fix = { label: 'The first row is data', change: { header: false } };

function nameColumns(
  { file, config, job }: Reading,
  header: string[],
  first: number,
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
  const index =
    header[first] === '' && header.length > first + 1 && !config.columns?.includes(names[first]!);
  if (index) {
    job.notice(
      `${file.path}: the unnamed first column is an index, and was left out. Name ${names[first]} in --columns to keep it.`,
      'index',
    );
  }
  return { names, kept: [...names.keys()].slice(first + Number(index)) };
}

/** Returns nothing for a file with no rows. */
export async function findCsvLayout(
  reading: Reading,
  known?: Dialect,
): Promise<CsvLayout | undefined> {
  const { file, bytes, config, job } = reading;
  const top = textStart(bytes.head);
  // Excel reads and writes such a first line.
  const [stated = '', named] =
    /^sep=(.)\r?\n/.exec(bytes.head.toString('latin1', top.position, 16)) ?? [];
  top.position += stated.length;
  top.line += Math.sign(stated.length);
  const {
    sample,
    dialect: sampled,
    rows,
  } = await bytes.readWhole(top, SAMPLE_BYTES, (read, whole) => {
    if (!whole && !read.includes(10) && !read.includes(13)) return undefined;
    const text = read.toString('latin1');
    if (!whole && text.split(/[\r\n]+/, 12).length < 12 && read.length < 2 ** 24) return undefined;
    const chosen =
      known ?? chooseDialect(reading, text, whole, { named, restAt: placeOfRest(config) });
    return { sample: read, dialect: chosen, rows: sampleRows(text, chosen, whole) };
  });
  if (rows.length === 0) return undefined;
  const isLatest = config.edition > 1;
  const awaitsQuote =
    sampled.delimiter === '\t' && config.quotes === undefined && !opensQuote(sample);
  const dialect = { ...sampled, awaitsQuote };
  const after = (row?: CsvRow): TextPosition => ({
    position: top.position + (row?.end ?? 0),
    line: top.line + countLines(sample, 0, row?.end ?? 0, dialect.lineEnd.charCodeAt(0)),
  });

  const hasHeader = config.header ?? (config.names && false);
  const judged = withoutMissing(rows, config.missing);
  const titles =
    hasHeader === false || config.format === 'csv-lists' ? 0 : countTitles(judged, config.edition);
  if (titles > 0)
    job.notice(
      `${file.path}: left out ${counted(titles, 'title line')} above the header.`,
      'titles',
    );
  const table = rows.slice(titles);
  const shown =
    hasHeader ??
    (config.format !== 'csv-lists' &&
      showsHeader(withoutRepeats(judged.slice(titles), isLatest), config.edition));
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
  const numeric = judged
    .slice(titles)
    .every(({ cells }) => cells.every((cell) => cell === '' || looksNumeric(cell)));
  // A pipeline that was made from lines of lists expects them, even where they are equally long.
  const expected = config.axes?.size === 1 && config.axes.get('column0')?.length === 1;
  const guessed = !header && (uneven || expected) && numeric && !config.format && !config.names;
  const start = after(header ? table[0] : rows[titles - 1]);
  if (guessed || config.format === 'csv-lists') {
    if (guessed) job.notice(`${file.path}: each line was read as one list, column0.`, 'sequences');
    return {
      ...dialect,
      start,
      names: [config.names?.[0] ?? 'column0'],
      width: 1,
      kept: [0],
      unused: [],
      sequences: true,
    };
  }
  const usual = commonWidth(table.slice(1));
  const isFirstOdd = isLatest && table.length > 2 && usual.share > 0.5;
  const width = !header && isFirstOdd ? usual.width : table[0]!.cells.length;
  if (header && isFirstOdd && usual.width > width)
    throw new DataError(
      `${file.path} line ${Math.max(1, start.line - 1)}: the header has ${counted(width, 'cell')}, where most rows have ${usual.width}. Name every column, remove the line if it is a title, or put quotes around each cell that holds the delimiter.`,
      { fixes: [NO_HEADER] },
    );
  if (!config.columns)
    checkColumnCount(
      width - 1,
      MOST_COLUMNS.found,
      `${file.path} line ${after(rows[titles - 1]).line}`,
    );
  const isUsed = (column: number): boolean => table.some(({ cells }) => cells[column]);
  const columns = [...Array(width).keys()];
  const used = columns.slice(0, 1 + columns.findLastIndex(isUsed));
  if (config.names) {
    const names = givenNames(reading, judged.slice(titles), { used: used.length, width });
    return {
      ...dialect,
      start,
      names,
      width,
      kept: columns.slice(0, names.length),
      unused: columns.slice(names.length),
      header: header ? table[0]!.cells : undefined,
      sequences: false,
    };
  }
  // A spreadsheet's table may start in any column.
  const first =
    isLatest && header && !config.columns?.includes('column0') ? used.findIndex(isUsed) : 0;
  const shape = {
    width,
    unused: columns.filter((column) => column < first || column >= used.length),
    mayBeShort: isLatest && header && dialect.delimiter.length === 1 && !dialect.isAligned,
    sequences: false,
  };
  if (header) {
    const { cells } = table[0]!;
    const headings = used.map((column) => cells[column]!);
    return {
      ...dialect,
      ...shape,
      start,
      // In one column of words, a word may well equal the column's name.
      header: isLatest && (shown !== undefined || width > 1) ? cells : undefined,
      ...nameColumns(reading, headings, first, Math.max(1, start.line - 1)),
    };
  }
  if (config.header === undefined) {
    job.notice(
      {
        text:
          `${file.path} has no header, so its columns are column0, column1 and so on. --names names them, --header yes ` +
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
  return { ...dialect, ...shape, start, names, kept: used };
}
