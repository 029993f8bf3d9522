import { DataError, reasonOf } from '../../base/errors.js';
import { MAX_RANK } from '../../base/limits.js';
import { quoted } from '../../base/wording.js';
import { isSelected } from '../../columns/names.js';
import { numbersFrom } from '../../columns/origin.js';
import { withTensorAxes } from '../arrow/tensors.js';
import { checkColumnCount, MOST_COLUMNS } from '../row-fault.js';
import type { Chunk, Reading } from '../source.js';
import { typedChunk } from '../typed-chunk.js';
import { typeOfLeaf } from './leaf-types.js';
import { readNotes } from './notes.js';
import { pageRows, suitsPages } from './page-rows.js';
import type { Query } from './query-rows.js';
import { QueryFailure, type Fetched } from './ranges.js';
import { readSchema, type ParquetSchema } from './schema.js';

function unreadable(file: string, error: unknown, rowsRead = 0): DataError {
  const place = `${file}${rowsRead > 0 ? ` after row ${rowsRead}` : ''}`;
  const reason = reasonOf(error);
  return new DataError(
    /not implemented|unsupported (compression|parquet)|encrypt|MAP_KEY_VALUE/i.test(reason)
      ? `${place}: this file uses a part of Parquet that Hemline does not read (${reason}). Export it again with pyarrow's defaults.`
      : `${place}: this Parquet file is damaged or cut short (${reason}). Copy or export it again.`,
  );
}

/** Reads the pages of an ordinary file, and leaves any other, or the rest of one, to DuckDB. */
async function* fetchRows(reading: Reading, query: Query): AsyncGenerator<Fetched> {
  const { schema, selected, traits } = query;
  const leaves = schema.columns.flat().filter(({ name }) => selected.has(name));
  let { firstRow } = query;
  let end = 0;
  const groups = schema.groups.filter(
    ({ num_rows: rows }) => (end += Number(rows)) > query.firstRow && rows > 0,
  );
  if (suitsPages(groups, leaves)) {
    for (const leaf of leaves) {
      const { timeUnit } = typeOfLeaf(leaf)!;
      if (timeUnit) traits.set(leaf.name, { timeUnit });
    }
    try {
      for await (const fetched of pageRows(reading.bytes, groups, leaves, reading.job.threads)) {
        firstRow += fetched.rows;
        yield fetched;
      }
      return;
    } catch {
      // DuckDB either reads that page, or says what is wrong with it.
    }
  }
  // DuckDB is large, so only a job that needs it loads it.
  const { queryRows } = await import('./query-rows.js');
  yield* queryRows(reading, { ...query, firstRow });
}

/** The first row of the row group that holds `row`. */
function startOfGroup({ groups }: ParquetSchema, row: number): number {
  let start = 0;
  for (const { num_rows: rows } of groups) {
    if (start + Number(rows) > row) break;
    start += Number(rows);
  }
  return start;
}

export async function* parquetChunks(reading: Reading): AsyncGenerator<Chunk> {
  const { file, bytes, config, job, unwantedShare = 0, countsOnly } = reading;
  const schema = await readSchema(bytes).catch((error: unknown) => {
    throw unreadable(file.path, error);
  });
  const total = schema.rows;
  if (countsOnly) {
    const chunk = typedChunk([], total, { file: file.path }, file.sizeBytes);
    yield { ...chunk, fileRows: { before: 0, total } };
    return;
  }
  const names = schema.columns.flat().map(({ name }) => name);
  const selected = new Set(names.filter((name) => isSelected(name, config.columns)));
  checkColumnCount(selected.size, MOST_COLUMNS.declared, file.path);
  const unwanted = names.filter((name) => !selected.has(name));
  // DuckDB's time doubles with each level of nesting, even in a column that is left out.
  const deep = schema.columns.flat().find(({ rank }) => rank > MAX_RANK);
  if (deep)
    throw new DataError(
      `${file.path}: ${quoted(deep.name)} passes the limit of ${MAX_RANK} nested lists. Flatten it, or export the file without it.`,
    );

  const { traits, tensors } = await readNotes(schema, reading);
  for (const { name, element } of schema.columns.flat())
    if (element.type === 'INT96' && selected.has(name))
      job.notice({
        text: `${quoted(name)} is stored as INT96, which is read to the microsecond. Any nanoseconds are cut off; export it as a timestamp to keep them.`,
        column: name,
      });

  let done = unwantedShare > 0 ? startOfGroup(schema, total * unwantedShare - 1) : 0;
  try {
    for await (const fetched of fetchRows(reading, { schema, selected, traits, firstRow: done })) {
      const { rows } = fetched;
      const columns = fetched.columns.map((column) => {
        const tensor = tensors.get(column.name);
        return tensor && config.edition > 1 ? withTensorAxes(column, tensor) : column;
      });
      const origin = { file: file.path, numbers: numbersFrom(done + 1, rows) };
      const fileRows = { before: done, total };
      const readBytes = Math.round((file.sizeBytes * (done += rows)) / schema.rows);
      const chunk = typedChunk(columns, rows, origin, readBytes, unwanted);
      yield { ...chunk, traits, fileRows, freshValues: true };
    }
  } catch (error) {
    throw error instanceof QueryFailure ? unreadable(file.path, error.cause, done) : error;
  }
  if (done !== schema.rows) throw unreadable(file.path, `it should have ${schema.rows} rows`, done);
}
