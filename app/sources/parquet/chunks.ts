import path from 'node:path';
import duckdb, { type DataChunk } from '@duckdb/node-bindings';
import { DataError, reasonOf } from '../../base/errors.js';
import { MAX_RANK } from '../../base/limits.js';
import { quoted } from '../../base/wording.js';
import { isSelected } from '../../columns/names.js';
import { numbersFrom } from '../../columns/origin.js';
import { takeRows } from '../../columns/rows.js';
import type { ParsedColumn } from '../../system/native.js';
import { freeValues } from '../../values/free.js';
import { checkColumnCount, MOST_COLUMNS } from '../row-fault.js';
import type { Chunk, Reading } from '../source.js';
import { typedChunk } from '../typed-chunk.js';
import { pageChecker } from './checksums.js';
import { fetchRows, LARGE_BYTES, openDatabase, QueryFailure, type Fetched } from './duckdb.js';
import { rowRanges, sideBySide } from './ranges.js';
import { readSchema } from './schema.js';
import { readVector } from './vectors.js';

/** Copies a range of rows. The result shares no value memory with `column`. */
function copyRows(column: ParsedColumn, start: number, count: number): ParsedColumn {
  const part = takeRows(column, [[start, start + count]]);
  return part.values === column.values ? structuredClone(part) : part;
}

export async function* parquetChunks(reading: Reading): AsyncGenerator<Chunk> {
  const { file, bytes, config, job } = reading;
  let done = 0;
  const damaged = (error: unknown): never => {
    throw new DataError(
      `${file.path}${done > 0 ? ` after row ${done}` : ''}: this Parquet file is damaged or cut ` +
        `short (${reasonOf(error)}). Copy or export it again.`,
    );
  };
  const opening = openDatabase();
  const schema = await readSchema(bytes).catch(damaged);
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

  const database = await opening;
  const checkPages = pageChecker(bytes, schema.groups);
  const selection = wanted.map(([index]) => `#${index + 1}`).join(', ') || '0';
  // DuckDB treats a path as a glob, in which a backslash is a folder separator on every system.
  const absolute = path.resolve(file.path);
  const unspellable = path.sep === '/' && absolute.includes('\\');
  const parameter = unspellable
    ? `/dev/fd/${bytes.descriptor}`
    : absolute.replace(/[*?[]/g, '[$&]');
  const copy = (chunk: DataChunk, rows: number): ParsedColumn[] =>
    wanted.flatMap(([, leaves], index) =>
      readVector(reading, duckdb.data_chunk_get_vector(chunk, index), rows, leaves, selected),
    );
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
      yield { ...typedChunk(part, size, origin, readBytes, unwanted), freshValues: true };
    }
    if (step < rows) freeValues(columns);
  }
  if (done !== schema.rows) damaged(`it should have ${schema.rows} rows`);
}
