// Keeps the files that are dropped on a browser. Each drop gets a new folder, so that its files
// keep their names and never replace those that an earlier pipeline reads.
import { createWriteStream } from 'node:fs';
import { mkdir, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { codeOf, UsageError } from '../../app/errors.js';
import { quoted } from '../../app/wording.js';
import { isInside } from '../host/places.js';

export class Drops {
  readonly #folder: string;
  /** The folders that are still being filled. */
  readonly #open = new Set<string>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Returns the new folder's absolute path, which names the drop. */
  async begin(): Promise<string> {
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

  async add(drop: string, name: string, content: Readable): Promise<void> {
    const file = path.join(drop, name);
    if (!this.#open.has(drop) || !isInside(file, drop) || name.includes('\0'))
      throw new UsageError(`${quoted(name)} is not a name within a drop. Drop the files again.`);
    try {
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
}
