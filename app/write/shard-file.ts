import { createWriteStream } from 'node:fs';
import { Transform, type Writable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { createDeflate, createGzip } from 'node:zlib';
import type { Config } from '../config/schema.js';
import { native } from '../system/native.js';

const BUFFER_BYTES = 2 ** 21;

export function checksumText(crc: number): string {
  return `crc32c:${crc.toString(16).padStart(8, '0')}`;
}

/** One shard while it is written. It is synced to the disk when it closes. */
export class ShardFile {
  readonly path: string;
  records = 0;
  /** Before compression. */
  recordBytes = 0;
  /** The size on disk. It is final once the file is closed. */
  sizeBytes = 0;
  crc = 0;
  readonly #input: Writable;
  readonly #compresses: boolean;
  readonly #finished: Promise<void>;
  /**
   * Rejects the pending writes. A destroyed compressor never calls back for the piece that it
   * holds.
   */
  readonly #waiting = new Set<(error: unknown) => void>();

  constructor(path: string, compression: Config['compression']) {
    this.path = path;
    this.#compresses = compression !== 'none';
    const file = createWriteStream(path, { flags: 'wx', flush: true, highWaterMark: BUFFER_BYTES });
    if (compression === 'none') {
      this.#input = file;
      this.#finished = finished(file);
    } else {
      const create = compression === 'gzip' ? createGzip : createDeflate;
      const compress = create({ chunkSize: 2 ** 18 });
      const measure = new Transform({
        highWaterMark: BUFFER_BYTES,
        transform: (piece: Buffer, _, next) => next(null, this.#measure(piece)),
      });
      this.#input = compress;
      this.#finished = pipeline(compress, measure, file);
    }
    this.#finished.catch((error: unknown) => this.#waiting.forEach((reject) => reject(error)));
  }

  /** `framed` must stay unchanged until this settles. Writes that overlap keep their order. */
  write(framed: Buffer, records: number): Promise<void> {
    this.records += records;
    this.recordBytes += framed.length;
    const bytes = this.#compresses ? framed : this.#measure(framed);
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      this.#input.write(bytes, (error) => {
        this.#waiting.delete(reject);
        resolve(error ? this.#finished : undefined);
      });
    });
  }

  close(): Promise<void> {
    this.#input.end();
    return this.#finished;
  }

  async abandon(): Promise<void> {
    this.#input.destroy();
    await this.#finished.catch(() => undefined);
  }

  #measure(piece: Buffer): Buffer {
    this.sizeBytes += piece.length;
    this.crc = native().crc32c(piece, this.crc);
    return piece;
  }
}
