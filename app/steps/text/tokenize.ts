// Text, or lists of words, to token ids with Hugging Face's own tokenizers. Tags follow their words.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import type { Tokenizer } from 'tokenizers';
import { IGNORED_LABEL } from '../../base/conventions.js';
import { DataError, reasonOf } from '../../base/errors.js';
import { counted, listed, quoted } from '../../base/wording.js';
import type { Column } from '../../columns/batch.js';
import { isInteger } from '../../columns/dtype.js';
import { isNullRow } from '../../columns/rows.js';
import { IntList, valuesOf } from '../../columns/values.js';
import type { TransformOf } from '../../config/transforms.js';
import { castValues } from '../../values/cast.js';
import { cellReader } from '../../values/cell.js';
import { columnIn, infoOf, unfit, type Step, type StepContext } from '../step.js';
import { readTokenizer } from './tokenizer-files.js';

const MOST_KNOWN_WORDS = 2 ** 18;

interface Encoded {
  ids: number[];
  /** For each token, the number of the word that it starts, or -1. */
  starts: number[];
}

interface TokenizerFile {
  padding?: { pad_id: number } | null;
  added_tokens?: { id: number; content: string; special: boolean }[];
}

/** Its own pad id or, where it has none, that of the end of a text, as is usual for GPT-2. */
function findPad(
  tokenizer: Tokenizer,
  text: string,
  configText = '{}',
): { id?: number; standIn?: string } {
  const { padding, added_tokens: added = [] } = JSON.parse(text) as TokenizerFile;
  const config = JSON.parse(configText) as Record<
    string,
    string | { content: string } | null | undefined
  >;
  const find = (key: string, usual: RegExp): string | undefined => {
    const given = config[key];
    return (
      (typeof given === 'string' ? given : given?.content) ??
      added.find(({ content, special }) => special && usual.test(content))?.content
    );
  };
  const [pad, end] = [
    find('pad_token', /^\W*pad\W*$/i),
    find('eos_token', /endoftext|end_of_text|^<\/s>$|^<eos>$/),
  ];
  const own = padding?.pad_id ?? (pad === undefined ? null : tokenizer.tokenToId(pad));
  return own === null
    ? {
        id: end === undefined ? undefined : (tokenizer.tokenToId(end) ?? undefined),
        standIn: end ?? '0',
      }
    : { id: own };
}

/** `words` has the `starts` of each row. */
function spreadTags(
  tags: Column,
  offsets: Int32Array,
  words: readonly (readonly number[])[],
): Column {
  const source = new BigInt64Array(new Uint8Array(castValues(tags.values, 'int64').data).buffer);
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

export async function tokenizeStep(
  given: TransformOf<'tokenize'>,
  context: StepContext,
): Promise<Step> {
  const { name, job } = context;
  const info = infoOf(context);
  if (info.dtype !== 'string' || info.rank > 1)
    throw unfit(info, 'tokenize', 'text or lists of words');
  const aligned = context.aligned.get(name) ?? [];
  for (const tags of aligned.map((own) => infoOf({ ...context, name: own }))) {
    if (!isInteger(tags.dtype) || tags.rank !== 1 || info.rank !== 1)
      throw unfit(tags, 'tokenize', 'a list of integer tags beside a list of words');
  }
  const { source, text, configText } = await readTokenizer(given.path, job);
  const sha256 = createHash('sha256').update(text).digest('hex');
  if ((given.sha256 ?? sha256) !== sha256)
    throw new DataError(
      `${given.path} is not the tokenizer that the pipeline was made with, and would give other ids. Restore it, or take sha256 out of the pipeline.`,
    );
  const library = createRequire(import.meta.url)('tokenizers') as { Tokenizer: typeof Tokenizer };
  let tokenizer: Tokenizer;
  let pad: ReturnType<typeof findPad>;
  try {
    tokenizer = library.Tokenizer.fromString(text);
    pad = findPad(tokenizer, text, configText);
  } catch (error) {
    throw new DataError(
      `${given.path} is no tokenizer.json (${reasonOf(error)}). Write one with the tokenizer's save_pretrained.`,
    );
  }
  // The file may ask for both, and would then cut without counting.
  tokenizer.disableTruncation();
  tokenizer.disablePadding();
  const probe = await tokenizer.encode('a');
  const special = probe.getSpecialTokensMask();
  const [opening, closing] = [
    probe.getIds().slice(0, special.indexOf(0)),
    probe.getIds().slice(special.lastIndexOf(0) + 1),
  ];
  const ends: [number, number] = [opening.length, closing.length];
  const known = new Map<string, number[]>();
  let silent = 0;

  /** The library takes each word by itself and wraps the row once. Its Node binding has no call for that. */
  async function encodeWords(rows: readonly string[][]): Promise<Encoded[]> {
    if (known.size > MOST_KNOWN_WORDS) known.clear();
    const fresh = [...new Set(rows.flat())].filter((word) => !known.has(word));
    const encodings = await tokenizer.encodeBatch(fresh, { addSpecialTokens: false });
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
    replaces: [name, ...aligned],
    traits: new Map([
      [name, { padValue: pad.id, ends }],
      ...aligned.map((own) => [own, { padValue: IGNORED_LABEL, ends }] as const),
    ]),
    async apply(batch, fail) {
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
      return { kind: 'tokenize', path: source, sha256, aligned };
    },
  };
}
