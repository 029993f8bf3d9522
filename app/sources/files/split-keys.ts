// One file may hold all the splits, as {"train": [...], "test": [...]} or as x_train beside x_test.
import { listed, quoted } from '../../base/wording.js';
import type { Config } from '../../config/schema.js';
import { FileBytes } from '../../system/file-bytes.js';
import type { Job } from '../../system/job.js';
import { topMembers } from '../json/layout.js';
import type { SourceFile } from '../source.js';
import { splitOfWord } from './split-names.js';

/**
 * Among several files, each may be one example that has such keys, as a puzzle with a few cases to
 * train on and one to solve. A file with this many items is no such example.
 */
const LEAST_ITEMS = 100;

interface Key {
  key: string;
  items: number;
}

async function jsonKeys({ path, sizeBytes }: SourceFile): Promise<Key[]> {
  const bytes = await FileBytes.open(path, sizeBytes);
  try {
    const keys = bytes.head.toString('latin1').matchAll(/"([a-z]{3,10})"\s*:\s*[[{]/gi);
    for (const [, key] of keys) if (splitOfWord(key!)) return await topMembers(bytes);
    return [];
  } finally {
    bytes.close();
  }
}

/** The split that a key names, and the column name that is left of it. */
function parseKey(key: string, isArchive: boolean): { split?: string; column: string } {
  const words = isArchive ? key.split(/[-_/]/) : [key];
  const word = words.find(splitOfWord);
  return {
    split: word && splitOfWord(word),
    column: words.filter((own) => own !== word).join('_') || 'column0',
  };
}

/** A part of the file for each split that its keys name, or undefined if they name none. */
export async function splitsByKey(
  file: SourceFile,
  isAlone: boolean,
  { edition, splitByName, format, columns = [] }: Config,
  job: Job,
): Promise<SourceFile[] | undefined> {
  const isArchive = /\.npz$/i.test(file.path);
  const mayHoldSplits = isArchive || /\.json$/i.test(file.path);
  const isOpen = format === undefined || /^(json|json-tuples|json-lists|numpy-rows)$/.test(format);
  if (!mayHoldSplits || !isOpen || !splitByName || edition === 1) return undefined;
  const keys = isArchive
    ? await (await import('../numpy/chunks.js')).archiveKeys(file.path)
    : await jsonKeys(file);
  const parsed = keys.map((own) => ({ ...own, ...parseKey(own.key, isArchive) }));
  const named = parsed.filter(({ split, items }) => split && items >= 0);
  const splits = [...new Set(named.map(({ split }) => split!))];
  const parts = splits.map((split) => named.filter((own) => own.split === split));
  const columnsOf = (part: typeof named): string =>
    JSON.stringify(part.map(({ column }) => column).toSorted());
  const isChosen = named.some(({ key }) => columns.some((name) => name.split('/')[0] === key));
  const isLarge = named.reduce((sum, { items }) => sum + items, 0) >= LEAST_ITEMS;
  if (parts.length < 2 || isChosen || !(isAlone || isLarge || isArchive)) return undefined;
  if (parts.some((part) => columnsOf(part) !== columnsOf(parts[0]!))) return undefined;

  const others = parsed.filter((own) => !named.includes(own)).map(({ key }) => quoted(key));
  job.notice(
    {
      text: `The keys of ${file.path} tell these splits apart: ${splits.join(', ')}. ${others.length > 0 ? `Left out: ${listed(others)}. ` : ''}--split-by-name no reads the keys as columns.`,
      fixes: [{ label: 'Read the keys as columns', change: { splitByName: false } }],
    },
    'split keys',
  );
  return parts.map((part) => ({
    ...file,
    split: part[0]!.split!,
    keys: new Map(part.map(({ key, column }) => [key, column])),
  }));
}
