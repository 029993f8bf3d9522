import path from 'node:path';
import duckdb, { type Database } from '@duckdb/node-bindings';
import { isSelected } from '../columns/names.js';
import { numbersFrom } from '../columns/origin.js';
import { rangesWithout } from '../columns/take.js';
import { DataError, reasonOf } from '../errors.js';
import { quoted } from '../wording.js';
import { pageChecker } from './parquet-checksums.js';
import { readSchema } from './parquet-schema.js';
import { readVector } from './parquet-vectors.js';
import { checkColumnCount, MOST_COLUMNS } from './row-fault.js';
import { MAX_RANK, type Chunk, type Reading } from './source.js';

/** DuckDB holds a row group for each of its threads, and they spin while they wait for us. */
const MAX_THREADS = 4;

const databases = new Map<number, Promise<Database>>();

function openDatabase(threads: number): Promise<Database> {
  let database = databases.get(threads);
  if (!database) {
    const config = duckdb.create_config();
    duckdb.set_config(config, 'threads', String(threads));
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
  try {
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
    for (;;) {
      const chunk = await duckdb.fetch_chunk(result).catch(damaged);
      const size = chunk ? duckdb.data_chunk_get_size(chunk) : 0;
      if (!chunk || size === 0) break;
      await checkPages(done + size).catch(damaged);
      const numbers = numbersFrom(done + 1, size);
      done += size;
      yield {
        rows: size,
        origin: { file: file.path, numbers },
        readBytes: Math.round((file.sizeBytes * done) / schema.rows),
        freshValues: true,
        // Async, so that a column's refusal is a rejection, as from any other parser.
        // oxlint-disable-next-line typescript/require-await
        async parse({ skippedRows }) {
          const ranges = rangesWithout(size, skippedRows);
          const columns = wanted.flatMap(([, leaves], index) => {
            const vector = duckdb.data_chunk_get_vector(chunk, index);
            return readVector(reading, { vector, size, ranges }, leaves, selected);
          });
          return { columns, faults: [], unwanted };
        },
        release: () => duckdb.data_chunk_reset(chunk),
      };
    }
    // A stream that fails just ends, so the count is what shows it.
    if (done !== schema.rows) damaged(`it should have ${schema.rows} rows`);
  } finally {
    duckdb.disconnect_sync(connection);
  }
}
