// Text files that differ only in their extension, such as corpus.en and corpus.de, line beside line.
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { counted, listed } from '../../base/wording.js';
import { numbersFrom } from '../../columns/origin.js';
import type { Config } from '../../config/schema.js';
import type { FileBytes } from '../../system/file-bytes.js';
import type { Job } from '../../system/job.js';
import type { Chunk, SourceFile } from '../source.js';
import { chunkWithFaults } from '../typed-chunk.js';
import { lineBlocks, textsAsColumn, type LineBlock } from './lines.js';
import { openText } from './open-text.js';

/** A file's path without its extension, and that extension, which names its column. */
export function sideOf(file: string): { stem: string; side: string } {
  const { dir, name, ext } = path.parse(file.replace(/\.gz$/i, ''));
  return { stem: path.join(dir, name), side: ext.slice(1) };
}

/** The files of each corpus. It throws unless all have the same sides, and at least two. */
export function parallelSets(files: readonly SourceFile[]): SourceFile[][] {
  const sets = new Map<string, SourceFile[]>();
  for (const file of files) {
    const key = path.resolve(sideOf(file.path).stem);
    sets.set(key, [...(sets.get(key) ?? []), file]);
  }
  const sides = [...new Set(files.map((file) => sideOf(file.path).side))];
  for (const set of sets.values()) {
    const [first] = set as [SourceFile];
    const own = set.map((file) => sideOf(file.path).side);
    const lacking = sides.filter((side) => !own.includes(side)).map((side) => `.${side}`);
    if (lacking.length > 0 || new Set(own).size < Math.max(2, own.length) || own.includes(''))
      throw new DataError(
        `${first.path} has no partner${lacking.length > 0 ? ` that ends in ${listed(lacking)}` : ''} among the sources. Parallel files differ only in their extension, as corpus.en and corpus.de do. Name all the files of each corpus, and no others.`,
      );
    const other = set.find(({ split }) => split !== first.split);
    if (other)
      throw new DataError(
        `${first.path} is in ${first.split}, and its partner ${other.path} in ${other.split}. Give both to one split.`,
      );
  }
  return [...sets.values()];
}

/** One file's lines, of which some have been read and not yet taken. */
class Side {
  readonly bytes: FileBytes;
  waiting: Buffer[] = [];
  /** The lines and the share of the file that have been read. */
  lines = 0;
  share = 0;
  readonly #blocks: AsyncGenerator<LineBlock>;

  constructor(bytes: FileBytes) {
    this.bytes = bytes;
    this.#blocks = lineBlocks(bytes);
  }

  /** Returns whether any line is left. */
  async refill(): Promise<boolean> {
    if (this.waiting.length > 0) return true;
    const { done, value } = await this.#blocks.next();
    if (done) return false;
    this.waiting = value.lines;
    this.lines += value.lines.length;
    this.share = value.end / this.bytes.sizeBytes;
    return true;
  }
}

async function unequalLengths(sides: readonly Side[]): Promise<DataError> {
  for (const side of sides) while (await side.refill()) side.waiting = [];
  const counts = sides.map(({ bytes, lines }) => `${bytes.path} has ${counted(lines, 'line')}`);
  return new DataError(
    `${counts.join(', and ')}, so they cannot be read line beside line. Look for a line that was lost or broken in two.`,
  );
}

export async function* parallelChunks(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
): AsyncGenerator<Chunk> {
  const sides: Side[] = [];
  const sizeBytes = files.reduce((sum, file) => sum + file.sizeBytes, 0);
  const names = files.map((file) => sideOf(file.path).side);
  const place = `${sideOf(files[0]!.path).stem}.{${names.join()}}`;
  try {
    for (const file of files) sides.push(new Side(await openText(file, config, job)));
    for (let line = 1; ;) {
      const haveMore = await Promise.all(sides.map((side) => side.refill()));
      if (!haveMore.includes(true)) return;
      if (haveMore.includes(false)) throw await unequalLengths(sides);
      const rows = Math.min(...sides.map(({ waiting }) => waiting.length));
      const parts = sides.map(({ waiting, bytes }, at) => {
        const lines = waiting.splice(0, rows);
        const empty = lines.findIndex((own) => own.length === 0);
        if (empty >= 0)
          job.notice(
            `${bytes.path} line ${line + empty} is empty. Such a row is an example too, unless the step filter removes it.`,
            'empty line',
          );
        return textsAsColumn(names[at]!, lines);
      });
      const faults = new Map(parts.flatMap((part) => part.faults).map((own) => [own.row, own]));
      yield chunkWithFaults(
        parts.map(({ column }) => column),
        [...faults.values()],
        { file: place, lines: numbersFrom(line, rows) },
        Math.min(...sides.map(({ share }) => share)) * sizeBytes,
      );
      line += rows;
    }
  } finally {
    for (const { bytes } of sides) bytes.close();
  }
}
