// Users edit an output's loader and pipeline. Replacing the folder must not destroy that work.
import { copyFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import {
  LOADER_FILE,
  MANIFEST_FILE,
  PIPELINE_FILE,
  TORCH_FILE,
  type Manifest,
} from './manifest.js';

const EDITABLE = [LOADER_FILE, PIPELINE_FILE, TORCH_FILE];
/** Files that were written together may differ by this much in their times. */
const SAME_TIME_MS = 2000;

export function checksumOfText(text: string | Buffer): string {
  return `crc32:${crc32(text).toString(16).padStart(8, '0')}`;
}

export function isKeptEdit(name: string): boolean {
  return EDITABLE.includes(name.replace(/\.edited-\d+$/, '')) && !EDITABLE.includes(name);
}

/**
 * Copies the edited files of the output `folder` into `staging`, with the copies from earlier runs,
 * and returns a notice for each new copy. `torchText` gives the unedited torch_dataset.py.
 */
export function keepEdits(
  folder: string,
  staging: string,
  torchText: (manifest: Manifest) => string,
): string[] {
  const within = (name: string): string => path.join(folder, name);
  const manifest = JSON.parse(readFileSync(within(MANIFEST_FILE), 'utf8')) as Manifest;
  const isEdited = (name: string): boolean => {
    const checksum =
      name === TORCH_FILE ? checksumOfText(torchText(manifest)) : manifest.checksums?.[name];
    // A manifest from Spark or from an earlier release has no checksums.
    return checksum === undefined
      ? statSync(within(name)).mtimeMs > statSync(within(MANIFEST_FILE)).mtimeMs + SAME_TIME_MS
      : checksum !== checksumOfText(readFileSync(within(name)));
  };
  const names = readdirSync(folder);
  for (const name of names.filter(isKeptEdit)) copyFileSync(within(name), path.join(staging, name));
  return EDITABLE.filter((name) => names.includes(name) && isEdited(name)).map((name) => {
    let number = 1;
    while (names.includes(`${name}.edited-${number}`)) number++;
    const copy = `${name}.edited-${number}`;
    copyFileSync(within(name), path.join(staging, copy));
    return `${within(name)} had been edited, and is kept as ${copy} in the new folder.`;
  });
}
