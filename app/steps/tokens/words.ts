// Encodes lists of words, and realigns the tags of the words to the tokens.
import type { Tokenizer } from 'tokenizers';
import { IGNORED_LABEL } from '../../base/conventions.js';
import { counted, listed, quoted } from '../../base/wording.js';
import { columnIn, type Batch, type Column } from '../../columns/batch.js';
import { isInteger } from '../../columns/dtype.js';
import { isSelected } from '../../columns/names.js';
import { isNullRow } from '../../columns/rows.js';
import { valuesOf } from '../../columns/values.js';
import { copyAsInt64 } from '../../values/cast.js';
import { cellReader } from '../../values/cell.js';
import type { StepContext } from '../context.js';
import type { Fail, MapColumns } from '../kind.js';
import { findAligned } from '../text/aligned.js';
import { encodeEach, idColumn } from './encode.js';
import type { LoadedTokenizer } from './load-tokenizer.js';

const MOST_KNOWN_WORDS = 2 ** 18;

/**
 * Gives each word's tag to its first token, and `IGNORED_LABEL` to all other tokens. For each token
 * of each row, `words` has the number of the word that it starts, or -1.
 */
function spreadTags(
  tags: Column,
  offsets: Int32Array,
  words: readonly (readonly number[])[],
): Column {
  const source = copyAsInt64(tags.values);
  const result = new BigInt64Array(offsets.at(-1)).fill(BigInt(IGNORED_LABEL));
  const valid = tags.valid && new Uint8Array(result.length).fill(1);
  const ends = new Int32Array(offsets.length);
  const { offsets: firsts, valid: hasList } = tags.levels[0]!;
  for (const [row, own] of words.entries()) {
    const kept = hasList?.[row] === 0 ? [] : own;
    ends[row + 1] = ends[row]! + kept.length;
    for (const [token, word] of kept.entries()) {
      if (word < 0) continue;
      result[ends[row]! + token] = source[firsts[row]! + word]!;
      if (valid) valid[ends[row]! + token] = tags.valid![firsts[row]! + word]!;
    }
  }
  const count = ends.at(-1)!;
  return {
    name: tags.name,
    dtype: tags.dtype.startsWith('u') ? 'int64' : tags.dtype,
    levels: [{ offsets: ends, valid: hasList }],
    valid: valid?.subarray(0, count),
    values: valuesOf('int64', result.subarray(0, count)),
  };
}

/**
 * Gives each word the space before it, for a tokenizer that keeps spaces in its tokens, as a
 * byte-level one does. Without it, "New" and "York" would get the ids of "NewYork".
 */
async function spellerOfWords(
  tokenizer: Tokenizer,
  addedTokens: ReadonlySet<string>,
): Promise<(word: string) => string> {
  const texts = ['the end', 'the', 'end', ' end'];
  const [both, first, bare, spaced] = (
    await tokenizer.encodeBatch(texts, { addSpecialTokens: false })
  ).map((encoding) => encoding.getIds().join());
  if (bare === spaced || both !== `${first},${spaced}`) return (word) => word;
  return (word) =>
    word === '' || word.startsWith(' ') || addedTokens.has(word) ? word : ` ${word}`;
}

/** The columns with a tag for each word. Tags that are strings first go through `vocab`. */
export async function prepareTags(
  name: string,
  given: readonly string[] | undefined,
  context: StepContext,
): Promise<string[]> {
  const { column, columns, config, unfit, job } = context;
  const { rank } = column(name);
  const isRead = (tags: string): boolean =>
    isSelected(tags, config.columns) || columns.some((own) => own.name === tags);
  const aligned =
    given?.filter(isRead) ??
    (rank === 1 ? findAligned(await context.allRows(), name, context) : []);
  for (const tags of aligned) {
    if (column(tags).dtype === 'string') {
      job.notice({
        text: `${quoted(tags)} has a string for each word of ${quoted(name)}, so vocab made ids of them.`,
        column: tags,
      });
      await context.runFirst('vocab', { column: tags });
    }
    if (!isInteger(column(tags).dtype) || column(tags).rank !== 1 || rank !== 1)
      throw unfit(column(tags), 'a list of integer tags beside a list of words');
  }
  return aligned;
}

/** Each row's words. A null row and a bad row have none. */
function wordsOf(
  batch: Batch,
  name: string,
  tagColumns: readonly Column[],
  fail: Fail,
): (string[] | undefined)[] {
  const cellAt = cellReader(columnIn(batch, name));
  return Array.from({ length: batch.rows }, (_, row) => {
    const words = cellAt(row) as (string | null)[] | null;
    if (!words) return undefined;
    const countOf = ({ levels: [level] }: Column): number =>
      level!.offsets[row + 1]! - level!.offsets[row]!;
    const odd = tagColumns.find((tags) => !isNullRow(tags, row) && countOf(tags) !== words.length);
    if (odd)
      fail(
        row,
        `${quoted(name)} has ${counted(words.length, 'word')}, but ${quoted(odd.name)} has ${countOf(odd)}. Correct the row or, if they are not aligned, pass --group none.`,
      );
    else if (words.includes(null))
      fail(row, `${quoted(name)} holds a null among its words. Correct the row.`);
    else return words as string[];
    return undefined;
  });
}

/**
 * Encodes words as the library does with `is_split_into_words`: each word alone, with the special
 * tokens once around the row. Its Node binding has no call for that.
 */
export async function wordEncoder(
  name: string,
  aligned: readonly string[],
  { tokenizer, addedTokens }: LoadedTokenizer,
  [opening, closing]: readonly [number[], number[]],
  { job }: StepContext,
): Promise<MapColumns & { giveNotices(): void }> {
  const known = new Map<string, number[]>();
  const asInText = await spellerOfWords(tokenizer, addedTokens);
  let wordsWithoutTokens = 0;

  function wordStarts(words: readonly string[]): number[] {
    const starts = opening.map(() => -1);
    for (const [at, word] of words.entries()) {
      const { length } = known.get(word)!;
      if (length === 0) wordsWithoutTokens++;
      for (let token = 0; token < length; token++) starts.push(token === 0 ? at : -1);
    }
    return starts.concat(closing.map(() => -1));
  }

  return {
    async map(batch, fail) {
      const tagColumns = aligned.map((own) => columnIn(batch, own));
      const rows = wordsOf(batch, name, tagColumns, fail);
      if (known.size > MOST_KNOWN_WORDS) known.clear();
      const fresh = [...new Set(rows.flatMap((words) => words ?? []))]
        .filter((word) => !known.has(word))
        .map((word) => ({ word, text: asInText(word) }));
      await encodeEach(tokenizer, fresh, ({ word }, own) => known.set(word, own.getIds()));
      const ids = idColumn(
        name,
        rows.map((words) => words && [opening, ...words.map((word) => known.get(word)!), closing]),
      );
      if (aligned.length === 0) return [ids];
      const starts = rows.map((words) => (words ? wordStarts(words) : []));
      return [ids, ...tagColumns.map((tags) => spreadTags(tags, ids.levels[0]!.offsets, starts))];
    },
    giveNotices() {
      const notice = (text: string): void => job.notice({ text, column: name });
      if (aligned.length > 0)
        notice(
          `${listed(aligned.map(quoted))}: each word's first token of ${quoted(name)} keeps its tag, and the others and the padding get ${IGNORED_LABEL}. --group none leaves them alone.`,
        );
      if (wordsWithoutTokens > 0)
        notice(
          `${counted(wordsWithoutTokens, 'word')} of ${quoted(name)} gave no token, and so lost the tags.`,
        );
    },
  };
}
