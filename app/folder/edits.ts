// Users edit an output's loader and pipeline. Replacing the folder must not destroy that work.
import { copyFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import {
  INDEXED_READER_FILES,
  LOADER_FILE,
  MANIFEST_FILE,
  PIPELINE_FILE,
  type Manifest,
} from './manifest.js';

const EDITABLE = [LOADER_FILE, PIPELINE_FILE, ...Object.values(INDEXED_READER_FILES)];
/** Files that were written together may differ by this much in their times. */
const SAME_TIME_MS = 2000;

export function checksumOfText(text: string | Buffer): string {
  return `crc32:${crc32(text).toString(16).padStart(8, '0')}`;
}

export function isKeptEdit(name: string): boolean {
  return EDITABLE.includes(name.replace(/\.edited-\d+$/, '')) && !EDITABLE.includes(name);
}

/** `generated` is what this release would write there. */
function isEdited(folder: string, name: string, manifest: Manifest, generated?: string): boolean {
  const file = path.join(folder, name);
  const [text, checksum] = [readFileSync(file, 'utf8'), manifest.checksums?.[name]];
  if (text === generated) return false;
  if (checksum !== undefined) return checksum !== checksumOfText(text);
  if (Object.values(INDEXED_READER_FILES).includes(name)) return true;
  // A manifest from Spark or from an earlier release has no checksums.
  return statSync(file).mtimeMs > statSync(path.join(folder, MANIFEST_FILE)).mtimeMs + SAME_TIME_MS;
}

/** Copies a file of the output `folder` into `target` if it was edited, and returns the copy's name. */
export function keepEdit(
  folder: string,
  name: string,
  target: string,
  manifest: Manifest,
  generated?: string,
): string | undefined {
  const names = readdirSync(folder);
  if (!names.includes(name) || !isEdited(folder, name, manifest, generated)) return undefined;
  let number = 1;
  while (names.includes(`${name}.edited-${number}`)) number++;
  const copy = `${name}.edited-${number}`;
  copyFileSync(path.join(folder, name), path.join(target, copy));
  return copy;
}

/**
 * Copies the edited files of the output `folder` into `staging`, with the copies from earlier runs,
 * and returns a notice for each new copy. `generate` gives the unedited text of a Python file.
 */
export function keepEdits(
  folder: string,
  staging: string,
  generate: (name: string, manifest: Manifest) => string | undefined,
): string[] {
  const within = (name: string): string => path.join(folder, name);
  const manifest = JSON.parse(readFileSync(within(MANIFEST_FILE), 'utf8')) as Manifest;
  const names = readdirSync(folder);
  for (const name of names.filter(isKeptEdit)) copyFileSync(within(name), path.join(staging, name));
  return EDITABLE.filter((name) => names.includes(name)).flatMap((name) => {
    const copy = keepEdit(folder, name, staging, manifest, generate(name, manifest));
    return copy ? `${within(name)} had been edited, and is kept as ${copy} in the new folder.` : [];
  });
}
