// Infers splits from the names of files and folders.
import { TRAINING_SPLIT } from '../../base/conventions.js';

import path from 'node:path';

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

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .map((word) => word.replace(/(set|data|split)$/, ''));
}

/**
 * The split that each path names. Leading folders that all the paths share are ignored, and the
 * outermost remaining part that names exactly one split decides.
 */
export function splitsByName(files: readonly string[]): (string | undefined)[] {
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

export function isSplitName(name: string): boolean {
  return SPLIT_WORDS.has(name.toLowerCase());
}
