// Decides which split each file belongs to.
import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { TRAINING_SPLIT } from '../../base/conventions.js';
import { DataError, HemlineError, UsageError, type Fix } from '../../base/errors.js';
import { countsOf } from '../../base/lists.js';
import { counted, listed } from '../../base/wording.js';
import type { Config } from '../../config/schema.js';
import { checkShares } from '../../plan/split-draw.js';
import { Job } from '../../system/job.js';
import type { SourceFile } from '../source.js';
import { listSource } from './list.js';
import type { Listed } from './listed.js';
import { findGap, findRepeat } from './overlaps.js';
import { partitionsOf } from './partitions.js';
import { splitsByKey } from './split-keys.js';
import { splitsByName, type NamedSplits } from './split-names.js';
import { suggestTextFormat } from './text-folders.js';

/** A document's own name may be any words, so it counts only if all the names tell splits. */
function namedSplits(files: readonly string[], { edition, format }: Config): NamedSplits {
  const named = splitsByName(files, edition);
  if (format !== 'documents' || named.splits.every(Boolean)) return named;
  const unnamed = files.map((file, at) => path.join(path.dirname(file), String(at)));
  return splitsByName(unnamed, edition);
}

/** The ways to place files whose names tell no split. All but the last keep the others apart. */
function placings(files: readonly string[], splits: NamedSplits['splits'], config: Config): Fix[] {
  const filesOf = (split?: string): string[] => files.filter((_, at) => splits[at] === split);
  const unnamed = filesOf(undefined);
  const what =
    unnamed.length === 1 ? path.basename(unnamed[0]!) : `the ${counted(unnamed.length, 'file')}`;
  // Shares divide only the files that are not placed, so the other splits' files are placed instead.
  const others = [...new Set(splits)].filter((split) => split && split !== TRAINING_SPLIT);
  const apart = new Map(others.map((split) => [split!, filesOf(split)]));
  const free = ['validation', 'test', 'extra'].find(
    (name) => !splits.includes(name) && !config.split.has(name),
  );
  const sources = config.sources.filter((source) => !unnamed.includes(source));
  const fixes = [
    { label: `Train on ${what}`, change: {}, holdOut: apart },
    free && {
      label: `Hold ${what} out as ${free}`,
      change: {},
      holdOut: new Map([[free, unnamed]]),
    },
    sources.length + unnamed.length === config.sources.length && {
      label: `Leave ${what} out`,
      change: { sources },
    },
    { label: 'Read them all as train', change: { splitByName: false } },
  ];
  return fixes.flatMap((fix) => fix || []);
}

function detectSplits(files: readonly string[], config: Config, job: Job): string[] {
  const { splits, doubtful } =
    config.splitByName && files.length > 1 ? namedSplits(files, config) : { splits: [] };
  const names = new Set(splits.filter((split) => split !== undefined));
  const unnamed = files.filter((_, index) => splits[index] === undefined);
  if (names.size < 2) {
    if (names.size === 1 && unnamed.length > 0) {
      job.notice(
        `Only some files are named ${[...names].join()}, and all were read as train. --split NAME=PATH keeps files apart.`,
      );
    }
    return files.map(() => TRAINING_SPLIT);
  }
  if (unnamed.length > 0) {
    throw new DataError(
      `The other files' names tell ${[...names].join(' from ')}, but not ${listed(unnamed)}. ` +
        'Place each with --split NAME=PATH, or read them all as one with --split-by-name no.',
      { fixes: placings(files, splits, config) },
    );
  }
  const sizes = [...names].map(
    (name) => `${name} (${counted(splits.filter((split) => split === name).length, 'file')})`,
  );
  job.notice(`The files' names tell these splits apart: ${sizes.join(', ')}.`);
  if (doubtful !== undefined)
    job.notice(
      `The path ${files[doubtful]} names more than one split, and was taken as ${splits[doubtful]}. --split NAME=PATH places a file.`,
    );
  return splits as string[];
}

/** Files that the user named one by one are read whatever their names suggest, but not in silence. */
function noticeOverlaps(files: readonly Listed[], job: Job): void {
  const paths = files.filter(({ top, format }) => !top && !format).map((file) => file.path);
  const problem = findRepeat(paths) ?? findGap(paths);
  if (problem) job.notice(`${problem} The files were read as they were named.`);
}

