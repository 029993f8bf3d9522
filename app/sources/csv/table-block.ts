// Finds the rows in a block of a table. The addon passes the ordinary ones, and the few others are
// judged here.
import { isUtf8 } from 'node:buffer';
import { DataError } from '../../base/errors.js';
import { CHUNK_BYTES } from '../../base/limits.js';
import {
  linesOfChunk,
  wholeLines,
  type FileBytes,
  type TextPosition,
} from '../../system/file-bytes.js';
import { native, type RowFault, type TableRows } from '../../system/native.js';
import { ENCODING_REMEDY } from '../row-fault.js';
import type { Reading } from '../source.js';
import { opensQuote, quotesEncloseCells } from './late-quotes.js';
import type { CsvLayout } from './layout.js';
import type { RowShapes } from './row-shape.js';
import { isBlank, joinsWholeLines, splitRows } from './rows.js';

export interface TableBlock {
  text: Buffer;
  /** Where each row of data starts in `text`, and its line. */
  starts: Int32Array;
  lines: Float64Array;
  nextLine: number;
  faults: RowFault[];
}

export function checkEncoding(file: string, text: Buffer, firstLine: number): void {
  const isSound = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.includes(0);
  if (isSound(text)) return;
  const lines = text.toString('latin1').split('\n');
  const line = firstLine + lines.findIndex((row) => !isSound(Buffer.from(row, 'latin1')));
  throw new DataError(
    `${file} line ${line}: this is not UTF-8 text, or holds a zero byte. ${ENCODING_REMEDY}`,
  );
}

/** Each column of each chunk costs some microseconds, so a wide table is read in larger blocks. */
export function blockBytesOf({ kept }: CsvLayout): number {
  return CHUNK_BYTES * Math.min(8, Math.ceil(kept.length / 1000));
}

function findRows(
  bytes: FileBytes,
  from: TextPosition,
  layout: CsvLayout,
): Promise<TableRows & { text: Buffer }> {
  const shape = {
    width: layout.sequences ? 0 : layout.width,
    unused: Int32Array.from(layout.unused),
    firstHeading: layout.header && Buffer.from(layout.header[0]!, 'latin1'),
  };
  return bytes.readWhole(from, blockBytesOf(layout), (text, last) => {
    // A quoted cell may hold more lines than a chunk does.
    for (const cut of [linesOfChunk, wholeLines]) {
      const lines = cut(text, layout.lineEnd.charCodeAt(0), last);
      const isWhole = last && lines.length === text.length;
      const rows = native().findTableRows(lines, layout, shape, isWhole, from.line);
      const end = rows.starts.at(-1)!;
      if (end > 0) return { ...rows, text: text.subarray(0, end) };
    }
    return undefined;
  });
}

/** The next rows. At a TSV's first quote, it settles what quotes mean in `layout`. */
async function findRowsAt(
  reading: Reading,
  from: TextPosition,
  layout: CsvLayout,
): ReturnType<typeof findRows> {
  if (layout.awaitsQuote) {
    const plain = await findRows(reading.bytes, from, { ...layout, quotes: false });
    if (!opensQuote(plain.text)) return plain;
    layout.awaitsQuote = false;
    layout.quotes = await quotesEncloseCells(reading, from.position, layout);
  }
  return findRows(reading.bytes, from, layout);
}

export async function readBlock(
  reading: Reading,
  from: TextPosition,
  layout: CsvLayout,
  shapes: RowShapes,
): Promise<TableBlock> {
  const { file, config } = reading;
  const { text, starts, lines, unusual } = await findRowsAt(reading, from, layout);
  checkEncoding(file.path, text, from.line);
  const { names, delimiter } = layout;
  const leftOut = new Set<number>();
  const faults: RowFault[] = [];
  for (const index of unusual) {
    const written = text.toString('latin1', starts[index], starts[index + 1]);
    const [row, line] = [splitRows(written, layout)[0]!, lines[index]!];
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
    if (isBlank(row) && !(names.length === 1 && written.startsWith('"'))) {
      if (row.cells.length > 1 || names.length === 1) shapes.empty.add(line);
      leftOut.add(index);
    } else if (shapes.repeatsHeader(row, line)) leftOut.add(index);
    else if (!layout.sequences && !shapes.fits(row, line, written.endsWith(layout.lineEnd))) {
      const [found, expected] = [`${row.cells.length}`, `${names.length}`];
      faults.push({ kind: 'cells', row: index - leftOut.size, found, expected });
    }
  }
  const isKept = (_: number, index: number): boolean => !leftOut.has(index);
  const [ownStarts, ownLines] = [starts.subarray(0, -1), lines.subarray(0, -1)];
  return {
    text,
    starts: leftOut.size > 0 ? ownStarts.filter(isKept) : ownStarts,
    lines: leftOut.size > 0 ? ownLines.filter(isKept) : ownLines,
    nextLine: lines.at(-1)!,
    faults,
  };
}
