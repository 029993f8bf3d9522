// Checks that a Spark job would read the pipeline's own sources as Hemline has just read them.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { constants, gunzipSync } from 'node:zlib';
import { UsageError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import type { Dataset } from '../columns/dataset.js';
import { isWithin } from '../columns/names.js';
import type { Config } from '../config/schema.js';
import type { SourceFile } from '../sources/source.js';

async function startOf(file: string): Promise<string> {
  const head = await buffer(createReadStream(file, { end: 2 ** 14 }));
  const isGzip = head[0] === 0x1f && head[1] === 0x8b;
  const plain = isGzip ? gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH }) : head;
  return plain.toString('utf8', 0, 2 ** 14).trimStart();
}

export async function checkSparkSample(
  files: readonly SourceFile[],
  dataset: Dataset,
  { format }: Config,
): Promise<void> {
  // A file has one row per line exactly when its origin has line numbers but no row numbers.
  const byLine = new Map<string, boolean>();
  for (const { origin } of dataset.structures())
    byLine.set(origin.file, origin.lines !== undefined && origin.numbers === undefined);
  const names = [...dataset.columns.map(({ name }) => name), ...dataset.leftOut];
  for (const { path } of files) {
    const start = await startOf(path);
    if (start === '' || start.startsWith('PAR1')) continue;
    const isJson =
      format === 'jsonl' ||
      /\.(jsonl|ndjson)(\.gz)?$/i.test(path) ||
      /^(\{\s*["}]|\[\s*[-\d"[\]{])/.test(start);
    if (!isJson || byLine.get(path) === false)
      throw new UsageError(
        `sources: a Spark job reads Parquet and JSON Lines, and ${path} was read as neither. ` +
          'Write it as one of those or, if it has a JSON value a line, set format: jsonl.',
      );
    if (start.startsWith('[') && names.some((name) => isWithin(name, 'column1')))
      throw new UsageError(
        `sources: a Spark job cannot read rows that are tuples, as those of ${path} are. Write each row as an object.`,
      );
  }
  const recoded = dataset.columns.find(({ isRecoded }) => isRecoded);
  if (recoded)
    throw new UsageError(
      `sources: the files differ in the unit or the class ids of ${quoted(recoded.name)}, which a Spark job cannot bring together. Write them alike first.`,
    );
  const untyped = dataset.columns.find((column) => column.untyped);
  if (untyped)
    throw new UsageError(
      `dtype: ${quoted(untyped.name)} has no value to show its type, which a Spark job must know. ` +
        'Give it a dtype, and axes if it holds lists, or leave it out of the columns.',
    );
}
