// Checks that the Spark job in Python would read the pipeline's own sources as Hemline has just read them.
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

/** What of the sources only Hemline itself can read, if anything. */
export async function findUnreadable(
  files: readonly SourceFile[],
  dataset: Dataset,
  { format }: Config,
): Promise<string | undefined> {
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
    if (!isJson || byLine.get(path) === false) return `the format of ${path}`;
    if (start.startsWith('[') && names.some((name) => isWithin(name, 'column1')))
      return `the tuples in ${path}`;
  }
  const recoded = dataset.columns.find(({ isRecoded }) => isRecoded);
  if (recoded) return `the files' different units or class ids for ${quoted(recoded.name)}`;
  const untyped = dataset.columns.find((column) => column.untyped);
  if (untyped)
    throw new UsageError(
      `dtype: ${quoted(untyped.name)} has no value to show its type, which a Spark job must know. ` +
        'Give it a dtype, and axes if it holds lists, or leave it out of the columns.',
    );
  return undefined;
}
