// Streams a query's rows out of DuckDB, as columns.
import duckdb, { type DataChunk, type Database } from '@duckdb/node-bindings';
import { noteDropped } from '../../system/collector.js';
import type { ParsedColumn } from '../../system/native.js';
import { COLUMN_BYTES, QueryFailure, type Fetched } from './ranges.js';

/** A chunk has up to 2,048 rows of any size. After one this large, none is read ahead. */
export const LARGE_BYTES = 2 ** 24;
const SETTINGS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  enable_external_file_cache: 'false',
  // A query then runs on the thread that asks for its rows. More would only spin.
  threads: '1',
  // Its own ways of reading ahead take fresh memory for each row group.
  read_ahead_depth: '0',
};

let opening: Promise<Database> | undefined;

async function open(): Promise<Database> {
  const config = duckdb.create_config();
  for (const [key, value] of Object.entries(SETTINGS)) duckdb.set_config(config, key, value);
  const database = await duckdb.open(':memory:', config);
  const connection = await duckdb.connect(database);
  await duckdb.query(connection, 'SET GLOBAL disable_parquet_prefetching = true');
  duckdb.disconnect_sync(connection);
  return database;
}

export function openDatabase(): Promise<Database> {
  return (opening ??= open());
}

function fail(cause: unknown): never {
  throw new QueryFailure('', { cause });
}

/** `copy` takes a chunk's values out. */
export async function* fetchRows(
  database: Database,
  query: { sql: string; parameter: string; rows: number },
  copy: (chunk: DataChunk, rows: number) => ParsedColumn[],
): AsyncGenerator<Fetched> {
  const connection = await duckdb.connect(database);
  let ahead: Promise<DataChunk | null> | undefined;
  try {
    // It fills this buffer before it gives any rows, and then rests until it is empty.
    await duckdb.query(connection, "SET streaming_buffer_size = '1KB'");
    const statement = await duckdb.prepare(connection, query.sql);
    duckdb.bind_varchar(statement, 1, query.parameter);
    const result = await duckdb.execute_prepared_streaming(statement).catch(fail);
    let left = query.rows;
    // No variable holds the chunk beyond this call, so it is still young when it is collected.
    const next = async (readsAhead: boolean): Promise<Fetched | undefined> => {
      const chunk = await (ahead ?? duckdb.fetch_chunk(result)).catch(fail);
      const rows = chunk ? duckdb.data_chunk_get_size(chunk) : 0;
      if (!chunk || rows === 0) return undefined;
      ahead = readsAhead ? duckdb.fetch_chunk(result) : undefined;
      ahead?.catch(() => undefined);
      const columns = copy(chunk, rows);
      // This frees its text at once. The rest of it waits for the garbage collector.
      duckdb.data_chunk_reset(chunk);
      const sizeBytes = columns.reduce((sum, { values }) => sum + values.data.length, 0);
      return { rows, columns, sizeBytes };
    };
    for (let own = await next(false); own; own = await next(own.sizeBytes <= LARGE_BYTES)) {
      noteDropped(own.sizeBytes + own.columns.length * COLUMN_BYTES);
      left -= own.rows;
      yield own;
    }
    // A stream that fails just ends, so the count is what shows it.
    if (left !== 0) fail('its rows are not as many as it states');
  } finally {
    await ahead?.catch(() => undefined);
    duckdb.disconnect_sync(connection);
  }
}
