import { statSync } from 'node:fs';
import path from 'node:path';
import type { Format } from '../../config/values.js';

/** A file, with the split and format that its folder's index declares, if any. */
export interface Listed {
  path: string;
  split?: string;
  format?: Format;
  /** The folder that the user named, if the file was found in one. */
  top?: string;
}

/** Sorts part2 before part10, the same way in every locale. */
export function sortNaturally<Item extends Listed>(files: readonly Item[]): Item[] {
  const keyed = files.map((file) => ({
    file,
    key: `${file.path.replaceAll(path.sep, '/').replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${file.path}`,
  }));
  return keyed.toSorted((a, b) => (a.key < b.key ? -1 : 1)).map(({ file }) => file);
}

/** A split's name as another tool gave it, in the characters that a shard's name may have. */
export function splitName(name: string): string {
  return name.replace(/\W/g, '_').replace(/^all$/, 'all_');
}

export function totalBytes(files: readonly string[]): number {
  return files.reduce((sum, file) => sum + statSync(file).size, 0);
}
