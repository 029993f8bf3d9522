// A part's folder holds its shards, and what `merge` needs to know of them. It has no loader, so
// that no one trains on a part in the belief that it is the whole.
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { DataError, messageOf } from '../../base/errors.js';
import type { Part } from '../../columns/part.js';
import { checksumOfText } from '../../folder/edits.js';
import { MANIFEST_FILE, PART_LAYOUT_FILE, type Shard } from '../../folder/manifest.js';
import { recoverFolder } from '../../folder/staging.js';
import type { Description } from '../describe-folder.js';
import type { Tally } from './tally.js';

export interface PartManifest {
  /** The version that wrote it. */
  hemline: string;
  part: Part;
  /** By what it is of, a digest of each thing that makes the job what it is. */
  job: Record<string, string>;
  /** The same for the layout. A part without records has none. */
  layout?: Record<string, string>;
  /** The columns in which its rows mark labels to ignore. */
  ignoredLabels: string[];
  /** The part's rows are not a run of the job's, but lie all among them. */
  isByKey: boolean;
  shards: Shard[];
  tally: Tally;
  /** Those of the work that every part does alike, and those of this part's own rows. */
  notices: { common: string[]; own: string[] };
}

export interface PartFolder extends PartManifest {
  folder: string;
}

/** `description` is that of an output with just this part's records, and has absolute paths. */
export async function writePart(
  staging: string,
  manifest: PartManifest,
  description?: Description,
): Promise<void> {
  const checksum = checksumOfText(JSON.stringify(manifest));
  const text = `${JSON.stringify({ ...manifest, checksum })}\n`;
  await writeFile(path.join(staging, MANIFEST_FILE), text, { flush: true });
  // Settings hold Maps and bigints, which JSON does not.
  await writeFile(path.join(staging, PART_LAYOUT_FILE), serialize(description), { flush: true });
}

export function damagedPart(file: string, cause: string): DataError {
  return new DataError(`${file} is damaged (${cause}). Copy that part again, or run it again.`);
}

/** Undefined for any other folder than a part's. */
export async function readPart(folder: string): Promise<PartFolder | undefined> {
  await recoverFolder(folder);
  const file = path.join(folder, MANIFEST_FILE);
  if (!existsSync(file)) return undefined;
  const text = await readFile(file, 'utf8');
  let read: (PartManifest & { checksum: string }) | null;
  try {
    read = JSON.parse(text) as typeof read;
  } catch (error) {
    throw damagedPart(file, messageOf(error));
  }
  if (!read?.part) return undefined;
  const { checksum, ...manifest } = read;
  if (checksum !== checksumOfText(JSON.stringify(manifest)))
    throw damagedPart(file, 'it has changed since it was written');
  const stray = manifest.shards.find(({ name }) => path.basename(name) !== name);
  if (stray) throw damagedPart(file, `${stray.name} is no name for a shard`);
  return { ...manifest, folder };
}

export async function readDescription({ folder }: PartFolder): Promise<Description> {
  const file = path.join(folder, PART_LAYOUT_FILE);
  try {
    return deserialize(await readFile(file)) as Description;
  } catch (error) {
    throw damagedPart(file, messageOf(error));
  }
}
