// How a CoNLL file divides its lines into fields, as its first lines show it.
import { textStart } from '../../system/file-bytes.js';

export interface ConllLayout {
  hasTabs: boolean;
  /** A name for each field. One that only numbers the words has none. */
  names: (string | undefined)[];
  /** It is the CoNLL-U of Universal Dependencies. */
  isUniversal: boolean;
}

// prettier-ignore
const UNIVERSAL_NAMES = [
  undefined, 'tokens', 'lemma', 'tags', 'xpos', 'feats', 'head', 'deprel', 'deps', 'misc',
];
/** The id of a CoNLL-U line that is no word: a contraction, such as 1-2, or an empty node, such as 3.1. */
export const NO_WORD_ID = /^\d+[-.]\d+$/;
export const DOCUMENT_START = '-DOCSTART-';
const SAMPLE_BYTES = 2 ** 16;

export function isBlank(line: string): boolean {
  return /^[ \t]*$/.test(line);
}

/** No quote and no other character has a meaning of its own. */
export function fieldsOf(line: string, hasTabs: boolean): string[] {
  const trimmed = line.replace(/(?<![ \t])[ \t]+$/, '');
  return hasTabs ? trimmed.split('\t') : trimmed.replace(/^[ \t]+/, '').split(/[ \t]+/);
}

/** A line such as "# text = ...". A word that is "#" has the same fields as any other word. */
export function isComment(line: string, { hasTabs, names, isUniversal }: ConllLayout): boolean {
  if (!line.startsWith('#')) return false;
  const fields = fieldsOf(line, hasTabs);
  if (isUniversal || fields.length === 1) return isUniversal || /^#[ #]/.test(line);
  if (hasTabs) return fields[0]!.startsWith('# ');
  return fields[0] === '#' && (fields.length !== names.length || / \S*=/.test(line));
}

function commonest(numbers: readonly number[]): number {
  const counts: number[] = [];
  for (const number of numbers) counts[number] = (counts[number] ?? 0) + 1;
  return counts.indexOf(counts.reduce((most, count) => Math.max(most, count), 0));
}

/** The layout, and the fields of the words in each of the first sentences. */
export function sampleOf(head: Buffer): { layout: ConllLayout; sentences: string[][][] } {
  const text = head.toString('latin1', textStart(head).position, SAMPLE_BYTES);
  const lines = text.split(/\r\n?|\n/).slice(0, head.length > SAMPLE_BYTES ? -1 : undefined);
  const isWord = (line: string): boolean => !/^(#|-DOCSTART-)/.test(line) && !isBlank(line);
  const words = lines.filter(isWord);
  const hasTabs = words.filter((line) => /\t[^\t]/.test(line)).length * 2 > words.length;
  const sentences: string[][][] = [[]];
  for (const line of lines)
    if (isWord(line)) sentences.at(-1)!.push(fieldsOf(line, hasTabs));
    else if (isBlank(line) && sentences.at(-1)!.length > 0) sentences.push([]);
  if (sentences.at(-1)!.length === 0) sentences.pop();

  const count = Math.max(1, commonest(sentences.flat().map(({ length }) => length)));
  const countsUp = (own: string[][]): boolean =>
    own
      .filter(([id]) => !NO_WORD_ID.test(id!))
      .every(
        ([id], at, [first]) => /^[01]$/.test(first![0]!) && id === String(Number(first![0]) + at),
      );
  const numbered = sentences.filter(countsUp).length;
  const isNumbered = count > 2 && numbered * 2 > sentences.length;
  const isUniversal = isNumbered && hasTabs && count === UNIVERSAL_NAMES.length;
  const names = Array.from({ length: count }, (_, at) => {
    if (at <= Number(isNumbered)) return at === Number(isNumbered) ? 'tokens' : undefined;
    return at === count - 1 ? 'tags' : `column${at}`;
  });
  return {
    layout: { hasTabs, isUniversal, names: isUniversal ? UNIVERSAL_NAMES : names },
    sentences,
  };
}

/** Whether text has sentences of tagged words. A table may have blank lines too, but no such tags. */
export function looksLikeConll(head: Buffer): boolean {
  const { layout, sentences } = sampleOf(head);
  const words = sentences.flat();
  const share = (test: (fields: string[]) => boolean): number =>
    words.filter((fields) => fields.length === layout.names.length && test(fields)).length /
    words.length;
  if (layout.isUniversal) return share((fields) => /^([A-Z]+|_)$/.test(fields[3]!)) > 0.9;
  if (layout.names.length < 2 || sentences.length < 2 || share(([word]) => !/ /.test(word!)) < 0.9)
    return false;
  const isEntityTag = (field: string): boolean => /^(O|[BIESLU](-\S+)?)$/.test(field);
  const isWordClass = (field: string): boolean =>
    /^([A-Z][A-Z$+|-]{1,7}|[^\w\s]{1,2})$/.test(field);
  if (share((fields) => isEntityTag(fields.at(-1)!)) > 0.9) return true;
  const tags = new Set(words.map((fields) => fields.at(-1)));
  return (
    share((fields) => isWordClass(fields.at(-1)!) && !/^[\d.:/-]+$/.test(fields.at(-2)!)) > 0.7 &&
    share((fields) => isWordClass(fields.at(-1)!)) > 0.95 &&
    tags.size > 2 &&
    words.length >= 2 * sentences.length
  );
}
