import { existsSync } from 'node:fs';
import path from 'node:path';
import { isAddress, nearestExisting, withHome } from '../../app/system/local-path.js';

export function isInside(file: string, folder: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== '' && relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}

/** Resolves and shortens paths relative to the host's working folder. */
export class Places {
  readonly folder: string;
  readonly #copies: readonly string[];

  /** `copies` are the folders of uploads and examples. No default output is placed in them. */
  constructor(folder: string, copies: readonly string[]) {
    this.folder = folder;
    this.#copies = copies;
  }

  /** An address such as gs://bucket stays as it is, for the job to refuse. */
  absolute(file: string): string {
    return isAddress(file) ? file : path.resolve(this.folder, withHome(file));
  }

  /** The path as the window shows it: relative if inside the host's folder, or else absolute. */
  short(file: string): string {
    const absolute = this.absolute(file);
    return !isAddress(file) && isInside(absolute, this.folder)
      ? path.relative(this.folder, absolute)
      : absolute;
  }

  isCopy(file: string): boolean {
    return this.#copies.some((folder) => isInside(file, folder));
  }

  /** A folder beside the sources that does not exist yet. */
  newOutput(sources: readonly string[]): string {
    const first = this.absolute(sources[0] ?? 'data');
    const lone = sources.length === 1 && existsSync(first);
    const parent = (!this.isCopy(first) && nearestExisting(path.dirname(first))) || this.folder;
    const stem = lone ? `${path.basename(first).split('.')[0] || 'data'}-tfrecords` : 'tfrecords';
    for (let count = 1; ; count++) {
      const folder = path.join(parent, count === 1 ? stem : `${stem}-${count}`);
      if (!existsSync(folder)) return folder;
    }
  }
}
