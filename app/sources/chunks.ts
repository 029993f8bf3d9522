// The chunks of all a job's files, in order.
import { statSync, type Stats } from 'node:fs';
import { DataError } from '../base/errors.js';
import type { Config } from '../config/schema.js';
import { CLIP_NAME } from '../media/audio-format.js';
import { FileBytes } from '../system/file-bytes.js';
import type { Job } from '../system/job.js';
import { Clips, type ReadTable } from './audio/clips.js';
import { withPartitions } from './files/partitions.js';
import { takesAnyText } from './files/text-folders.js';
import { chooseKind } from './kinds.js';
import { withoutIndex } from './pandas-index.js';
import type { Chunk, SourceFile } from './source.js';
import { documentChunks } from './text/documents.js';
import { parallelChunks, parallelSets } from './text/parallel.js';

const CLIPS_IN_CHUNK = 512;

export function isClip({ path }: SourceFile, { format }: Config): boolean {
  return format === 'audio' || (format === undefined && CLIP_NAME.test(path));
}

/** Throws if the file changed during the read, since the rows could then mix two versions of it. */
function checkUnchanged({ path, sizeBytes }: SourceFile, opened: Stats): void {
  const now = statSync(path, { throwIfNoEntry: false });
  if (now?.size !== sizeBytes || now.mtimeMs !== opened.mtimeMs || now.ino !== opened.ino)
    throw new DataError(`${path} changed while it was read. Run again once it is whole.`);
}

interface PlacedChunk {
  chunk: Chunk;
  split: string;
  /** How far into all the files reading has come. */
  readBytes: number;
}

/** For the formats in which a row takes one whole file, or lines of several. */
async function* chunksAcrossFiles(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
): AsyncGenerator<PlacedChunk> {
  const stats = files.map((file) => statSync(file.path));
  if (config.format === 'documents')
    for await (const own of documentChunks(files, config, job))
      yield { ...own, readBytes: own.chunk.readBytes };
  let before = 0;
  for (const set of config.format === 'parallel' ? parallelSets(files) : []) {
    for await (const chunk of parallelChunks(set, config, job))
      yield { chunk, split: set[0]!.split, readBytes: before + Math.round(chunk.readBytes) };
    before += set.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  }
  for (const [at, file] of files.entries()) checkUnchanged(file, stats[at]!);
}

export async function* chunksOf(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  readTable: ReadTable,
): AsyncGenerator<PlacedChunk> {
  if (takesAnyText(config)) {
    yield* chunksAcrossFiles(files, config, job);
    return;
  }
  const clips = new Clips(files, config, job, readTable);
  let before = 0;
  for (let next = 0; next < files.length;) {
    const file = files[next]!;
    const { split } = file;
    if (isClip(file, config)) {
      const run = files.slice(next, next + CLIPS_IN_CHUNK);
      const end = run.findIndex((other) => other.split !== split || !isClip(other, config));
      const chunk = await clips.chunk(end < 0 ? run : run.slice(0, end));
      next += chunk.rows;
      yield { chunk, split, readBytes: (before += chunk.readBytes) };
      continue;
    }
    next++;
    if (file.sizeBytes === 0) {
      job.notice(`${file.path} is empty.`);
      continue;
    }
    const opened = statSync(file.path);
    const bytes = await FileBytes.open(file.path, file.sizeBytes);
    try {
      const reading = { file, bytes, config, job, clips };
      for await (const read of chooseKind(reading).read(reading)) {
        const chunk = withoutIndex(withPartitions(read, file), config, job);
        yield { chunk, split, readBytes: before + Math.round(chunk.readBytes) };
      }
    } catch (error) {
      checkUnchanged(file, opened);
      throw error;
    } finally {
      bytes.close();
    }
    checkUnchanged(file, opened);
    before += file.sizeBytes;
  }
  for await (const chunk of clips.missing(job))
    yield { chunk, split: files[0]!.split, readBytes: before };
}
