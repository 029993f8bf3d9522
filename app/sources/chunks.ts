// The chunks of all a job's files, in order.
import { statSync, type Stats } from 'node:fs';
import { DataError } from '../base/errors.js';
import type { Config } from '../config/schema.js';
import { FileBytes } from '../system/file-bytes.js';
import type { Job } from '../system/job.js';
import { withPartitions } from './files/partitions.js';
import { takesAnyText } from './files/text-folders.js';
import type { AnnotatedRows } from './images/annotated-rows.js';
import { annotationFormatOf } from './images/annotation-files.js';
import { chooseKind } from './kinds.js';
import { MediaFiles, type ReadTable } from './media/media-files.js';
import { mediumOfFile } from './media/media.js';
import { withoutIndex } from './pandas-index.js';
import type { Chunk, SourceFile } from './source.js';
import { documentChunks } from './text/documents.js';
import { parallelChunks, parallelSets } from './text/parallel.js';

/** The first chunks are small, so that a look at the first rows decodes few files. */
const FILES_IN_CHUNK = { least: 8, most: 512 };

/** Throws if the file changed during the read, since the rows could then mix two versions of it. */
function checkUnchanged({ path, sizeBytes }: SourceFile, opened: Stats): void {
  const now = statSync(path, { throwIfNoEntry: false });
  if (now?.size !== sizeBytes || now.mtimeMs !== opened.mtimeMs || now.ino !== opened.ino)
    throw new DataError(`${path} changed while it was read. Run again once it is whole.`);
}

export type ByteRange = [start: number, end: number];

export interface PlacedChunk {
  chunk: Chunk;
  split: string;
  /** How far into all the files reading has come. */
  readBytes: number;
  /** Where the files that it comes from lie among all the files' bytes. */
  within?: ByteRange;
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

/** The code for annotations is loaded only by a job that has some. */
async function annotatedRowsFor(
  files: readonly SourceFile[],
  config: Config,
): Promise<AnnotatedRows | undefined> {
  if (!files.some((file) => annotationFormatOf(file, config))) return undefined;
  return new (await import('./images/annotated-rows.js')).AnnotatedRows();
}

/** Files that lie wholly outside `wanted` may be passed over. */
export async function* chunksOf(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  readTable: ReadTable,
  { wanted = [0, Infinity], countsOnly }: { wanted?: ByteRange; countsOnly?: boolean } = {},
): AsyncGenerator<PlacedChunk> {
  if (takesAnyText(config)) {
    yield* chunksAcrossFiles(files, config, job);
    return;
  }
  const media = {
    audio: new MediaFiles('audio', files, config, job, readTable),
    image: new MediaFiles('image', files, config, job, readTable),
  };
  const annotated = await annotatedRowsFor(files, config);
  const formatOf = (file: SourceFile) =>
    annotationFormatOf(file, config) ?? mediumOfFile(file, config);
  let before = 0;
  for (let next = 0; next < files.length;) {
    const file = files[next]!;
    const [{ split }, format] = [file, formatOf(file)];
    const within: ByteRange = [before, before + file.sizeBytes];
    if (format === 'coco') {
      const { cocoChunks } = await import('./images/coco.js');
      for await (const chunk of cocoChunks(file, annotated!, job))
        yield { chunk, split, readBytes: before + Math.round(chunk.readBytes), within };
      [next, before] = [next + 1, before + file.sizeBytes];
      continue;
    }
    if (format) {
      const count = Math.min(FILES_IN_CHUNK.most, FILES_IN_CHUNK.least + next);
      const offered = files.slice(next, next + count);
      const end = offered.findIndex((other) => other.split !== split || formatOf(other) !== format);
      const run = end < 0 ? offered : offered.slice(0, end);
      const chunk = await (format === 'voc'
        ? (await import('./images/voc.js')).vocChunk(run, annotated!, config)
        : media[format].chunk(run));
      next += chunk.rows;
      const start = before;
      before += chunk.readBytes;
      yield { chunk, split, readBytes: before, within: [start, before] };
      continue;
    }
    next++;
    if (within[1] < wanted[0] || within[0] >= wanted[1]) {
      before += file.sizeBytes;
      continue;
    }
    if (file.sizeBytes === 0) {
      job.notice(`${file.path} is empty.`);
      continue;
    }
    const opened = statSync(file.path);
    const bytes = await FileBytes.open(file.path, file.sizeBytes);
    try {
      const unwantedShare = Math.max(0, (wanted[0] - before) / file.sizeBytes);
      const reading = { file, bytes, config, job, clips: media.audio, unwantedShare, countsOnly };
      for await (const read of chooseKind(reading).read(reading)) {
        const chunk = withoutIndex(withPartitions(read, file), config, job);
        yield { chunk, split, readBytes: before + Math.round(chunk.readBytes), within };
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
  annotated?.announce(job);
  for (const own of Object.values(media))
    for await (const chunk of own.missing(job))
      yield { chunk, split: files[0]!.split, readBytes: before, within: [before, before] };
}
