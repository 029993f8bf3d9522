import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createDeflate, createGzip } from 'node:zlib';
import type { Config } from '../config/schema.js';
import { native } from '../native.js';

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
  /** As on disk, once it is closed. */
  sizeBytes = 0;
  crc = 0;
  readonly #input: Transform;
  readonly #finished: Promise<void>;

  constructor(path: string, compression: Config['compression']) {
    this.path = path;
    const options = { highWaterMark: BUFFER_BYTES, chunkSize: 2 ** 18 };
    const measure = new Transform({
      highWaterMark: BUFFER_BYTES,
      transform: (piece: Buffer, _, next) => {
        this.sizeBytes += piece.length;
        this.crc = native().crc32c(piece, this.crc);
        next(null, piece);
      },
    });
    const compress =
      compression === 'none'
        ? []
        : [(compression === 'gzip' ? createGzip : createDeflate)(options)];
    const file = createWriteStream(path, { flags: 'wx', flush: true, highWaterMark: BUFFER_BYTES });
    this.#input = compress[0] ?? measure;
    this.#finished = pipeline([...compress, measure, file]);
    // write and close meet the failure.
    this.#finished.catch(() => undefined);
  }

  async write(framed: Buffer, records: number): Promise<void> {
    this.records += records;
    this.recordBytes += framed.length;
    if (this.#input.destroyed) await this.#finished;
    else if (!this.#input.write(framed))
      await once(this.#input, 'drain').catch(() => this.#finished);
  }

  close(): Promise<void> {
    this.#input.end();
    return this.#finished;
  }

  async abandon(): Promise<void> {
    this.#input.destroy();
    await this.#finished.catch(() => undefined);
  }
}
