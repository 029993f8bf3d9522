// Which of a folder's files are its data under the formats that take text files of any name.
import { closeSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { countsOf } from '../../base/lists.js';
import type { Notice } from '../../config/advice.js';
import type { Config } from '../../config/schema.js';
import { sideOf } from '../text/parallel.js';
import { isGzip } from '../unpack.js';

const NOTES = /^(readme|licen[cs]e|copying)(\.\w+)?$/i;
const LANGUAGE = /^([a-z]{2,3}([-_][A-Za-z]{2,4})?|source|target)$/;
const NO_LANGUAGE = /^(txt|csv|tsv|tab|md|py|sh|log|xml|zip|tar|npy|npz|wav|ogg|jpg|png|pq|ipc)$/;
/** If this share of the documents lie at one depth, the files above them are taken for notes. */
const MOSTLY = 0.9;
/** With this many text files in folders, they are more likely documents than parts of one corpus. */
const MANY_FILES = 20;

/** The settings that decide which of a folder's files are read. */
export type ListingSettings = Pick<Config, 'format' | 'encoding' | 'edition'>;

export function takesAnyText({ format }: ListingSettings): boolean {
  return format === 'documents' || format === 'parallel';
}

function isText(file: string, { encoding }: ListingSettings): boolean {
  const [descriptor, buffer] = [openSync(file, 'r'), Buffer.alloc(1024)];
  try {
    const head = buffer.subarray(0, readSync(descriptor, buffer));
    const isUtf16 = /^(fffe|feff)/.test(head.toString('hex', 0, 2));
    return !head.includes(0) || isGzip(head) || isUtf16 || /^utf-?16/i.test(encoding ?? '');
  } finally {
    closeSync(descriptor);
  }
}

/** The files that share their name with another, but for the extension. */
function withPartners(files: readonly string[]): string[] {
  const stems = countsOf(files.map((file) => sideOf(file).stem));
  return files.filter((file) => stems.get(sideOf(file).stem)! > 1);
}

/** The documents, or the parallel files, among all the files of a folder. */
export function chooseTexts(files: readonly string[], config: ListingSettings): string[] {
  const texts = files.filter((file) => !NOTES.test(path.basename(file)) && isText(file, config));
  if (config.format === 'parallel') {
    // A file that lacks its partner is kept, so that it is reported.
    const sides = new Set(withPartners(texts).map((file) => sideOf(file).side));
    return texts.filter((file) => sides.has(sideOf(file).side));
  }
  const depthOf = (file: string): number => path.resolve(file).split(path.sep).length;
  const usual = [...countsOf(texts.map(depthOf))].find(
    ([, count]) => count >= texts.length * MOSTLY,
  );
  return texts.filter((file) => depthOf(file) >= (usual?.[0] ?? 0));
}

/** Says so where files that are read a line at a time look like parallel text or like documents. */
export function suggestTextFormat(files: readonly string[]): Notice | undefined {
  const isLanguage = (side: string): boolean => LANGUAGE.test(side) && !NO_LANGUAGE.test(side);
  const [first, second] = withPartners(files.filter((file) => isLanguage(sideOf(file).side)));
  if (first)
    return {
      text: `${first} and ${second} look like parallel text. To read them line beside line, pass --format parallel.`,
      fixes: [{ label: 'Read them line beside line', change: { format: 'parallel' } }],
    };
  const texts = files.filter((file) => /(\.(txt|text|md)|[/\\][^./\\]+)$/i.test(file));
  if (texts.length < Math.max(MANY_FILES, files.length * MOSTLY)) return undefined;
  return {
    text: 'If each of these text files is one example, pass --format documents, which also takes a label from the folders.',
    fixes: [{ label: 'Read each file as one example', change: { format: 'documents' } }],
  };
}
