// The Python files that read an output folder, written anew from its manifest.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { DataError } from '../base/errors.js';
import { relativeFolder } from '../folder/destination.js';
import { keepEdit } from '../folder/edits.js';
import { INDEXED_READER_FILES, LOADER_FILE, type Manifest } from '../folder/manifest.js';
import type { Job } from '../system/job.js';
import { loaderSource } from '../write/loader.js';
import { indexedReaderSource } from './indexed-reader.js';

/** What this release writes under that name beside the shards. Undefined if it is no reader. */
export function readerSource(name: string, manifest: Manifest): string | undefined {
  if (name === LOADER_FILE) return loaderSource(manifest);
  const kind = (['torch', 'grain'] as const).find((own) => INDEXED_READER_FILES[own] === name);
  return kind && indexedReaderSource(kind, manifest);
}

/** Writes this release's loader in `target`. The folder's own is replaced, and kept if it was edited. */
export async function exportLoader(
  folder: string,
  manifest: Manifest,
  { target, overwrite }: { target: string; overwrite: boolean },
  job: Job,
): Promise<string[]> {
  const relative = relativeFolder(target, folder);
  const [file, source] = [path.join(target, LOADER_FILE), loaderSource(manifest, relative)];
  if (relative === '.') {
    const copy = keepEdit(folder, LOADER_FILE, folder, manifest, source);
    if (copy) job.notice(`${file} may have been edited, and is kept as ${copy}.`);
  } else if (!overwrite && existsSync(file) && readFileSync(file, 'utf8') !== source)
    throw new DataError(
      `${file} is already there. Pass --overwrite to replace it, or name another folder with -o.`,
    );
  await mkdir(target, { recursive: true });
  await writeFile(file, source);
  return [file];
}
