// Turns text, or lists of words, into token ids with Hugging Face's tokenizers. Per-word tags are
// realigned to the tokens.
import type { Tokenizer } from 'tokenizers';
import * as z from 'zod';
import { IGNORED_LABEL } from '../../base/conventions.js';
import { counted, listed, quoted } from '../../base/wording.js';
import { columnIn, type Column } from '../../columns/batch.js';
import { isInteger } from '../../columns/dtype.js';
import { isSelected } from '../../columns/names.js';
import { isNullRow } from '../../columns/rows.js';
import { IntList, valuesOf } from '../../columns/values.js';
import { locateTokenizer, TRANSFORM_SETTINGS, type SettingsOf } from '../../config/transforms.js';
import { copyAsInt64 } from '../../values/cast.js';
import { cellReader } from '../../values/cell.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep, type Operation } from '../kind.js';
import { findAligned } from './aligned.js';
import { loadTokenizer } from './load-tokenizer.js';

const MOST_KNOWN_WORDS = 2 ** 18;

interface Encoded {
  ids: number[];
  /** For each token, the number of the word that it starts, or -1. */
  starts: number[];
}

/**
 * Gives each word's tag to its first token, and `IGNORED_LABEL` to all other tokens. `words` holds
 * each row's `Encoded.starts`.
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

type Settings = SettingsOf<'tokenize'> & { column: string };

/** The columns with a tag for each word. Tags that are strings first go through `vocab`. */
async function prepareTags(
  { column: name, aligned: given }: Settings,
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

async function prepareTokenize(
  given: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'map'>> {
  const { column: name } = given;
  const { job } = context;
  const info = context.column(name);
  if (info.dtype !== 'string' || info.rank > 1) throw context.unfit(info, 'text or lists of words');
  const aligned = await prepareTags(given, context);
  const { tokenizer, addedTokens, pad, source, sha256 } = await loadTokenizer(given, job);
  const probe = await tokenizer.encode('a');
  const special = probe.getSpecialTokensMask();
  const [opening, closing] = [
    probe.getIds().slice(0, special.indexOf(0)),
    probe.getIds().slice(special.lastIndexOf(0) + 1),
  ];
  const ends: [number, number] = [opening.length, closing.length];
  const known = new Map<string, number[]>();
  const asInText = info.rank === 1 ? await spellerOfWords(tokenizer, addedTokens) : String;
  let silent = 0;

  /**
   * Encodes pre-split words as the library does: each word alone, with the special tokens once
   * around the row. Its Node binding has no call for that.
   */
  async function encodeWords(rows: readonly string[][]): Promise<Encoded[]> {
    if (known.size > MOST_KNOWN_WORDS) known.clear();
    const fresh = [...new Set(rows.flat())].filter((word) => !known.has(word));
    const encodings = await tokenizer.encodeBatch(fresh.map(asInText), { addSpecialTokens: false });
    for (const [at, word] of fresh.entries()) known.set(word, encodings[at]!.getIds());
    return rows.map((words) => {
      const [ids, starts] = [[...opening], opening.map(() => -1)];
      for (const [at, word] of words.entries()) {
        const own = known.get(word)!;
        if (own.length === 0 && aligned.length > 0) silent++;
        for (const [token, id] of own.entries()) {
          ids.push(id);
          starts.push(token === 0 ? at : -1);
        }
      }
      return { ids: ids.concat(closing), starts: starts.concat(closing.map(() => -1)) };
    });
  }

  async function encodeTexts(texts: string[]): Promise<Encoded[]> {
    return (await tokenizer.encodeBatch(texts)).map((encoding) => ({
      ids: encoding.getIds(),
      starts: [],
    }));
  }

  return {
    traits: new Map([
      [name, { padValue: pad.id, ends }],
      ...aligned.map((own) => [own, { padValue: IGNORED_LABEL, ends }] as const),
    ]),
    async map(batch, fail) {
      const column = columnIn(batch, name);
      const tagColumns = aligned.map((own) => columnIn(batch, own));
      const cellAt = cellReader(column);
      const inputs = Array.from({ length: batch.rows }, (_, row) => {
        const cell = cellAt(row) as string | (string | null)[] | null;
        if (!Array.isArray(cell)) return cell;
        const countOf = ({ levels: [level] }: Column): number =>
          level!.offsets[row + 1]! - level!.offsets[row]!;
        const odd = tagColumns.find(
          (tags) => !isNullRow(tags, row) && countOf(tags) !== cell.length,
        );
        if (odd)
          fail(
            row,
            `${quoted(name)} has ${counted(cell.length, 'word')}, but ${quoted(odd.name)} has ${countOf(odd)}. Correct the row or, if they are not aligned, pass --group none.`,
          );
        else if (cell.includes(null))
          fail(row, `${quoted(name)} holds a null among its words. Correct the row.`);
        else return cell as string[];
        return null;
      });
      const present = inputs.filter((input) => input !== null);
      const encodings = (
        await (info.rank === 1
          ? encodeWords(present as string[][])
          : encodeTexts(present as string[]))
      ).values();
      const ids = new IntList();
      const offsets = new Int32Array(batch.rows + 1);
      const words = inputs.map((input, row) => {
        const encoding = input === null ? undefined : encodings.next().value!;
        for (const id of encoding?.ids ?? []) ids.push(id);
        offsets[row + 1] = ids.length;
        return encoding?.starts ?? [];
      });
      const valid = inputs.includes(null)
        ? Uint8Array.from(inputs, (input) => Number(input !== null))
        : undefined;
      return [
        {
          name,
          dtype: 'int64',
          levels: [{ offsets, valid }],
          values: valuesOf('int32', ids.toArray()),
        },
        ...tagColumns.map((tags) => spreadTags(tags, offsets, words)),
      ];
    },
    finish() {
      const notice = (said: string): void => job.notice({ text: said, column: name });
      if (pad.standIn)
        notice(
          `${given.path} has no pad token, so ${quoted(name)} is padded with ${pad.standIn}. Tell padding by the mask.`,
        );
      if (aligned.length > 0)
        notice(
          `${listed(aligned.map(quoted))}: each word's first token of ${quoted(name)} keeps its tag, and the others and the padding get ${IGNORED_LABEL}. --group none leaves them alone.`,
        );
      if (silent > 0)
        notice(
          `${counted(silent, 'word')} of ${quoted(name)} gave no token, and so lost the tags.`,
        );
      return { path: source, sha256, aligned };
    },
  };
}

export const tokenize = defineStep({
  name: 'tokenize',
  primitive: 'map',
  summary:
    'Turns text, or lists of words, into the ids of a Hugging Face tokenizer. Tags follow their words.',
  examples: ['tokenize: {column: text, path: openai-community/gpt2}'],
  settings: z.strictObject({
    column: columnName.describe('the column of text or words'),
    ...TRANSFORM_SETTINGS.tokenize,
  }),
  columns: (names, { column }) => names.replace(column),
  files: ({ path }, locate) => ({ path: locateTokenizer(path, locate) }),
  looksAhead: true,
  prepare: prepareTokenize,
});
