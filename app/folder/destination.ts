// Where an output folder may be put.
import {
  accessSync,
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
} from 'node:fs';
import path from 'node:path';
import { DataError } from '../base/errors.js';
import { listed } from '../base/wording.js';
import { nearestExisting } from '../system/local-path.js';
import { isKeptEdit } from './edits.js';
import {
  INDEX_SUFFIX,
  INDEXED_READER_FILES,
  LOADER_FILE,
  MANIFEST_FILE,
  PART_LAYOUT_FILE,
  PIPELINE_FILE,
  SCHEMA_FILE,
  SUMS_SUFFIX,
  TFDS_FEATURES_FILE,
  TFDS_INFO_FILE,
  TFDS_LABELS_SUFFIX,
  type Manifest,
} from './manifest.js';

/** Files that tools leave behind, and that no one would miss. */
const LITTER = [
  '__pycache__',
  '.DS_Store',
  'Thumbs.db',
  'desktop.ini',
  '.mypy_cache',
  '.ruff_cache',
];

/** The absolute path with every link resolved, whether or not its last parts exist. */
export function realTarget(folder: string): string {
  const absolute = path.resolve(folder);
  const existing = nearestExisting(absolute);
  return existing ? path.join(realpathSync(existing), path.relative(existing, absolute)) : absolute;
}

/** The way from one folder to another, with forward slashes. */
export function relativeFolder(from: string, to: string): string {
  return path.relative(realTarget(from), realTarget(to)).replaceAll(path.sep, '/') || '.';
}

/** The names of the files that Hemline may have written there. Undefined for any other folder. */
export function ownFiles(folder: string): string[] | undefined {
  try {
    const {
      hemline,
      shards,
      schema = [],
      vocabularyFiles = [],
    } = JSON.parse(readFileSync(path.join(folder, MANIFEST_FILE), 'utf8')) as Pick<
      Manifest,
      'shards'
    > &
      Partial<Manifest>;
    return hemline
      ? [
          MANIFEST_FILE,
          PIPELINE_FILE,
          SCHEMA_FILE,
          PART_LAYOUT_FILE,
          LOADER_FILE,
          TFDS_FEATURES_FILE,
          TFDS_INFO_FILE,
          ...Object.values(INDEXED_READER_FILES),
          ...vocabularyFiles,
          ...schema.flatMap(({ name, classNames }) =>
            classNames ? name + TFDS_LABELS_SUFFIX : [],
          ),
          ...shards.flatMap(({ name }) => [name, name + INDEX_SUFFIX, name + SUMS_SUFFIX]),
        ]
      : undefined;
  } catch {
    return undefined;
  }
}

export interface Destination {
  /** The path as the user wrote it. */
  folder: string;
  overwrite: boolean;
  sources: readonly string[];
}

/** The folder, or the first that tools have left in it, whose files could not be deleted. */
function findReadOnly(folder: string): string | undefined {
  return [folder, ...LITTER.map((name) => path.join(folder, name))].find((own) => {
    if (!statSync(own, { throwIfNoEntry: false })?.isDirectory()) return false;
    try {
      accessSync(own, constants.W_OK);
      return false;
    } catch {
      return true;
    }
  });
}

/** Refuses a destination where writing would destroy something. */
export function checkDestination({ folder, overwrite, sources }: Destination): void {
  const refusal = (reason: string): DataError =>
    new DataError(`${folder} ${reason}. Name another folder with -o.`);
  if (!nearestExisting(folder))
    throw refusal(
      `is on ${path.parse(path.resolve(folder)).root}, which does not exist or is not connected`,
    );
  if (!existsSync(folder)) return;
  if (!statSync(folder).isDirectory()) throw refusal('is a file');
  const entries = readdirSync(folder).filter((name) => !LITTER.includes(name));
  const inside = realTarget(folder) + path.sep;
  if ((realpathSync('.') + path.sep).startsWith(inside))
    throw refusal('is the working folder, which cannot be replaced');
  const locked = findReadOnly(folder);
  if (locked)
    throw refusal(locked === folder ? 'is read-only' : `holds ${locked}, which is read-only`);
  if (entries.length === 0) return;
  const own = new Set(ownFiles(folder));
  if (own.size === 0) throw refusal('is not empty, and Hemline did not write it');
  const source = sources.find((file) => realpathSync(file).startsWith(inside));
  if (source !== undefined) throw refusal(`holds the source ${source}`);
  const foreign = entries.filter((name) => !own.has(name) && !isKeptEdit(name));
  if (foreign.length > 0) throw refusal(`holds ${listed(foreign)}, which Hemline did not write`);
  if (!overwrite)
    throw new DataError(
      `${folder} already holds an output. Pass --overwrite to replace it, or name another with -o.`,
      { fixes: [{ label: 'Replace it', change: { overwrite: true } }] },
    );
}
