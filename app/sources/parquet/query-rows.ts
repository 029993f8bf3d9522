// Reads any Parquet file through DuckDB.
import path from 'node:path';
import duckdb, { type DataChunk } from '@duckdb/node-bindings';
import { takeRows } from '../../columns/rows.js';
import type { Traits } from '../../columns/traits.js';
import type { FileBytes } from '../../system/file-bytes.js';
import type { ParsedColumn } from '../../system/native.js';
import { freeValues } from '../../values/free.js';
import type { Reading } from '../source.js';
import { pageChecker } from './checksums.js';
import { fetchRows, LARGE_BYTES, openDatabase } from './duckdb.js';
import { withMapsAsLists } from './key-sets.js';
import { QueryFailure, rowRanges, sideBySide, type Fetched } from './ranges.js';
import type { ParquetSchema } from './schema.js';
import { readVector } from './vectors.js';

export interface Query {
  schema: ParquetSchema;
  selected: ReadonlySet<string>;
  /** The columns' units of time are added to it. */
  traits: Map<string, Traits>;
  /** The rows before this one have been read already. */
  firstRow: number;
}

/** Copies a range of rows. The result shares no value memory with `column`. */
function copyRows(column: ParsedColumn, start: number, count: number): ParsedColumn {
  const part = takeRows(column, [[start, start + count]]);
  return part.values === column.values ? structuredClone(part) : part;
}

/** DuckDB reads `standIn` in the place of the file, if there is one. */
async function* fetchAll(
  reading: Reading,
  { schema, selected, traits }: Query,
  standIn?: FileBytes,
): AsyncGenerator<Fetched> {
  const { file, bytes, job } = reading;
  const wanted = [...schema.columns.entries()].filter(([, leaves]) =>
    leaves.some(({ name }) => selected.has(name)),
  );
  const database = await openDatabase();
  const selection = wanted.map(([index]) => `#${index + 1}`).join(', ') || '0';
  // DuckDB treats a path as a glob, in which a backslash is a folder separator on every system.
  const absolute = path.resolve(file.path);
  const unspellable = path.sep === '/' && absolute.includes('\\');
  const parameter =
    standIn || unspellable
      ? `/dev/fd/${(standIn ?? bytes).descriptor}`
      : absolute.replace(/[*?[]/g, '[$&]');
  const copy = (chunk: DataChunk, rows: number): ParsedColumn[] =>
    wanted.flatMap(([, leaves], index) => {
      const vector = duckdb.data_chunk_get_vector(chunk, index);
      return readVector(reading, vector, rows, leaves, selected, traits);
    });
  const query = (rows: number, filter = ''): AsyncGenerator<Fetched> => {
    const sql = `SELECT ${selection} FROM read_parquet($1, hive_partitioning = false) ${filter}`;
    return fetchRows(database, { sql, parameter, rows }, copy);
  };
  // A column named `file_row_number` would shadow the one that the range queries filter on.
  const hidesNumbers = schema.columns.flat().some(({ name }) => /^file_row_number\b/i.test(name));
  const queries = (hidesNumbers ? undefined : rowRanges(schema.groups))?.map(([start, end]) =>
    query(end - start, `WHERE file_row_number >= ${start} AND file_row_number < ${end}`),
  );
  yield* queries ? sideBySide(queries, job.threads) : query(schema.rows);
}

/** It throws a QueryFailure where the file is at fault. */
export async function* queryRows(reading: Reading, query: Query): AsyncGenerator<Fetched> {
  const { keySets, groups } = query.schema;
  const checkPages = pageChecker(reading.bytes, groups);
  // The copy has no name, and Windows has no other way to point DuckDB to it.
  const needsCopy = keySets.length > 0 && process.platform !== 'win32';
  const copy = needsCopy ? await withMapsAsLists(reading.bytes, keySets) : undefined;
  let done = 0;
  try {
    for await (const fetched of fetchAll(reading, query, copy)) {
      const { rows, columns, sizeBytes } = fetched;
      const first = Math.max(0, query.firstRow - done);
      await checkPages((done += rows)).catch((cause: unknown) => {
        throw new QueryFailure('', { cause });
      });
      // Several chunks are in memory at once, so a large one is passed on in parts.
      const step = Math.ceil(rows / Math.max(1, Math.ceil(sizeBytes / LARGE_BYTES)));
      if (first === 0 && step === rows) {
        yield fetched;
        continue;
      }
      for (let start = first; start < rows; start += step) {
        const size = Math.min(step, rows - start);
        const part = columns.map((column) => copyRows(column, start, size));
        yield { rows: size, columns: part, sizeBytes: (sizeBytes * size) / rows };
      }
      freeValues(columns);
    }
  } finally {
    copy?.close();
  }
}
