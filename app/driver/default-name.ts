import path from 'node:path';
import type { Config } from '../config/schema.js';
import type { SplitFile } from '../sources/files/splits.js';

/** A name that TFDS accepts, from the lone source or else from the folder that holds the first. */
export function defaultName(files: readonly SplitFile[], { sources }: Config): string {
  const first = path.resolve(files[0]!.path);
  const named =
    sources.length === 1 && !/[*?{[]/.test(sources[0]!)
      ? path.resolve(sources[0]!)
      : path.dirname(first);
  const words =
    path
      .basename(files.length === 1 ? first : named)
      .split('.')[0]!
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return [...(/^[a-z]/.test(words[0] ?? '') ? [] : ['data']), ...words].join('_').slice(0, 100);
}
