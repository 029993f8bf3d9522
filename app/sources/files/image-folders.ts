// Whether a folder's data is its images, with or without annotations. A folder of tables may hold a
// few plots, and a folder of images a list of its classes.
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { listed } from '../../base/wording.js';
import { IMAGE_NAME } from '../../media/image-format.js';
import type { Job } from '../../system/job.js';
import { chooseAnnotations } from '../images/annotation-files.js';
import { METADATA_TABLE } from '../media/media.js';
import { totalBytes, type Listed } from './listed.js';
import { namesAny } from './names-any.js';
import type { ListingSettings } from './text-folders.js';

/** Beside other data, images count only if they are this many, or else lie in several folders. */
const MANY_IMAGES = 20;
/** They must also be this many times as many as the other files, and hold this many times the bytes. */
const OUTWEIGHS = { files: 2, bytes: 20 };

async function areTheData(
  images: readonly string[],
  others: readonly string[],
  job: Job,
): Promise<boolean> {
  if (others.length === 0) return true;
  const names = new Set(images.flatMap((file) => [path.basename(file), path.parse(file).name]));
  const naming: string[] = [];
  for (const file of others.slice(0, MANY_IMAGES))
    if (await namesAny(file, names)) naming.push(file);
  if (naming.some((file) => METADATA_TABLE.test(path.basename(file)))) return true;
  const areMany =
    images.length >= MANY_IMAGES || new Set(images.map((file) => path.dirname(file))).size > 1;
  // A table that names the images has their labels, and leads to them by itself.
  const hasTable = naming.some((file) => !/\.txt$/i.test(file));
  const outweigh =
    images.length > OUTWEIGHS.files * others.length &&
    totalBytes(images) > OUTWEIGHS.bytes * totalBytes(others);
  if (areMany && outweigh && !hasTable) return true;
  if (areMany)
    job.notice({
      text: `${hasTable ? 'If a column names the images, decode them with the step image. To' : 'To'} read the images themselves, pass --format images.`,
      fixes: [{ label: 'Read the images', change: { format: 'images' } }],
    });
  return false;
}

/** `found` has all the folder's files, with a `kind` of -1 for those that are no other data. */
export async function chooseImages(
  top: string,
  found: readonly (Listed & { kind: number })[],
  settings: ListingSettings,
  job: Job,
): Promise<Listed[] | undefined> {
  const { format } = settings;
  const isAsked = format === 'images' || format === 'coco' || format === 'voc';
  const paths = found.map((file) => file.path);
  const images = paths.filter((file) => IMAGE_NAME.test(file));
  if (format && !isAsked) return undefined;
  // Annotations may also be named by their own folder, which has no images.
  const mayBeAnnotated =
    images.length > 0 ||
    isAsked ||
    paths.some((file) => /\.xml$|instances[^/\\]*\.json$/i.test(file));
  const annotations = mayBeAnnotated ? await chooseAnnotations(paths, settings, job) : [];
  const others = found.filter(({ kind }) => kind >= 0).map((file) => file.path);
  const takesImages =
    images.length > 0 &&
    annotations.length === 0 &&
    (format ? format === 'images' : await areTheData(images, others, job));
  const chosen = takesImages ? images.map((file) => ({ path: file })) : annotations;
  if (chosen.length === 0 && isAsked)
    throw new DataError(
      `${top} holds no file of the format ${format}. Leave out the format, or name another folder.`,
    );
  if (chosen.length === 0) return undefined;
  const isRead = new Set([...images, ...chosen.map((file) => file.path)]);
  const isUsed = (file: string): boolean =>
    takesImages ? METADATA_TABLE.test(path.basename(file)) : /[/\\]ImageSets[/\\]/.test(file);
  const leftOut = paths.filter((file) => !isRead.has(file) && !isUsed(file));
  if (leftOut.length > 0)
    job.notice(
      `Left out, as no ${takesImages ? 'images' : 'annotations of boxes'} that Hemline reads: ${listed(leftOut)}.`,
    );
  return chosen;
}
