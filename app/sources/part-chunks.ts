// A part's share of the sources: the rows that lie in its range of all the files' bytes. A row's
// place is worked out from the edges of its chunk, which every part finds alike.
import { TRAINING_SPLIT } from '../base/conventions.js';
import { originOfRows } from '../columns/origin.js';
import type { DatasetStructure } from '../columns/dataset.js';
import type { Part } from '../columns/part.js';
import { countFrom, countUp } from '../columns/vectors.js';
import type { Config } from '../config/schema.js';
import type { Job } from '../system/job.js';
import { chunksOf, type ByteRange, type PlacedChunk } from './chunks.js';
import type { ReadTable } from './media/media-files.js';
import type { Chunk, SourceFile } from './source.js';

function rangeOf(files: readonly SourceFile[], { index, count }: Part): ByteRange {
  const total = files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
  const edge = (part: number): number => (part === count ? Infinity : (total * part) / count);
  return [edge(index), edge(index + 1)];
}

interface MeasuredChunk extends PlacedChunk {
  /** How many of the chunk's rows lie before a place in all the files' bytes. */
  rowsBefore: (place: number) => number;
}

async function* measured(chunks: AsyncIterable<PlacedChunk>): AsyncGenerator<MeasuredChunk> {
  let reached = 0;
  for await (const placed of chunks) {
    const { chunk, readBytes, within: [first, last] = [0, Infinity] } = placed;
    const start = Math.max(reached, first);
    const end = (reached = Math.min(last, Math.max(start, readBytes)));
    const rowsBefore = (place: number): number => {
      if (chunk.fileRows) {
        // These do not depend on where a reader that passes over rows starts its chunks.
        const { before, total } = chunk.fileRows;
        const rows = Math.round((total * (place - first)) / (last - first));
        return Math.min(chunk.rows, Math.max(0, rows - before));
      }
      if (place <= start) return 0;
      return place > end ? chunk.rows : Math.round((chunk.rows * (place - start)) / (end - start));
    };
    yield { ...placed, rowsBefore };
  }
}

/** The rows from `start` to before `end`. The others are never parsed. */
function sliceChunk(chunk: Chunk, start: number, end: number): Chunk {
  if (end - start === chunk.rows) return chunk;
  return {
    ...chunk,
    rows: end - start,
    origin: originOfRows(chunk.origin, countFrom(start, end - start)),
    async parse(options) {
      const skipped = new Set(options.skippedRows);
      const skippedRows = countUp(chunk.rows).filter(
        (row) => row < start || row >= end || skipped.has(row - start),
      );
      const parsed = await chunk.parse({ ...options, skippedRows });
      const faults = parsed.faults.filter(({ row }) => row >= start && row < end);
      return { ...parsed, faults: faults.map((fault) => ({ ...fault, row: fault.row - start })) };
    },
    lineOf: (fault) => chunk.lineOf?.({ ...fault, row: fault.row + start }),
  };
}

export async function* chunksOfPart(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  readTable: ReadTable,
  part: Part,
): AsyncGenerator<PlacedChunk> {
  const range = rangeOf(files, part);
  for await (const placed of measured(chunksOf(files, config, job, readTable, { wanted: range }))) {
    const { chunk, rowsBefore } = placed;
    const [start, end] = [rowsBefore(range[0]), rowsBefore(range[1])];
    if (start < end) yield { ...placed, chunk: sliceChunk(chunk, start, end) };
    else chunk.release?.();
    if (end < chunk.rows) return;
    job.checkStop();
  }
}

/** Goes through all the files, but parses and decodes as little as their formats allow. Bad rows are counted like any other. */
export async function countTrainingRows(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  readTable: ReadTable,
  part: Part,
): Promise<NonNullable<DatasetStructure['part']>['trainingRows']> {
  const [start] = rangeOf(files, part);
  const counts = { before: 0, total: 0 };
  for await (const placed of measured(
    chunksOf(files, config, job.trial(), readTable, { countsOnly: true }),
  )) {
    placed.chunk.release?.();
    // The training files come first.
    if (placed.split !== TRAINING_SPLIT) break;
    counts.before += placed.rowsBefore(start);
    counts.total += placed.chunk.rows;
    job.checkStop();
  }
  return counts;
}
