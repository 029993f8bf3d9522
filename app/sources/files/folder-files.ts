// Which of a folder's files are its data.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { DataError, reasonOf } from '../../base/errors.js';
import { listed } from '../../base/wording.js';
import type { Format } from '../../config/values.js';
import { TFDS_FEATURES_FILE, TFDS_INFO_FILE } from '../../folder/manifest.js';
import { readManifest } from '../../folder/read-manifest.js';
import { FileBytes } from '../../system/file-bytes.js';
import type { Job } from '../../system/job.js';
import { CLIP_NAME, CLIP_TABLE } from '../audio/clips.js';
import { parquet } from '../parquet/parquet.js';
import { tfrecord } from '../tfrecord/tfrecord.js';

/** A file, with the split and format that its folder's metadata declares, if any. */
export interface Listed {
  path: string;
  split?: string;
  format?: Format;
}

const TABLE_NAME = /\.(jsonl?|ndjson|csv|tsv|tab|parquet|pq|tfrec\w*)([-.].*)?$/i;
/**
 * Only one kind of file is read from a folder: tables and records if it has any, and otherwise the
 * first of these kinds that it has.
 */
const OTHER_KINDS = [
  /\.(arrows?|feather|ipc)$/i,
  /\.np[yz]$/i,
  CLIP_NAME,
  /(?<!readme|licen[cs]e)\.(txt|text)(\.gz)?$/i,
];
/** What TFDS and Hugging Face datasets write beside their data. */
const METADATA = /^(dataset_(infos?|dict)|features|state)\.json$/;
const CLUTTER = /^(\.|_SUCCESS$|_(common_)?metadata$|__pycache__$|__MACOSX$)/;

export function isOutputFolder(folder: string): boolean {
  return ['manifest.json', 'loader.py'].every((name) => existsSync(path.join(folder, name)));
}

/** Sorts part2 before part10, the same way in every locale. */
export function sortNaturally<Item extends Listed>(files: readonly Item[]): Item[] {
  const keyed = files.map((file) => ({
    file,
    key: `${file.path.replaceAll(path.sep, '/').replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${file.path}`,
  }));
  return keyed.toSorted((a, b) => (a.key < b.key ? -1 : 1)).map(({ file }) => file);
}

/**
 * The file's priority: 0 for tables and records, 1 + its index in `OTHER_KINDS`, or -1 if it is not
 * data.
 */
async function kindOf(file: string): Promise<number> {
  const name = path.basename(file);
  if (METADATA.test(name)) return -1;
  if (TABLE_NAME.test(name)) return 0;
  const other = OTHER_KINDS.findIndex((pattern) => pattern.test(name));
  if (other >= 0 && other < OTHER_KINDS.length - 1) return other + 1;
  const bytes = await FileBytes.open(file, statSync(file).size);
  bytes.close();
  const isJson = /^\s*(\[\s*)?(\{\s*"|\[[-\d"])/.test(bytes.head.toString('latin1', 0, 256));
  if (isJson || [parquet, tfrecord].some((kind) => kind.detect(bytes.head, file))) return 0;
  return other < 0 ? -1 : other + 1;
}

function splitName(name: string): string {
  return name.replace(/\W/g, '_').replace(/^all$/, 'all_');
}

/** The data files that the metadata declares, if `save_to_disk` or TFDS wrote the folder. */
function declaredFiles(folder: string): Listed[] | undefined {
  const has = (name: string): boolean => existsSync(path.join(folder, name));
  if (has('state.json') && has('dataset_info.json')) {
    const state = path.join(folder, 'state.json');
    const split = has('../dataset_dict.json')
      ? splitName(path.basename(path.resolve(folder)))
      : undefined;
    try {
      // Files such as cache-1.arrow, which lie beside these, are other versions of the same rows.
      const { _data_files: files } = JSON.parse(readFileSync(state, 'utf8')) as {
        _data_files: { filename: string }[];
      };
      return files.map(({ filename }) => ({ path: path.join(folder, filename), split }));
    } catch (error) {
      throw new DataError(
        `${state} is damaged (${reasonOf(error)}). Save the data set again, or name its .arrow files.`,
      );
    }
  }
  if (!has(TFDS_FEATURES_FILE) || !has(TFDS_INFO_FILE)) return undefined;
  const shards = readdirSync(folder).flatMap((name): Listed | [] => {
    const split = /^[^.].*-([^-.]+)\.tfrecord-\d+-of-\d+$/.exec(name)?.[1];
    return split ? { path: path.join(folder, name), split: splitName(split), format: 'tfds' } : [];
  });
  return shards.length > 0 ? shards : undefined;
}

export async function listFolder(top: string, job: Job): Promise<Listed[]> {
  if (isOutputFolder(top)) {
    const { shards } = await readManifest(top);
    return shards.map(({ name, split }) => ({
      path: path.join(top, name),
      split,
      format: 'hemline',
    }));
  }
  const found: (Listed & { kind: number })[] = [];
  const seen = new Set<string>();
  const walk = async (folder: string): Promise<void> => {
    const real = realpathSync(folder);
    if (seen.has(real)) return;
    seen.add(real);
    const declared = declaredFiles(folder);
    found.push(...(declared ?? []).map((file) => ({ ...file, kind: 0 })));
    for (const name of declared
      ? []
      : readdirSync(folder).filter((own) => !CLUTTER.test(own) && own !== 'dataset_dict.json')) {
      const entry = path.join(folder, name);
      const stats = statSync(entry);
      if (stats.isDirectory() && !isOutputFolder(entry)) await walk(entry);
      else found.push({ path: entry, kind: stats.isFile() ? await kindOf(entry) : -1 });
    }
  };
  await walk(top);

  // The clips' metadata table is read along with the clips, not as a source of its own.
  const hasClips = found.some((file) => CLIP_NAME.test(file.path));
  const candidates = sortNaturally(found).filter(
    (file) => !hasClips || !CLIP_TABLE.test(path.basename(file.path)),
  );
  const best = candidates.reduce(
    (least, { kind }) => (kind >= 0 ? Math.min(least, kind) : least),
    Infinity,
  );
  const files = candidates.filter(({ kind }) => kind === best);
  const leftOut = listed(candidates.filter(({ kind }) => kind !== best).map((file) => file.path));
  if (files.length === 0) {
    throw new DataError(
      `${top} holds no file that Hemline reads${leftOut && `, only ${leftOut}`}. Name another folder, or name the files themselves.`,
    );
  }
  if (leftOut)
    job.notice(
      `Left out, as no data files or not of the same kind: ${leftOut}. Name one to have it read.`,
    );
  const partition = files
    .flatMap((file) => path.relative(top, path.dirname(file.path)).split(path.sep))
    .find((name) => name.includes('='));
  if (partition)
    job.notice(`Folder names such as ${partition} are not read as columns.`, 'partitions');
  return files.map(({ path: file, split, format }) => ({ path: file, split, format }));
}
