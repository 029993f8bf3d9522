import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { codeOf, DataError } from './errors.js';

export type Extent = [position: number, sizeBytes: number];

/** It is made at the first write and has no name, so the system removes it however the process ends. */
export class TempFile {
  #file?: number;
  #sizeBytes = 0;

  append(bytes: Uint8Array): Extent {
    const position = this.#sizeBytes;
    try {
      if (this.#file === undefined) {
        const name = path.join(tmpdir(), `hemline-${randomUUID()}`);
        this.#file = openSync(name, 'wx+', 0o600);
        unlinkSync(name);
      }
      for (let done = 0; done < bytes.length;) {
        done += writeSync(this.#file, bytes, done, bytes.length - done, position + done);
      }
    } catch (error) {
      throw new DataError(
        `The rows could not be kept in ${tmpdir()} (${codeOf(error)}). Free space there, or set TMPDIR to another folder.`,
      );
    }
    this.#sizeBytes += bytes.length;
    return [position, bytes.length];
  }

  /** The buffer has its memory to itself. */
  read([position, sizeBytes]: Extent): Buffer {
    const buffer = Buffer.allocUnsafeSlow(sizeBytes);
    if (sizeBytes > 0 && readSync(this.#file!, buffer, 0, sizeBytes, position) !== sizeBytes) {
      throw new Error('The temporary file is shorter than what was written to it');
    }
    return buffer;
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }
}
