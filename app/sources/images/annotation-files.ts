// Tells which files are COCO or Pascal VOC annotations, and which of a folder's belong to its job.
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { HemlineError } from '../../base/errors.js';
import { counted, listed } from '../../base/wording.js';
import type { Config } from '../../config/schema.js';
import { FileBytes } from '../../system/file-bytes.js';
import type { Job } from '../../system/job.js';
import type { Listed } from '../files/listed.js';
import { splitOfWord } from '../files/split-names.js';
import { topMembers } from '../json/layout.js';
import type { SourceFile } from '../source.js';

export type AnnotationFormat = 'coco' | 'voc';

export function annotationFormatOf(
  file: SourceFile,
  { format = file.format }: Config,
): AnnotationFormat | undefined {
  return format === 'coco' || format === 'voc' ? format : undefined;
}

async function isCoco(bytes: FileBytes): Promise<boolean> {
  if (!/"(images|annotations|categories)"\s*:\s*\[/.test(bytes.head.toString('latin1')))
    return false;
  // JSON that is not sound is left to the reader of JSON, which says what is wrong.
  const members = await topMembers(bytes).catch((error: unknown) => {
    if (error instanceof HemlineError) return [];
    throw error;
  });
  const hasKeys = ['images', 'categories'].every((key) => members.some((own) => own.key === key));
  return (
    hasKeys &&
    /"(file_name|image_id|supercategory|coco_url)"|"name"\s*:/.test(bytes.head.toString('latin1'))
  );
}

export async function detectAnnotations(
  file: string,
  { format, edition }: Pick<Config, 'format' | 'edition'>,
): Promise<AnnotationFormat | undefined> {
  const named = /\.json$/i.test(file) ? 'coco' : /\.xml$/i.test(file) ? 'voc' : undefined;
  if (!named || (format ?? named) !== named || (edition === 1 && !format)) return undefined;
  const bytes = await FileBytes.open(file, statSync(file).size);
  try {
    if (named === 'coco') return (await isCoco(bytes)) ? named : undefined;
    // Without its zero bytes, UTF-16 is recognized too.
    const start = bytes.head.toString('latin1', 0, 4096).replaceAll('\0', '');
    return /<annotation[\s>]/.test(start) ? named : undefined;
  } finally {
    bytes.close();
  }
}

/** The split of each name in the lists of ImageSets/Main, which lies beside the annotations' folder. */
function imageSetsBeside(folder: string): Map<string, string> {
  const splits = new Map<string, string>();
  // A later list overrides an earlier one, since trainval holds the names of both its parts.
  for (const list of ['trainval', 'train', 'val', 'test']) {
    const file = path.join(folder, '../ImageSets/Main', `${list}.txt`);
    if (!existsSync(file)) continue;
    for (const name of readFileSync(file, 'utf8').split(/[\r\n]+/))
      if (name.trim()) splits.set(name.trim(), splitOfWord(list.replace('trainval', 'train'))!);
  }
  return splits;
}

function withImageSets(files: readonly Listed[], job: Job): Listed[] {
  const folders = new Set(files.map((file) => path.dirname(file.path)));
  const sets = new Map([...folders].map((folder) => [folder, imageSetsBeside(folder)]));
  const unlisted: string[] = [];
  const placed = files.flatMap((file): Listed[] => {
    const splits = sets.get(path.dirname(file.path))!;
    const split = splits.get(path.parse(file.path).name);
    if (splits.size > 0 && !split) unlisted.push(file.path);
    return splits.size === 0 ? [file] : split ? [{ ...file, split }] : [];
  });
  if (placed.length === 0) return [...files];
  if (placed.some(({ split }) => split)) job.notice('The lists in ImageSets/Main give the splits.');
  if (unlisted.length > 0)
    job.notice(
      `Left out ${counted(unlisted.length, 'annotation file')} that no list in ImageSets/Main names: ${listed(unlisted, 3)}. To read them all as train, name them with a pattern such as 'Annotations/*.xml'.`,
    );
  return placed;
}

/** The COCO or VOC files among a folder's `paths`, each with its format. The list may be empty. */
export async function chooseAnnotations(
  paths: readonly string[],
  settings: Pick<Config, 'format' | 'edition'>,
  job: Job,
): Promise<Listed[]> {
  // COCO's own folder has captions and keypoints for the same images beside these.
  const instances = paths.filter((file) => /^instances.*\.json$/i.test(path.basename(file)));
  const found: Listed[] = [];
  for (const file of instances.length > 0 ? instances : paths) {
    const format = await detectAnnotations(file, settings);
    if (format) found.push({ path: file, format });
  }
  const coco = found.filter(({ format }) => format === 'coco');
  if (coco.length > 0 || found.length === 0) return coco;
  // An annotation file that is empty or damaged is a bad row, and is not passed over.
  const folders = new Set(found.map((file) => path.dirname(file.path)));
  const all = paths.filter((file) => /\.xml$/i.test(file) && folders.has(path.dirname(file)));
  return withImageSets(
    all.map((file) => ({ path: file, format: 'voc' })),
    job,
  );
}
