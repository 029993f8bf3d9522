// Spark, Hive and pyarrow move a column out of the files and into folder names such as `label=0`.
import path from 'node:path';
import { unescape } from 'node:querystring';
import { DataError } from '../../base/errors.js';
import { listed, quoted } from '../../base/wording.js';
import type { Column } from '../../columns/batch.js';
import type { Config } from '../../config/schema.js';
import type { Job } from '../../system/job.js';
import { native } from '../../system/native.js';
import { pickRows } from '../../values/pick-rows.js';
import { describeFault } from '../row-fault.js';
import type { Chunk, SourceFile } from '../source.js';
import type { Listed } from './listed.js';

const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';

function partitionsIn(folder: string): [key: string, value: string][] {
  return folder.split(path.sep).flatMap((name): [string, string][] => {
    const [, key, value] = /^([^=]+)=([^=]*)$/.exec(name) ?? [];
    return key === undefined ? [] : [[unescape(key), unescape(value!)]];
  });
}

/**
 * Each file's partitions. A folder such as `lr=0.1` may merely lie above the data, so a key counts
 * only below a folder that was named, where it tells files apart, or where a setting names it.
 */
export function partitionsOf(
  files: readonly Listed[],
  { edition, columns = [], dtype, sourceTypes, transform }: Config,
  job: Job,
): Map<string, string>[] {
  const found = files.map((file) => new Map(partitionsIn(path.resolve(file.path, '..'))));
  const below = files.flatMap(({ path: file, top }) =>
    top === undefined ? [] : partitionsIn(path.relative(top, path.dirname(file))),
  );
  const named = new Set([
    ...below.map(([key]) => key),
    ...columns,
    ...[dtype, sourceTypes, transform].flatMap((setting) => [...setting.keys()]),
  ]);
  const firsts = new Map(found.toReversed().flatMap((own) => [...own]));
  const differs = (key: string): boolean =>
    found.some((own) => own.has(key) && own.get(key) !== firsts.get(key));
  const keys = [...firsts.keys()].filter((key) => named.has(key) || differs(key));
  if (edition === 1) {
    if (keys.length > 0) job.notice(`Folder names such as ${keys[0]}=... are not read as columns.`);
    return found.map(() => new Map());
  }
  if (keys.length > 0)
    job.notice(
      `The folders' names give ${keys.length > 1 ? 'the columns' : 'the column'} ${listed(keys.map(quoted))}.`,
    );
  return found.map((own) => new Map([...own].filter(([key]) => keys.includes(key))));
}

/** Adds a column for each partition, typed as a table's cells are. A column in the file itself wins. */
export function withPartitions(chunk: Chunk, { path: file, partitions }: SourceFile): Chunk {
  if (!partitions?.size) return chunk;
  return {
    ...chunk,
    async parse(options) {
      const parsed = await chunk.parse(options);
      const inFile = new Set([...parsed.columns.map(({ name }) => name), ...parsed.unwanted]);
      const own = [...partitions].filter(
        ([key, value]) => !inFile.has(key) && value !== NULL_PARTITION,
      );
      if (own.length === 0) return parsed;
      const cells = await native().parseCells(
        Buffer.from(own.map(([, value]) => `${value}\0`).join('')),
        { ...options, skippedRows: undefined },
        own.map(([key]) => key),
      );
      if (cells.faults[0])
        throw new DataError(`The folder of ${file}: ${describeFault(cells.faults[0])}`);
      const left = new Set([
        ...(options.skippedRows ?? []),
        ...parsed.faults.map(({ row }) => row),
      ]);
      const rows = new Int32Array(chunk.rows - left.size);
      return {
        columns: [
          ...parsed.columns,
          ...cells.columns.map((column) => pickRows(column as Column, rows)),
        ],
        faults: parsed.faults,
        unwanted: [...parsed.unwanted, ...cells.unwanted],
      };
    },
  };
}
