import path from 'node:path';
import duckdb, { type DataChunk } from '@duckdb/node-bindings';
import { DataError, reasonOf } from '../../base/errors.js';
import { MAX_RANK } from '../../base/limits.js';
import { quoted } from '../../base/wording.js';
import { isSelected } from '../../columns/names.js';
import { numbersFrom } from '../../columns/origin.js';
import { takeRows } from '../../columns/rows.js';
import type { FileBytes } from '../../system/file-bytes.js';
import type { ParsedColumn } from '../../system/native.js';
import { freeValues } from '../../values/free.js';
import { withTensorAxes } from '../arrow/tensors.js';
import { checkColumnCount, MOST_COLUMNS } from '../row-fault.js';
import type { Chunk, Reading } from '../source.js';
import { typedChunk } from '../typed-chunk.js';
import { pageChecker } from './checksums.js';
import { fetchRows, LARGE_BYTES, openDatabase, QueryFailure, type Fetched } from './duckdb.js';
import { withMapsAsLists } from './key-sets.js';
import { readNotes } from './notes.js';
import { rowRanges, sideBySide } from './ranges.js';
import { readSchema, type ParquetSchema } from './schema.js';
import { readVector } from './vectors.js';

/** Copies a range of rows. The result shares no value memory with `column`. */
function copyRows(column: ParsedColumn, start: number, count: number): ParsedColumn {
  const part = takeRows(column, [[start, start + count]]);
  return part.values === column.values ? structuredClone(part) : part;
}

function unreadable(file: string, error: unknown, rowsRead = 0): DataError {
  const place = `${file}${rowsRead > 0 ? ` after row ${rowsRead}` : ''}`;
  const reason = reasonOf(error);
  return new DataError(
    /not implemented|unsupported (compression|parquet)|encrypt|MAP_KEY_VALUE/i.test(reason)
      ? `${place}: this file uses a part of Parquet that Hemline does not read (${reason}). Export it again with pyarrow's defaults.`
      : `${place}: this Parquet file is damaged or cut short (${reason}). Copy or export it again.`,
  );
}

export async function* parquetChunks(reading: Reading): AsyncGenerator<Chunk> {
  // It opens while the schema is read, and any failure comes out when it is next asked for.
  openDatabase().catch(() => undefined);
  const schema = await readSchema(reading.bytes).catch((error: unknown) => {
    throw unreadable(reading.file.path, error);
  });
  // The copy has no name, and Windows has no other way to point DuckDB to it.
  const needsCopy = schema.keySets.length > 0 && process.platform !== 'win32';
  const copy = needsCopy ? await withMapsAsLists(reading.bytes, schema.keySets) : undefined;
  try {
    yield* readRows(reading, schema, copy);
  } finally {
    copy?.close();
  }
}

/** DuckDB reads `standIn` in the place of the file, if there is one. */
async function* readRows(
  reading: Reading,
  schema: ParquetSchema,
  standIn?: FileBytes,
): AsyncGenerator<Chunk> {
  const { file, bytes, config, job } = reading;
  let done = 0;
  const damaged = (error: unknown): never => {
    throw unreadable(file.path, error, done);
  };
  const names = schema.columns.flat().map(({ name }) => name);
  const selected = new Set(names.filter((name) => isSelected(name, config.columns)));
  checkColumnCount(selected.size, MOST_COLUMNS.declared, file.path);
  const unwanted = names.filter((name) => !selected.has(name));
  const wanted = [...schema.columns.entries()].filter(([, leaves]) =>
    leaves.some(({ name }) => selected.has(name)),
  );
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

  const database = await openDatabase();
  const checkPages = pageChecker(bytes, schema.groups);
  const selection = wanted.map(([index]) => `#${index + 1}`).join(', ') || '0';
  // DuckDB treats a path as a glob, in which a backslash is a folder separator on every system.
  const absolute = path.resolve(file.path);
  const unspellable = path.sep === '/' && absolute.includes('\\');
  const parameter =
    standIn || unspellable
      ? `/dev/fd/${(standIn ?? bytes).descriptor}`
      : absolute.replace(/[*?[]/g, '[$&]');
  const copy = (chunk: DataChunk, rows: number): ParsedColumn[] =>
    wanted
      .flatMap(([, leaves], index) => {
        const vector = duckdb.data_chunk_get_vector(chunk, index);
        return readVector(reading, vector, rows, leaves, selected, traits);
      })
      .map((column) => {
        const tensor = tensors.get(column.name);
        return tensor && config.edition > 1 ? withTensorAxes(column, tensor) : column;
      });
  const query = (rows: number, filter = ''): AsyncGenerator<Fetched> => {
    const sql = `SELECT ${selection} FROM read_parquet($1, hive_partitioning = false) ${filter}`;
    return fetchRows(database, { sql, parameter, rows }, copy);
  };
  // A column named `file_row_number` would shadow the one that the range queries filter on.
  const hidesNumbers = names.some((name) => /^file_row_number\b/i.test(name));
  const queries = (hidesNumbers ? undefined : rowRanges(schema.groups))?.map(([start, end]) =>
    query(end - start, `WHERE file_row_number >= ${start} AND file_row_number < ${end}`),
  );
  async function* fetched(): AsyncGenerator<Fetched> {
    try {
      yield* queries ? sideBySide(queries, job.threads) : query(schema.rows);
    } catch (error) {
      throw error instanceof QueryFailure ? damaged(error.cause) : error;
    }
  }

  for await (const { rows, columns, sizeBytes } of fetched()) {
    await checkPages(done + rows).catch(damaged);
    // Several chunks are in memory at once, so a large one is passed on in parts.
    const step = Math.ceil(rows / Math.max(1, Math.ceil(sizeBytes / LARGE_BYTES)));
    for (let start = 0; start < rows; start += step) {
      const size = Math.min(step, rows - start);
      const part = size === rows ? columns : columns.map((column) => copyRows(column, start, size));
      const origin = { file: file.path, numbers: numbersFrom(done + 1, size) };
      const readBytes = Math.round((file.sizeBytes * (done += size)) / schema.rows);
      yield { ...typedChunk(part, size, origin, readBytes, unwanted), traits, freshValues: true };
    }
    if (step < rows) freeValues(columns);
  }
  if (done !== schema.rows) damaged(`it should have ${schema.rows} rows`);
}
