// Which of a folder's files are its data.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { listed } from '../../base/wording.js';
import { LOADER_FILE, MANIFEST_FILE, PART_LAYOUT_FILE } from '../../folder/manifest.js';
import { readManifest } from '../../folder/read-manifest.js';
import { CLIP_NAME } from '../../media/audio-format.js';
import { IMAGE_NAME } from '../../media/image-format.js';
import { FileBytes } from '../../system/file-bytes.js';
import type { Job } from '../../system/job.js';
import { conll, CONLL_NAME } from '../conll/conll.js';
import { FASTA_NAME } from '../fasta/fasta.js';
import { METADATA_TABLE } from '../media/media.js';
import { parquet } from '../parquet/parquet.js';
import { tfrecord } from '../tfrecord/tfrecord.js';
import { XLSX_NAME } from '../xlsx/xlsx.js';
import { indexOf } from './folder-index.js';
import { chooseImages } from './image-folders.js';
import { sortNaturally, totalBytes, type Listed } from './listed.js';
import { namesAny } from './names-any.js';
import { findGap, isCacheFile, refuseRepeats } from './overlaps.js';
import {
  chooseTexts,
  suggestTextFormat,
  takesAnyText,
  type ListingSettings,
} from './text-folders.js';

const TABLE_NAME = /\.(jsonl?|ndjson|csv|tsv|tab|parquet|pq|tfrec\w*)([-.].*)?$/i;
const TEXT_NAME = /(?<!readme|licen[cs]e)\.(txt|text)(\.gz)?$/i;
/**
 * Only one kind of file is read from a folder: tables and records if it has any, and otherwise the
 * first of these kinds that it has.
 */
const OTHER_KINDS = [
  /\.(arrows?|feather|ipc)$/i,
  /\.np[yz]$/i,
  CLIP_NAME,
  CONLL_NAME,
  TEXT_NAME,
  FASTA_NAME,
  XLSX_NAME,
];
/** What TFDS and Hugging Face datasets write beside their data. */
const METADATA = /^(dataset_(infos?|dict)|features|state)\.json$/;
const CLUTTER =
  /^(\.|~\$|_SUCCESS$|_(common_)?metadata$|_(started|committed)_\d+$|__pycache__$|__MACOSX$)/;
/** Where Spark and TFDS keep the files of a write that has not finished. */
const UNFINISHED = /^_temporary$|^incomplete\.\w+_\d|\d\.incomplete\w+$/;
/** How many times the tables' bytes the other files must hold, for the tables to be mere notes. */
const OUTWEIGHS = { clips: 1, others: 100 };

interface Found extends Listed {
  kind: number;
  /** Its folder's index lists it. */
  isIndexed?: boolean;
}

/** A part of a job counts as one, so that it is refused by name and not read as loose files. */
export function isOutputFolder(folder: string): boolean {
  const has = (name: string): boolean => existsSync(path.join(folder, name));
  return has(MANIFEST_FILE) && (has(LOADER_FILE) || has(PART_LAYOUT_FILE));
}

/**
 * The file's priority: 0 for tables and records, 1 + its index in `OTHER_KINDS`, or -1 if it is not
 * data.
 */
