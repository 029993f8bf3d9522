// Sorts a table's rows into those that fit it, those that fit once they are filled up, and the rest.
import { counted, grouped, listed } from '../../base/wording.js';
import type { Reading } from '../source.js';
import type { CsvLayout } from './layout.js';
import { isCopyOf, type CsvRow } from './rows.js';

/** Counts the rows of one kind, and remembers the lines of the first few. */
class Lines {
  count = 0;
  readonly #first: string[] = [];

  add(line: number): void {
    if (++this.count <= 8) this.#first.push(String(line));
  }

  toString(): string {
    const more = this.count - this.#first.length;
    return `line ${listed(this.#first)}${more > 0 ? ` and ${grouped(more)} more` : ''}`;
  }
}

export class RowShapes {
  readonly empty = new Lines();
  readonly #short = new Lines();
  readonly #headers = new Lines();
  readonly #layout: CsvLayout;

  constructor(layout: CsvLayout) {
    this.#layout = layout;
  }

  /** Whether the row is the header again, as where files were joined end to end. It counts those. */
  repeatsHeader(row: CsvRow, line: number): boolean {
    const { header } = this.#layout;
    const repeats = header !== undefined && isCopyOf(header, row);
    if (repeats) this.#headers.add(line);
    return repeats;
  }

  /**
   * Whether the row has a cell for each column. Spreadsheets leave off a row's empty last cells, but
   * a short row without a line end, after none that was short, is rather a file that was cut off.
   */
  fits({ cells }: CsvRow, line: number, isEnded: boolean): boolean {
    const { width, unused, mayBeShort } = this.#layout;
    if (cells.length > width || unused.some((column) => cells[column])) return false;
    if (cells.length === width) return true;
    if (!mayBeShort || !(isEnded || this.#short.count > 0)) return false;
    this.#short.add(line);
    return true;
  }

  notice({ file, job }: Reading): void {
    const [empty, headers, short] = [this.empty, this.#headers, this.#short];
    if (empty.count > 0)
      job.notice(
        `${file.path}: left out ${counted(empty.count, 'empty row')}, on ${String(empty)}.`,
      );
    if (headers.count > 0)
      job.notice(`${file.path}: left out the header where it is repeated, on ${String(headers)}.`);
    if (short.count > 0)
      job.notice(
        `${file.path}: the last cells are missing, and were taken as empty, on ${String(short)}.`,
      );
  }
}
