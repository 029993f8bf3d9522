// Infers splits from the names of files and folders.
import path from 'node:path';
import { TRAINING_SPLIT } from '../../base/conventions.js';
import { isOneExample } from '../media/media.js';

const SPLIT_WORDS = new Map([
  ['train', TRAINING_SPLIT],
  ['training', TRAINING_SPLIT],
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
/** A split's word and the word after it, as in validation_matched. */
const QUALIFIED = new RegExp(
  `(?:^|[^a-z])(?:${[...SPLIT_WORDS.keys()].join('|')})[-_ ](?!part|shard|chunk|batch|data|set|split)([a-z]{3,})`,
  'i',
);
/** More variants of one split than this are rather its files, named by speaker or by month. */
const MOST_VARIANTS = 4;

/** One folder or file name in a path. */
interface Part {
  name: string;
  /** The folder that holds it. */
  parent: string;
  /** The split that it names, if it names just one. */
  split?: string;
}

export function splitOfWord(word: string): string | undefined {
  return SPLIT_WORDS.get(word.toLowerCase());
}

export function splitsIn(name: string): Set<string> {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  return new Set(words.flatMap((word) => splitOfWord(word.replace(/(set|data|split)$/, '')) ?? []));
}

/** Each path's parts, without the leading folders that all the paths share. */
function partsOf(files: readonly string[]): Part[][] {
  const paths = files.map((file) => path.resolve(file).split(path.sep));
  const shared = paths[0]!.findIndex((part, depth) => paths.some((other) => other[depth] !== part));
  // In test_data_train.csv and test_data_dev.csv, "test" tells nothing apart.
  const everywhere = [...splitsIn(paths[0]!.at(shared)!)].filter((split) =>
    paths.every((names) => splitsIn(names.at(shared)!).has(split)),
  );
  return paths.map((names) =>
    names.slice(shared).map((name, depth, below) => {
      const all = splitsIn(name);
      const splits = [...all].filter((split) => all.size === 1 || !everywhere.includes(split));
      const parent = below.slice(0, depth).join('/');
      return { name, parent, split: splits.length === 1 ? splits[0] : undefined };
    }),
  );
}

/** The folders in which most of the entries name a split, and not all the same one. */
function foldersOfSplits(paths: readonly Part[][]): Set<string> {
  const entries = new Map<string, Map<string, string | undefined>>();
  for (const { name, parent, split } of paths.flat()) {
    if (!entries.has(parent)) entries.set(parent, new Map());
    entries.get(parent)!.set(name, split);
  }
  return new Set(
    [...entries].flatMap(([folder, own]) => {
      const named = [...own.values()].filter(Boolean);
      return new Set(named).size > 1 && named.length * 2 > own.size ? folder : [];
    }),
  );
}

/**
 * The part of each path that decides its split: the innermost that stands among other splits, or
 * else the outermost that names one. An example's own name, which may be any words, never goes first.
 */
function decidingParts(files: readonly string[], paths: readonly Part[][]): (Part | undefined)[] {
  const names = paths.map((parts) => parts.at(-1)!);
  const areExamples = files.some(isOneExample);
  const named = new Set(names.map(({ split }) => split));
  if (!areExamples && named.size > 1 && !named.has(undefined)) return names;
  const folders = foldersOfSplits(paths);
  return paths.map(
    (parts) =>
      (areExamples ? parts.slice(0, -1) : parts).findLast(({ parent }) => folders.has(parent)) ??
      parts.find(({ split }) => split),
  );
}

/**
 * Keeps validation_matched and validation_mismatched apart. Where the training files come in the
 * same variants, as with train_pos and train_neg, the variants are only the files of one split.
 */
function withVariants(parts: readonly (Part | undefined)[]): (string | undefined)[] {
  const variantOf = ({ name }: Part): string =>
    isOneExample(name) ? '' : (QUALIFIED.exec(name)?.[1]?.toLowerCase() ?? '');
  const variants = new Map<string | undefined, Set<string>>();
  for (const part of parts.filter((own) => own !== undefined))
    variants.set(part.split, (variants.get(part.split) ?? new Set<string>()).add(variantOf(part)));
  const isDivided = (split: string): boolean => {
    const own = variants.get(split)!;
    if (own.size < 2 || own.size > MOST_VARIANTS) return false;
    return ![...own].every((variant) => variants.get(TRAINING_SPLIT)?.has(variant));
  };
  return parts.map((part) =>
    part?.split && variantOf(part) && isDivided(part.split)
      ? `${part.split}_${variantOf(part)}`
      : part?.split,
  );
}

export interface NamedSplits {
  /** For each file, the split that its path names. */
  splits: (string | undefined)[];
  /** The first file whose path also names another split. */
  doubtful?: number;
}

export function splitsByName(files: readonly string[], edition: number): NamedSplits {
  const paths = partsOf(files);
  if (edition === 1)
    return { splits: paths.map((parts) => parts.find(({ split }) => split)?.split) };
  const deciding = decidingParts(files, paths);
  const doubtful = paths.findIndex(
    (parts, at) =>
      !isOneExample(files[at]!) &&
      parts.some(({ split }) => split && split !== deciding[at]?.split),
  );
  return { splits: withVariants(deciding), doubtful: doubtful < 0 ? undefined : doubtful };
}

/** Whether the files' names tell several splits apart. */
export function namesTellSplits(files: readonly string[], edition: number): boolean {
  return files.length > 1 && new Set(splitsByName(files, edition).splits.filter(Boolean)).size > 1;
}
