// Keeps the files that are dropped on a browser. Each drop gets a new folder, so that its files
// keep their names and never replace those that an earlier pipeline reads.
import { createWriteStream } from 'node:fs';
import { mkdir, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { codeOf, DataError, UsageError } from '../../app/base/errors.js';
import { counted, grouped, quoted, size } from '../../app/base/wording.js';
import { freeBytes } from '../../app/system/free-space.js';
import { isInside } from '../host/places.js';

const MOST_BYTES = 1e12;
const MOST_FILES = 1_000_000;
const IN_PLACE = 'Put it on the machine that serves this page, and use Open, which copies nothing.';

export class Drops {
  readonly #folder: string;
  /** The folders that are still being filled. */
  readonly #open = new Set<string>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Returns the new folder's absolute path, which names the drop. */
  async begin(sizeBytes: number, files: number): Promise<string> {
    if (files > MOST_FILES)
      throw new DataError(
        `This drop has ${counted(files, 'file')}, over the limit of ${grouped(MOST_FILES)}. ${IN_PLACE}`,
      );
    this.#checkDiskSpace(sizeBytes);
    await mkdir(this.#folder, { recursive: true });
    for (let number = 1; ; number++) {
      const drop = path.join(this.#folder, String(number));
      try {
        await mkdir(drop);
        this.#open.add(drop);
        return drop;
      } catch (error) {
        if (codeOf(error) !== 'EEXIST') throw error;
      }
    }
  }

  async add(drop: string, name: string, content: Readable, sizeBytes: number): Promise<void> {
    const file = path.join(drop, name);
    if (!this.#open.has(drop) || !isInside(file, drop) || name.includes('\0'))
      throw new UsageError(`${quoted(name)} is not a name within a drop. Drop the files again.`);
    try {
      this.#checkDiskSpace(sizeBytes);
      await mkdir(path.dirname(file), { recursive: true });
      await pipeline(content, createWriteStream(file, { flags: 'wx' }));
    } catch (error) {
      await this.discard(drop);
      throw error;
    }
  }

  finish(drop: string): void {
    this.#open.delete(drop);
  }

  /** Removes a drop that is not whole, since part of a file could be read as if it were all. */
  async discard(drop: string): Promise<void> {
    if (!this.#open.delete(drop)) return;
    await rm(drop, { recursive: true, force: true, maxRetries: 3 });
    await rmdir(this.#folder).catch(() => undefined);
  }

  async discardAll(): Promise<void> {
    await Promise.all([...this.#open].map((drop) => this.discard(drop)));
  }

  #checkDiskSpace(sizeBytes: number): void {
    const free = freeBytes(this.#folder);
    if (sizeBytes <= Math.min(MOST_BYTES, free)) return;
    const reason =
      sizeBytes > MOST_BYTES
        ? `over the limit of ${size(MOST_BYTES)}`
        : `and ${this.#folder} has ${size(free)} free`;
    throw new DataError(`This drop has ${size(sizeBytes)}, ${reason}. ${IN_PLACE}`);
  }
}