async function kindOf(file: string): Promise<number> {
  const name = path.basename(file);
  if (METADATA.test(name) || IMAGE_NAME.test(name)) return -1;
  if (TABLE_NAME.test(name)) return 0;
  const other = OTHER_KINDS.findIndex((pattern) => pattern.test(name));
  if (other >= 0 && OTHER_KINDS[other] !== TEXT_NAME) return other + 1;
  const bytes = await FileBytes.open(file, statSync(file).size);
  bytes.close();
  const isJson = /^\s*(\[\s*)?(\{\s*"|\[[-\d"])/.test(bytes.head.toString('latin1', 0, 256));
  if (isJson || [parquet, tfrecord].some((kind) => kind.detect(bytes.head, file))) return 0;
  if (other >= 0) return other + 1;
  // CoNLL-2003 calls its files eng.train and eng.testa.
  return conll.detect(bytes.head, file) ? OTHER_KINDS.indexOf(CONLL_NAME) + 1 : -1;
}

/** Every file below `top`, or where a folder has an index, the files that it lists. */
async function findBelow(top: string, job: Job, kindOfFile: typeof kindOf): Promise<Found[]> {
  const found: Found[] = [];
  const seen = new Set<string>();
  const tfdsFolders = new Map<string, string>();
  const walk = async (folder: string): Promise<void> => {
    const real = realpathSync(folder);
    if (seen.has(real)) return;
    seen.add(real);
    const index = await indexOf(folder, job);
    if (index?.tfdsName) {
      const other = tfdsFolders.get(index.tfdsName);
      if (other)
        throw new DataError(
          `${other} and ${folder} are two versions or configs of the TFDS data set ${index.tfdsName}. Name the one to read.`,
        );
      tfdsFolders.set(index.tfdsName, folder);
    }
    for (const file of index?.files ?? []) found.push({ ...file, kind: 0, isIndexed: true });
    const names = index ? [] : readdirSync(folder).filter((name) => !CLUTTER.test(name));
    // In the cache of Hugging Face datasets, dataset_info.json stands for the other .arrow files.
    const caches = names.includes('dataset_info.json') ? names.filter(isCacheFile) : [];
    if (caches.length > 0)
      job.notice(`Left out, as other versions of the rows in ${folder}: ${listed(caches, 3)}.`);
    for (const name of names.filter((own) => !caches.includes(own))) {
      const entry = path.join(folder, name);
      const stats = statSync(entry);
      if (stats.isDirectory() && UNFINISHED.test(name))
        job.notice(`Left out ${entry}, which is from a write that did not finish.`);
      else if (stats.isDirectory() && !isOutputFolder(entry)) await walk(entry);
      else found.push({ path: entry, kind: stats.isFile() ? await kindOfFile(entry) : -1 });
    }
  };
  await walk(top);
  return found;
}

async function findTexts(top: string, settings: ListingSettings, job: Job): Promise<Found[]> {
  const found = await findBelow(top, job, () => Promise.resolve(0));
  const files = found.filter(({ kind }) => kind === 0).map((file) => file.path);
  const chosen = new Set(chooseTexts(files, settings));
  return found.map((file) => ({ path: file.path, kind: chosen.has(file.path) ? 0 : -1 }));
}

/** The kind of the highest priority, unless that is only a few small tables, such as classes.csv. */
async function chooseKind(files: readonly Found[]): Promise<number | undefined> {
  const kinds = [...new Set(files.map(({ kind }) => kind))].filter((kind) => kind >= 0);
  const [best, next] = kinds.toSorted((a, b) => a - b);
  if (best !== 0 || next === undefined) return best;
  const [tables, others] = [best, next].map((kind) =>
    files.filter((file) => file.kind === kind),
  ) as [Found[], Found[]];
  if (others.length <= tables.length || tables.some(({ isIndexed }) => isIndexed)) return best;
  const bytesOf = (own: Found[]): number => totalBytes(own.map((file) => file.path));
  const factor = OUTWEIGHS[OTHER_KINDS[next - 1] === CLIP_NAME ? 'clips' : 'others'];
  if (bytesOf(others) <= factor * bytesOf(tables)) return best;
  const names = new Set(others.map((file) => path.basename(file.path)));
  for (const table of tables) if (await namesAny(table.path, names)) return best;
  return next;
}

export async function listFolder(
  top: string,
  settings: ListingSettings,
  job: Job,
): Promise<Listed[]> {
  if (isOutputFolder(top)) {
    const { shards } = await readManifest(top);
    return shards.map(({ name, split }) => ({
      path: path.join(top, name),
      split,
      format: 'hemline',
    }));
  }
  const readsText = takesAnyText(settings);
  const found = sortNaturally(
    readsText ? await findTexts(top, settings, job) : await findBelow(top, job, kindOf),
  );
  const images = readsText ? undefined : await chooseImages(top, found, settings, job);
  if (images) return images.map((file) => ({ ...file, top }));
  // The clips' metadata table is read along with the clips, not as a source of its own.
  const hasClips = found.some((file) => CLIP_NAME.test(file.path));
  const candidates = found.filter(
    (file) => !hasClips || !METADATA_TABLE.test(path.basename(file.path)),
  );
  const best = await chooseKind(candidates);
  const files = candidates.filter(({ kind }) => kind === best);
  const leftOut = listed(candidates.filter(({ kind }) => kind !== best).map((file) => file.path));
  if (files.length === 0) {
    const advice = settings.format
      ? undefined
      : suggestTextFormat(candidates.map((own) => own.path));
    throw new DataError(
      `${top} holds no file that Hemline reads${leftOut && `, only ${leftOut}`}. ${advice?.text ?? 'Name another folder, or name the files themselves.'}`,
      { fixes: advice?.fixes },
    );
  }
  const paths = files.filter(({ isIndexed }) => !isIndexed).map((file) => file.path);
  refuseRepeats(paths);
  const gap = findGap(paths);
  if (gap) throw new DataError(`${gap} Copy the set again, or name the files to read.`);
  if (leftOut)
    job.notice(
      `Left out, as no data files or not of the same kind: ${leftOut}. Name one to have it read.`,
    );
  return files.map(({ path: file, split, format }) => ({ path: file, split, format, top }));
}
