// Where each file is an example, its folder may name its class.
import path from 'node:path';
import type { Config } from '../../config/schema.js';
import { splitOfWord } from './split-names.js';

function foldersOf(file: string): string[] {
  return path.resolve(file).split(path.sep).slice(0, -1);
}

/**
 * Gives each file's label: its nearest folder that is no split. A folder named "train" is a class
 * like any other where other files lie as deep, in folders such as "bus" and "tram". Undefined if all
 * would have one label, unless `columns` asks for it.
 */
export function folderLabels(
  files: readonly string[],
  { edition, columns }: Config,
): ((file: string) => string) | undefined {
  const classDepths = new Set(
    (edition === 1 ? [] : files)
      .map(foldersOf)
      .filter((folders) => !splitOfWord(folders.at(-1)!))
      .map(({ length }) => length),
  );
  const labelOf = (file: string): string => {
    const folders = foldersOf(file);
    if (classDepths.has(folders.length)) return folders.at(-1)!;
    return folders.findLast((name) => !splitOfWord(name)) ?? '';
  };
  return new Set(files.map(labelOf)).size > 1 || columns?.includes('label') ? labelOf : undefined;
}
