import { appendFile, closeSync, fstatSync, open, openSync, read, rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { DataError } from '../base/errors.js';
import { CHUNK_BYTES, CHUNK_ROWS, MAX_ROW_BYTES } from '../base/limits.js';
import { BufferPool } from './buffer-pool.js';
import { tempFailure, tempName } from './temp-file.js';

const HEAD_BYTES = 2 ** 18;
/** How much of a block is looked at to tell how long its lines are. */
const SAMPLE_BYTES = 2 ** 12;
const [readInto, append] = [promisify(read), promisify(appendFile)];

/**
 * An open file, read by position. It is opened and closed synchronously, without the thread pool,
 * since a job may have thousands of files.
 */
export class FileBytes {
  readonly path: string;
  readonly sizeBytes: number;
  readonly descriptor: number;
  /** The first bytes, from which the format is detected. */
  head: Buffer = Buffer.alloc(0);
  readonly #pool = new BufferPool(CHUNK_BYTES);

  private constructor(path: string, descriptor: number, sizeBytes: number) {
    this.path = path;
    this.descriptor = descriptor;
    this.sizeBytes = sizeBytes;
  }

  static async open(path: string, sizeBytes: number): Promise<FileBytes> {
    const bytes = new FileBytes(path, openSync(path, 'r'), sizeBytes);
    try {
      bytes.head = await bytes.read(0, HEAD_BYTES);
    } catch (error) {
      bytes.close();
      throw error;
    }
    return bytes;
  }

  /** Writes `content` to an unlinked temporary file. Messages refer to it as `path`. */
  static async holding(path: string, content: AsyncIterable<Buffer>): Promise<FileBytes> {
    const fail = (error: unknown): never => {
      throw tempFailure(error);
    };
    const name = tempName();
    const descriptor = await promisify(open)(name, 'wx+', 0o600).catch(fail);
    try {
      rmSync(name, { force: true });
      for await (const piece of content) await append(descriptor, piece).catch(fail);
      const bytes = new FileBytes(path, descriptor, fstatSync(descriptor).size);
      bytes.head = await bytes.read(0, HEAD_BYTES);
      return bytes;
    } catch (error) {
      closeSync(descriptor);
      throw error;
    }
  }

  /** Returns fewer than `count` bytes only at the end of the file. */
  async read(position: number, count: number): Promise<Buffer> {
    const end = Math.min(position + count, this.sizeBytes);
    if (end <= this.head.length) return this.head.subarray(position, end);
    const size = Math.max(0, end - position);
    const buffer = size === CHUNK_BYTES ? this.#pool.take() : Buffer.allocUnsafeSlow(size);
    for (let done = 0; done < buffer.length;) {
      const { bytesRead } = await readInto(
        this.descriptor,
        buffer,
        done,
        buffer.length - done,
        position + done,
      );
      if (bytesRead === 0) {
        throw new DataError(`${this.path} shrank while it was read. Run again once it is whole.`);
      }
      done += bytesRead;
    }
    return buffer;
  }

  /** Returns the buffer that `part` was read into to the pool, for a later read to use. */
  release(part: Buffer): void {
    this.#pool.give(part);
  }

  /**
   * Reads from `position`, twice as much each time, until `take` finds a whole row in it. `take`
   * must give a result for the last bytes of the file. `line` is where the row starts.
   */
  async readWhole<Result>(
    { position, line }: TextPosition,
    count: number,
    take: (bytes: Buffer, last: boolean) => Result | undefined,
  ): Promise<Result> {
    for (let size = count; size < 2 * MAX_ROW_BYTES; size *= 2) {
      const bytes = await this.read(position, size);
      const result = take(bytes, position + bytes.length >= this.sizeBytes);
      if (result !== undefined) return result;
    }
    throw new DataError(
      `${this.path} line ${line}: this row is over the limit of ${MAX_ROW_BYTES / 2 ** 20} MiB. ` +
        'Look for a quote or bracket that is not closed, or divide the row.',
    );
  }

  /** Reads a chunk of whole lines from `from`. Each line ends with the byte `ending`. */
  readLines(from: TextPosition, ending: number): Promise<Buffer> {
    return this.readWhole(from, CHUNK_BYTES, (text, last) => {
      const lines = linesOfChunk(text, ending, last);
      return lines.length > 0 ? lines : undefined;
    });
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

export interface TextPosition {
  position: number;
  line: number;
}

/** Where text starts: after the byte-order mark, if there is one. */
export function textStart(head: Buffer): TextPosition {
  return { position: head.toString('utf8', 0, 3) === '\ufeff' ? 3 : 0, line: 1 };
}

export function countLines(text: Buffer, start: number, end: number, lineEnd = 10): number {
  let lines = 0;
  for (let at = start; (at = text.indexOf(lineEnd, at) + 1) > 0 && at <= end;) lines++;
  return lines;
}

/** The byte that ends a line: a line feed or, in a file that shows none, a carriage return. */
export function lineEnding(head: Buffer): number {
  return head.includes(13) && !head.includes(10) ? 13 : 10;
}

/** The whole lines of `text`, which may be none. With `isLast` it ends the file. */
export function wholeLines(text: Buffer, ending: number, isLast: boolean): Buffer {
  return isLast ? text : text.subarray(0, text.lastIndexOf(ending) + 1);
}

/** The same, but only about CHUNK_ROWS of them where they are very short. */
export function linesOfChunk(text: Buffer, ending: number, isLast: boolean): Buffer {
  const sampled = countLines(text.subarray(0, SAMPLE_BYTES), 0, SAMPLE_BYTES, ending);
  const most = (CHUNK_ROWS * SAMPLE_BYTES) / sampled;
  return wholeLines(text.subarray(0, most), ending, isLast && text.length <= most);
}
