// Streams a query's rows out of DuckDB, as columns.
import duckdb, { type DataChunk, type Database } from '@duckdb/node-bindings';
import type { RowGroup } from 'hyparquet';
import type { ParsedColumn } from '../native.js';
import { noteDropped } from './collector.js';

/** Its threads spin while they wait for us. */
const MAX_THREADS = 4;
/** Each holds a row group, and buffers for every column. */
const [GROUPS_BYTES, COLUMN_BYTES] = [2 ** 26, 2 ** 18];
/** A chunk has up to 2,048 rows, however large they are. Past this size, one at a time is enough. */
export const LARGE_BYTES = 2 ** 24;
const SETTINGS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  enable_external_file_cache: 'false',
  // Its own ways of reading ahead take fresh memory for each row group.
  read_ahead_depth: '0',
};

const databases = new Map<number, Promise<Database>>();

async function open(threads: number): Promise<Database> {
  const config = duckdb.create_config();
  for (const [key, value] of Object.entries({ ...SETTINGS, threads: String(threads) }))
    duckdb.set_config(config, key, value);
  const database = await duckdb.open(':memory:', config);
  const connection = await duckdb.connect(database);
  await duckdb.query(connection, 'SET GLOBAL disable_parquet_prefetching = true');
  duckdb.disconnect_sync(connection);
  return database;
}

/** The database with as many threads as these row groups have use and room for. */
export function databaseFor(groups: readonly RowGroup[], jobThreads: number): Promise<Database> {
  const largest = groups.reduce(
    (most, { total_byte_size: size, columns }) =>
      Math.max(most, Number(size) + columns.length * COLUMN_BYTES),
    1,
  );
  const room = Math.floor(GROUPS_BYTES / largest);
  const threads = Math.max(1, Math.min(jobThreads, MAX_THREADS, groups.length, room) || 1);
  if (!databases.has(threads)) databases.set(threads, open(threads));
  return databases.get(threads)!;
}

export interface Fetched {
  rows: number;
  columns: ParsedColumn[];
  sizeBytes: number;
}

/** `copy` takes a chunk's values out, and `fail` throws for an error of DuckDB's. */
export async function* fetchRows(
  database: Database,
  query: { sql: string; parameter: string },
  copy: (chunk: DataChunk, rows: number) => ParsedColumn[],
  fail: (error: unknown) => never,
): AsyncGenerator<Fetched> {
  const connection = await duckdb.connect(database);
  let ahead: Promise<DataChunk | null> | undefined;
  try {
    // It takes no account of what lists hold, so its default of 1 MB can be gigabytes.
    await duckdb.query(connection, "SET streaming_buffer_size = '200KB'");
    const statement = await duckdb.prepare(connection, query.sql);
    duckdb.bind_varchar(statement, 1, query.parameter);
    const result = await duckdb.execute_prepared_streaming(statement).catch(fail);
    // No variable holds the chunk beyond this call, so it is still young when it is collected.
    const next = async (readsAhead: boolean): Promise<Fetched | undefined> => {
      const chunk = await (ahead ?? duckdb.fetch_chunk(result)).catch(fail);
      const rows = chunk ? duckdb.data_chunk_get_size(chunk) : 0;
      if (!chunk || rows === 0) return undefined;
      ahead = readsAhead ? duckdb.fetch_chunk(result) : undefined;
      ahead?.catch(() => undefined);
      const columns = copy(chunk, rows);
      const sizeBytes = columns.reduce((sum, { values }) => sum + values.data.length, 0);
      return { rows, columns, sizeBytes };
    };
    for (let own = await next(false); own; own = await next(own.sizeBytes <= LARGE_BYTES)) {
      noteDropped(own.sizeBytes);
      yield own;
    }
  } finally {
    await ahead?.catch(() => undefined);
    duckdb.disconnect_sync(connection);
  }
}
