import { CHUNK_BYTES } from '../../base/limits.js';
import type { Config } from '../../config/schema.js';
import { LATEST_EDITION } from '../../config/values.js';
import { native, type Hint, type TableFormat } from '../../system/native.js';
import type { Chunk, Reading, SourceKind } from '../source.js';
import { looksLikeTable } from './dialect.js';
import { findCsvLayout, type CsvLayout } from './layout.js';
import { RowShapes } from './row-shape.js';
import type { Dialect } from './rows.js';
import { blockBytesOf, checkEncoding, readBlock } from './table-block.js';

function hintsFor(given: readonly Hint[], { names, restAt }: CsvLayout, config: Config): Hint[] {
  // If the pipeline declares a scalar string column, an empty cell or `[1]` is a string too.
  const hints = given.map((hint) =>
    hint.dtype === 'string' && config.axes?.get(hint.name)?.length === 0
      ? { ...hint, plain: true, verbatim: hint.verbatim || !hint.keepsKind }
      : hint,
  );
  if (restAt === undefined) return hints;
  // The rest of a line is text, even where it reads as a number or a list.
  const name = names[restAt]!;
  const rest = { ...hints.find((hint) => hint.name === name), name, verbatim: true };
  return [...hints.filter((hint) => hint.name !== name), rest];
}

/** `known` is the dialect of text that Hemline wrote itself, as for a spreadsheet. */
export async function* readTableText(reading: Reading, known?: Dialect): AsyncGenerator<Chunk> {
  const { file, bytes, config } = reading;
  const layout = await findCsvLayout(reading, known);
  if (!layout) return;
  checkEncoding(file.path, await bytes.read(0, layout.start.position), 1);
  const shapes = new RowShapes(layout);
  const columns = {
    names: layout.kept.map((column) => layout.names[column]!),
    kept: Int32Array.from(layout.kept),
  };

  for (let { position, line } = layout.start; position < bytes.sizeBytes;) {
    const block = await readBlock(reading, { position, line }, layout, shapes);
    const { text, starts, faults } = block;
    const origin = { file: file.path, lines: block.lines };
    position += text.length;
    line = block.nextLine;
    if (starts.length === 0) continue;
    const format: TableFormat = {
      ...columns,
      dialect: { ...layout },
      missing: config.missing ?? [],
      hasDecimalCommas: config.decimal === 'comma',
      isListALine: layout.sequences,
    };
    yield {
      rows: starts.length,
      origin,
      readBytes: position,
      hasAllColumns: true,
      isLarge: blockBytesOf(layout) > CHUNK_BYTES,
      freshValues: true,
      release: () => bytes.release(text),
      async parse(options) {
        const skippedRows = Int32Array.from([
          ...(options.skippedRows ?? []),
          ...faults.map(({ row }) => row),
        ]);
        const hints = hintsFor(options.hints, layout, config);
        const own = { ...options, hints, skippedRows };
        const parsed = await native().parseTable(text, own, starts, format);
        return { ...parsed, faults: [...faults, ...parsed.faults] };
      },
    };
  }
  shapes.notice(reading);
}

export const csv: SourceKind = {
  formats: ['csv', 'tsv', 'csv-lists'],
  detect(head, path, edition = LATEST_EDITION) {
    if (/\.(csv|tsv|tab)$/i.test(path)) return true;
    return !head.includes(0) && looksLikeTable(head.toString('latin1', 0, 2 ** 16), edition);
  },
  read: (reading) => readTableText(reading),
};
