// Turns what the user named into the list of files to read.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { DataError } from '../errors.js';
import type { Job } from '../job.js';
import { listed } from '../wording.js';
import { FileBytes } from './file-bytes.js';
import { BINARY_KINDS } from './kinds.js';

const DATA_NAME = /\.(jsonl?|ndjson|csv|tsv|tab|parquet|pq|tfrec\w*)([-.].*)?$/i;
/** What TFDS and Hugging Face datasets write beside their data. */
const METADATA = /^(dataset_(infos?|dict)|features|state)\.json$/;
const CLUTTER = /^(\.|_SUCCESS$|_(common_)?metadata$|__pycache__$|__MACOSX$)/;

export function isOutputFolder(folder: string): boolean {
  return ['manifest.json', 'loader.py'].every((name) => existsSync(path.join(folder, name)));
}

/** Sorts part2 before part10, the same way in every locale. */
function sortNaturally(paths: readonly string[]): string[] {
  const keyed = paths.map((file) => ({
    file,
    key: `${file.replaceAll(path.sep, '/').replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${file}`,
  }));
  return keyed.toSorted((a, b) => (a.key < b.key ? -1 : 1)).map(({ file }) => file);
}

async function holdsData(file: string): Promise<boolean> {
  if (METADATA.test(path.basename(file))) return false;
  if (DATA_NAME.test(path.basename(file))) return true;
  const bytes = await FileBytes.open(file, statSync(file).size);
  await bytes.close();
  const isJson = /^\s*(\[\s*)?(\{\s*"|\[[-\d"])/.test(bytes.head.toString('latin1', 0, 256));
  return isJson || BINARY_KINDS.some((kind) => kind.detect(bytes.head, file));
}

async function listFolder(top: string, job: Job): Promise<string[]> {
  const files: string[] = [];
  const others: string[] = [];
  const seen = new Set<string>();
  const walk = async (folder: string): Promise<void> => {
    const real = realpathSync(folder);
    if (seen.has(real)) return;
    seen.add(real);
    for (const name of readdirSync(folder).filter((entry) => !CLUTTER.test(entry))) {
      const entry = path.join(folder, name);
      const stats = statSync(entry);
      if (stats.isDirectory() && !isOutputFolder(entry)) await walk(entry);
      else (stats.isFile() && (await holdsData(entry)) ? files : others).push(entry);
    }
  };
  await walk(top);
  const leftOut = listed(sortNaturally(others));
  if (files.length === 0) {
    throw new DataError(
      `${top} holds no JSON, CSV, TSV, Parquet or TFRecord file${leftOut && `, only ${leftOut}`}. ` +
        'Name another folder, or name the files themselves.',
    );
  }
  if (leftOut) job.notice(`Left out, as no data files: ${leftOut}. Name one to have it read.`);
  const partition = files
    .flatMap((file) => path.relative(top, path.dirname(file)).split(path.sep))
    .find((name) => name.includes('='));
  if (partition)
    job.notice(`Folder names such as ${partition} are not read as columns.`, 'partitions');
  return sortNaturally(files);
}

/** The files of a source: a file, a folder or, where no such path exists, a glob. */
export async function listSource(source: string, job: Job): Promise<string[]> {
  if (!existsSync(source)) {
    const { glob, isDynamicPattern } = await import('tinyglobby');
    const pattern = source.replaceAll(path.sep, '/');
    const options = {
      absolute: path.isAbsolute(source),
      expandDirectories: false,
      onlyFiles: false,
    };
    const matches = isDynamicPattern(pattern) ? await glob(pattern, options) : [];
    if (matches.length === 0) {
      throw new DataError(
        `${source}: there is no such file or folder, and no file matches it. Check the path.`,
      );
    }
    const files: string[] = [];
    for (const match of sortNaturally(matches)) files.push(...(await listSource(match, job)));
    return [...new Set(files)];
  }
  const stats = statSync(source);
  if (stats.isFile()) return [source];
  if (!stats.isDirectory()) {
    throw new DataError(
      `${source} is a pipe or a device, which cannot be read twice. Save it to a file.`,
    );
  }
  if (isOutputFolder(source)) {
    throw new DataError(
      `${source} is an output folder of Hemline's, not a source. Use head or verify on it, or run its pipeline.yaml.`,
    );
  }
  return listFolder(source, job);
}
