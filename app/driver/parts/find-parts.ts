// Finds the parts that are to be merged, and checks that they are all of one job, once each.
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { countsOf } from '../../base/lists.js';
import { listed, quoted } from '../../base/wording.js';
import { partText } from '../../columns/part.js';
import { MANIFEST_FILE } from '../../folder/manifest.js';
import { packageInfo } from '../../system/installation.js';
import { readPart, type PartFolder } from './part-folder.js';

/** The part that a folder holds or, failing that, those in its subfolders. */
async function partsIn(folder: string): Promise<PartFolder[]> {
  const own = await readPart(folder);
  if (own) return [own];
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new DataError(`There is no folder ${folder}. Run that part, or correct the name.`);
  const parts: PartFolder[] = [];
  // The folders of unfinished attempts are hidden.
  for (const name of readdirSync(folder).filter((entry) => !entry.startsWith('.'))) {
    const part = await readPart(path.join(folder, name));
    if (part) parts.push(part);
  }
  if (parts.length > 0) return parts;
  const what = existsSync(path.join(folder, MANIFEST_FILE)) ? 'is a whole output' : 'holds no part';
  throw new DataError(`${folder} ${what}. Name the folders that \`hemline run --part\` wrote.`);
}

/** The first part whose digest differs from most of the others', and what that digest covers. */
function findOdd(
  all: readonly PartFolder[],
  digestsOf: (part: PartFolder) => Record<string, string>,
): { odd: string; usual: string; what: string } | undefined {
  for (const what of new Set(all.flatMap((part) => Object.keys(digestsOf(part))))) {
    const parts = all.filter((part) => what in digestsOf(part));
    const digests = parts.map((part) => digestsOf(part)[what]);
    const counts = countsOf(digests);
    if (counts.size === 1) continue;
    const [commonest] = [...counts].toSorted((a, b) => b[1] - a[1])[0]!;
    const odd = parts[digests.findIndex((digest) => digest !== commonest)]!.folder;
    return { odd, usual: parts[digests.indexOf(commonest)]!.folder, what };
  }
  return undefined;
}

function checkOneJob(parts: readonly PartFolder[]): void {
  const old = parts.find(({ hemline }) => hemline !== packageInfo.version);
  if (old)
    throw new DataError(
      `${old.folder} was written by Hemline ${old.hemline}, and this is ${packageInfo.version}. Run and merge the parts with one version.`,
    );
  const foreign = findOdd(parts, ({ job }) => job);
  if (foreign)
    throw new DataError(
      `${foreign.odd} is a part of another job than ${foreign.usual}: they differ in ${foreign.what}. Leave it out, or run it again as the others were run, with --overwrite.`,
    );
}

function checkEachOnce(parts: readonly PartFolder[]): void {
  const twice = parts.findIndex(({ part }, at) => part.index === parts[at + 1]?.part.index);
  if (twice >= 0)
    throw new DataError(
      `Part ${partText(parts[twice]!.part)} is given twice, as ${parts[twice]!.folder} and as ${parts[twice + 1]!.folder}. Leave one out.`,
    );
  const { count } = parts[0]!.part;
  const given = new Set(parts.map(({ part }) => part.index));
  const missing = Array.from({ length: count }, (_, index) => ({ index, count }))
    .filter(({ index }) => !given.has(index))
    .map(partText);
  if (missing.length > 0)
    throw new DataError(
      missing.length > 1
        ? `Parts ${listed(missing, 20)} are missing. Run them, or name their folders too.`
        : `Part ${missing[0]} is missing. Run it, or name its folder too.`,
    );
}

function checkOneLayout(parts: readonly PartFolder[]): void {
  const written = parts.filter(({ layout }) => layout);
  const unlike = findOdd(written, ({ layout }) => layout!);
  if (unlike)
    throw new DataError(
      `${unlike.odd} and ${unlike.usual} differ in ${unlike.what}, so their records cannot share a folder. Pin the pipeline on a sample that has rows of both, or use fewer parts, and run them again.`,
    );
  const absent = parts[0]!.tally.absent.find((name) =>
    parts.every(({ tally }) => tally.absent.includes(name)),
  );
  if (absent !== undefined && written.length > 0)
    throw new DataError(
      `The sources have no column ${quoted(absent)}. Add the column, or take it out of the pipeline's columns.`,
    );
}

/** All the parts of one job, in their order. */
export async function findParts(folders: readonly string[]): Promise<PartFolder[]> {
  const found: PartFolder[] = [];
  for (const folder of folders) found.push(...(await partsIn(folder)));
  const parts = found.toSorted((a, b) => a.part.index - b.part.index);
  checkOneJob(parts);
  checkEachOnce(parts);
  checkOneLayout(parts);
  return parts;
}
