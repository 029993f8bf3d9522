// Decides which split each file belongs to.
import { realpathSync, statSync } from 'node:fs';
import { TRAINING_SPLIT } from '../../base/conventions.js';
import { DataError, UsageError } from '../../base/errors.js';
import { counted, listed } from '../../base/wording.js';
import type { Config } from '../../config/schema.js';
import { checkShares } from '../../plan/split-draw.js';
import type { Job } from '../../system/job.js';
import type { SourceFile } from '../source.js';
import type { Listed } from './folder-files.js';
import { listSource } from './list.js';
import { splitsByName } from './split-names.js';

function detectSplits(files: readonly string[], { splitByName }: Config, job: Job): string[] {
  const splits = splitByName && files.length > 1 ? splitsByName(files) : [];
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
      { fixes: [{ label: 'Read them all as train', change: { splitByName: false } }] },
    );
  }
  const sizes = [...names].map(
    (name) => `${name} (${counted(splits.filter((split) => split === name).length, 'file')})`,
  );
  job.notice(`The files' names tell these splits apart: ${sizes.join(', ')}.`);
  return splits as string[];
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
      for (const file of await listSource(source, job)) {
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

  const placed: (Listed & { split: string; placed: boolean })[] = [];
  for (const [split, sources] of config.split) {
    if (typeof sources === 'number') continue;
    for (const file of await list(sources, split)) placed.push({ ...file, split, placed: true });
  }
  const rest = await list(config.sources);
  const declared = (file: Listed): string | undefined =>
    config.splitByName ? file.split : undefined;
  const undeclared = rest.filter((file) => declared(file) === undefined).map((file) => file.path);
  const splits = detectSplits(undeclared, config, job).values();
  const files = [
    ...rest.map((file) => ({
      ...file,
      split: declared(file) ?? splits.next().value!,
      placed: false,
    })),
    ...placed,
  ];
  if (files.length === 0)
    throw new UsageError('There is nothing to read. Name a file, a folder or a glob.');

  const counts = new Map<string, number>();
  for (const { split } of files) counts.set(split, (counts.get(split) ?? 0) + 1);
  checkShares(config, counts);
  const rank = (split: string): string => (split === TRAINING_SPLIT ? '' : split);
  return files
    .toSorted(
      (a, b) => Number(rank(a.split) > rank(b.split)) - Number(rank(a.split) < rank(b.split)),
    )
    .map((file) => ({
      ...file,
      sizeBytes: statSync(file.path).size,
      lone: counts.size === files.length,
    }));
}
