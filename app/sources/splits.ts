// Decides which split each file belongs to.
import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Config } from '../config/schema.js';
import { DataError, UsageError } from '../errors.js';
import type { Job } from '../job.js';
import { checkShares } from '../plan/split-draw.js';
import { counted, listed } from '../wording.js';
import { listSource } from './files.js';
import type { SourceFile } from './source.js';

const SPLIT_WORDS = new Map([
  ['train', 'train'],
  ['training', 'train'],
  ['validation', 'validation'],
  ['valid', 'validation'],
  ['val', 'validation'],
  ['dev', 'validation'],
  ['eval', 'eval'],
  ['test', 'test'],
  ['testing', 'test'],
  ['testa', 'testa'],
  ['testb', 'testb'],
]);

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .map((word) => word.replace(/(set|data|split)$/, ''));
}

/** The split that each path names, by the outermost part of it that tells the paths apart. */
function splitsByName(files: readonly string[]): (string | undefined)[] {
  const parts = files.map((file) => path.resolve(file).split(path.sep));
  const shared = parts[0]!.findIndex((part, depth) => parts.some((other) => other[depth] !== part));
  const named = parts.map((names) =>
    names
      .slice(shared)
      .map((name) => new Set(wordsOf(name).flatMap((word) => SPLIT_WORDS.get(word) ?? []))),
  );
  // In test_data_train.csv and test_data_dev.csv, "test" tells nothing apart.
  const everywhere = [...named[0]![0]!].filter((split) =>
    named.every(([first]) => first!.has(split)),
  );
  return named.map(
    (names) =>
      names
        .map((splits) =>
          [...splits].filter((split) => splits.size === 1 || !everywhere.includes(split)),
        )
        .find((splits) => splits.length === 1)?.[0],
  );
}

/** Whether the files' names tell several splits apart. */
export function namesTellSplits(files: readonly string[]): boolean {
  return files.length > 1 && new Set(splitsByName(files).filter(Boolean)).size > 1;
}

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
    return files.map(() => 'train');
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
  /** The `split` setting placed it, rather than its name. */
  placed: boolean;
}

/** Every file to read, in order: the training split's first. */
export async function findFiles(config: Config, job: Job): Promise<SplitFile[]> {
  const owners = new Map<string, string | undefined>();
  const list = async (sources: readonly string[], split?: string): Promise<string[]> => {
    const files: string[] = [];
    for (const source of sources) {
      for (const file of await listSource(source, job)) {
        const real = realpathSync(file);
        const owner = owners.get(real);
        if (!owners.has(real)) {
          owners.set(real, split);
          files.push(file);
        } else if (owner === split) {
          job.notice(`${file} was named twice, and is read once.`, 'named twice');
        } else if (split !== undefined) {
          throw new UsageError(`${file} is in both ${owner} and ${split}. Give it to one split.`);
        }
      }
    }
    return files;
  };

  const placed: { path: string; split: string; placed: boolean }[] = [];
  for (const [split, sources] of config.split) {
    if (typeof sources === 'number') continue;
    for (const file of await list(sources, split)) placed.push({ path: file, split, placed: true });
  }
  const rest = await list(config.sources);
  const splits = detectSplits(rest, config, job);
  const files = [
    ...rest.map((file, index) => ({ path: file, split: splits[index]!, placed: false })),
    ...placed,
  ];
  if (files.length === 0)
    throw new UsageError('There is nothing to read. Name a file, a folder or a glob.');

  const counts = new Map<string, number>();
  for (const { split } of files) counts.set(split, (counts.get(split) ?? 0) + 1);
  checkShares(config, counts);
  const rank = (split: string): string => (split === 'train' ? '' : split);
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
