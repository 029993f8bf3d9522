import path from 'node:path';
import duckdb, { type Database, type DataChunk } from '@duckdb/node-bindings';
import { isSelected } from '../columns/names.js';
import { numbersFrom } from '../columns/origin.js';
import { DataError, reasonOf } from '../errors.js';
import type { ParsedColumn } from '../native.js';
import { quoted } from '../wording.js';
import { noteDropped } from './collector.js';
import { pageChecker } from './parquet-checksums.js';
import { readSchema } from './parquet-schema.js';
import { readVector } from './parquet-vectors.js';
import { checkColumnCount, MOST_COLUMNS } from './row-fault.js';
import { MAX_RANK, type Chunk, type Reading } from './source.js';
import { typedChunk } from './typed-chunk.js';

/** DuckDB holds a row group for each of its threads, and they spin while they wait for us. */
const MAX_THREADS = 4;

const databases = new Map<number, Promise<Database>>();

function openDatabase(threads: number): Promise<Database> {
  let database = databases.get(threads);
  if (!database) {
    const config = duckdb.create_config();
    duckdb.set_config(config, 'threads', String(threads));
    duckdb.set_config(config, 'read_ahead_depth', '0');
    for (const option of [
      'autoinstall_known_extensions',
      'autoload_known_extensions',
      'enable_external_file_cache',
    ]) {
      duckdb.set_config(config, option, 'false');
    }
    databases.set(threads, (database = duckdb.open(':memory:', config)));
  }
  return database;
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
  const database = openDatabase(Math.min(Math.ceil(job.threads / 2), MAX_THREADS));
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

  const checkPages = pageChecker(bytes, schema.groups);
  const connection = await duckdb.connect(await database);
  // DuckDB decodes the next chunk while this one is used.
  let fetching: Promise<DataChunk | null> | undefined;
  try {
    // Either way of reading ahead takes fresh memory for each row group.
    await duckdb.query(connection, 'SET disable_parquet_prefetching = true');
    const selection = wanted.map(([index]) => `#${index + 1}`).join(', ') || '0';
    const sql = `SELECT ${selection} FROM read_parquet($1, hive_partitioning = false)`;
    const statement = await duckdb.prepare(connection, sql);
    // DuckDB takes a path for a glob, in which a backslash parts folders on every system.
    const absolute = path.resolve(file.path);
    const unspellable = path.sep === '/' && absolute.includes('\\');
    duckdb.bind_varchar(
      statement,
      1,
      unspellable ? `/dev/fd/${bytes.descriptor}` : absolute.replace(/[*?[]/g, '[$&]'),
    );
    const result = await duckdb.execute_prepared_streaming(statement).catch(damaged);
    // The values are copied out at once, so that DuckDB's chunk is young when it is dropped.
    const nextRows = async (): Promise<{ size: number; columns: ParsedColumn[] } | undefined> => {
      const chunk = await (fetching ?? duckdb.fetch_chunk(result)).catch(damaged);
      const size = chunk ? duckdb.data_chunk_get_size(chunk) : 0;
      if (!chunk || size === 0) return undefined;
      (fetching = duckdb.fetch_chunk(result)).catch(() => undefined);
      const columns = wanted.flatMap(([, leaves], index) =>
        readVector(reading, duckdb.data_chunk_get_vector(chunk, index), size, leaves, selected),
      );
      return { size, columns };
    };
    for (let rows; (rows = await nextRows());) {
      const { size, columns } = rows;
      noteDropped(columns.reduce((sum, { values }) => sum + values.data.length, 0));
      await checkPages(done + size).catch(damaged);
      const origin = { file: file.path, numbers: numbersFrom(done + 1, size) };
      done += size;
      const readBytes = Math.round((file.sizeBytes * done) / schema.rows);
      yield { ...typedChunk(columns, size, origin, readBytes, unwanted), freshValues: true };
    }
    // A stream that fails just ends, so the count is what shows it.
    if (done !== schema.rows) damaged(`it should have ${schema.rows} rows`);
  } finally {
    await fetching?.catch(() => undefined);
    duckdb.disconnect_sync(connection);
  }
}
