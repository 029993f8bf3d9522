import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, rmSync, write, writeSync } from 'node:fs';
import { readdir, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { codeOf, DataError } from '../base/errors.js';

export type Extent = [position: number, sizeBytes: number];

const PREFIX = 'hemline-spill-';
const writeAt = promisify(write);

/** For a file that is unlinked as soon as it is open. */
export function tempName(): string {
  return path.join(tmpdir(), PREFIX + randomUUID());
}

/**
 * Removes the empty files left by jobs that were killed between opening a temporary file and
 * unlinking it. A running job is unaffected, since it already has its file open.
 */
export async function clearTempNames(): Promise<void> {
  const names = await readdir(tmpdir()).catch(() => []);
  await Promise.allSettled(
    names
      .filter((name) => name.startsWith(PREFIX))
      .map((name) => unlink(path.join(tmpdir(), name))),
  );
}

export function tempFailure(error: unknown): DataError {
  return new DataError(
    `The rows could not be kept in ${tmpdir()} (${codeOf(error)}). Free space there, or set TMPDIR to another folder.`,
  );
}

/**
 * A temporary file that is created on the first write and unlinked at once, so that the system
 * removes it however the process ends.
 */
export class TempFile {
  #file?: number;
  #sizeBytes = 0;

  append(bytes: Uint8Array): Extent {
    const position = this.#sizeBytes;
    try {
      const file = this.#open();
      for (let done = 0; done < bytes.length;) {
        done += writeSync(file, bytes, done, bytes.length - done, position + done);
      }
    } catch (error) {
      throw tempFailure(error);
    }
    this.#sizeBytes += bytes.length;
    return [position, bytes.length];
  }

  /**
   * Appends in the background, and returns the position at once. Until `done` settles, `bytes` must
   * not change and the file must stay open.
   */
  appendInBackground(bytes: Uint8Array): { position: number; done: Promise<void> } {
    const position = this.#sizeBytes;
    this.#sizeBytes += bytes.length;
    const writeAll = async (): Promise<void> => {
      for (let at = 0; at < bytes.length;)
        at += (await writeAt(this.#open(), bytes, at, bytes.length - at, position + at))
          .bytesWritten;
    };
    return {
      position,
      done: writeAll().catch((error: unknown) => {
        throw tempFailure(error);
      }),
    };
  }

  /** Reads into `buffer` or, by default, into a new buffer that shares its memory with no other. */
  read([position, sizeBytes]: Extent, buffer: Buffer = Buffer.allocUnsafeSlow(sizeBytes)): Buffer {
    if (sizeBytes > 0 && readSync(this.#file!, buffer, 0, sizeBytes, position) !== sizeBytes) {
      throw new Error('The temporary file is shorter than what was written to it');
    }
    return buffer;
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #open(): number {
    if (this.#file === undefined) {
      const name = tempName();
      this.#file = openSync(name, 'wx+', 0o600);
      rmSync(name, { force: true });
    }
    return this.#file;
  }
}