/** A pipeline names its files, so that it repeats its job. This tells of those that have come since. */
async function noticeNewFiles(
  isRead: (realPath: string) => boolean,
  config: Config,
  job: Job,
): Promise<void> {
  for (const place of config.foundIn.filter((own) => existsSync(own) || /[*?[{]/.test(own))) {
    try {
      const now = (await listSource(place, config, new Job())).map((file) => file.path);
      const added = now.filter((file) => !isRead(realpathSync(file)));
      if (added.length > 0)
        job.notice(
          `${place} now has ${counted(added.length, 'file')} that the pipeline does not list, and that it does not read: ${listed(added, 3)}. To read them too, name ${place} after the pipeline.`,
        );
    } catch (error) {
      if (!(error instanceof HemlineError)) throw error;
      job.notice(`${place} has changed since the pipeline was made. ${error.message}`);
    }
  }
}

export interface SplitFile extends SourceFile {
  /** The file's split was given by the `split` setting, not inferred from its name. */
  placed: boolean;
}

/** Every file to read, in order: the training split's first. */
export async function findFiles(config: Config, job: Job): Promise<SplitFile[]> {
  const owners = new Map<string, string | undefined>();
  const list = async (sources: readonly string[], split?: string): Promise<Listed[]> => {
    const files: Listed[] = [];
    for (const source of sources) {
      for (const file of await listSource(source, config, job)) {
        const real = realpathSync(file.path);
        const owner = owners.get(real);
        if (!owners.has(real)) {
          owners.set(real, split);
          files.push(file);
        } else if (owner === split) {
          job.notice(`${file.path} was named twice, and is read once.`, 'named twice');
        } else if (split !== undefined) {
          throw new UsageError(
            `${file.path} is in both ${owner} and ${split}. Give it to one split.`,
          );
        }
      }
    }
    return files;
  };

  const placed: (Listed & { split: string })[] = [];
  for (const [split, sources] of config.split) {
    if (typeof sources === 'number') continue;
    for (const file of await list(sources, split)) placed.push({ ...file, split });
  }
  const rest = await list(config.sources);
  if (rest.length + placed.length === 0)
    throw new UsageError('There is nothing to read. Name a file, a folder or a glob.');
  noticeOverlaps([...rest, ...placed], job);
  const advice = !config.format && suggestTextFormat([...rest, ...placed].map((own) => own.path));
  if (advice) job.notice(advice);
  await noticeNewFiles((real) => owners.has(real), config, job);

  const partitions = partitionsOf([...rest, ...placed], config, job).values();
  const described = (file: Listed): Omit<SplitFile, 'split'> => ({
    path: file.path,
    format: file.format,
    sizeBytes: statSync(file.path).size,
    partitions: partitions.next().value,
    lone: false,
    placed: false,
  });
  const files: SplitFile[] = [];
  const unnamed: SplitFile[] = [];
  for (const listing of rest) {
    const declared = config.splitByName ? listing.split : undefined;
    const file = { ...described(listing), split: declared ?? TRAINING_SPLIT };
    const parts = declared ? undefined : await splitsByKey(file, rest.length === 1, config, job);
    files.push(...(parts?.map((part) => ({ ...file, ...part })) ?? [file]));
    if (!declared && !parts) unnamed.push(file);
  }
  const splits = detectSplits(
    unnamed.map((file) => file.path),
    config,
    job,
  );
  for (const [at, file] of unnamed.entries()) file.split = splits[at]!;
  for (const file of placed) files.push({ ...described(file), split: file.split, placed: true });

  const counts = countsOf(files.map(({ split }) => split));
  checkShares(config, counts);
  const rank = (split: string): string => (split === TRAINING_SPLIT ? '' : split);
  return files
    .toSorted(
      (a, b) => Number(rank(a.split) > rank(b.split)) - Number(rank(a.split) < rank(b.split)),
    )
    .map((file) => ({ ...file, lone: counts.size === files.length || file.keys !== undefined }));
}
